"""The errors that a user can cause. Each message is a sentence that names the cause and the way out."""


class SlideSageError(Exception):
    """Shown to the user as it is, with no traceback."""


class SlideError(SlideSageError):
    """One slide cannot be used. The others can."""


class TableError(SlideSageError):
    """An outcome table cannot be read as asked."""


class CohortError(SlideSageError):
    """The patients, taken together, cannot support a model."""


class EncoderError(SlideSageError):
    """An encoder is unknown, unavailable or does not load."""


class ConceptError(SlideSageError):
    """A term, a template or an example image cannot be used."""


class ModelError(SlideSageError):
    """A model from elsewhere cannot be read, or does not fit the features or the outcome."""


class OutlineError(SlideSageError):
    """A file of outlines cannot be read, or does not fit its slide."""


class SegmenterError(SlideSageError):
    """A segmenter cannot be trained on what is outlined, or does not load."""
