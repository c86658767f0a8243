"""What a user chooses to limit an analysis to."""

from typing import Literal, Self

from pydantic import Field, model_validator

from slidesage.concepts.dictionary import LONGEST_TERM
from slidesage.errors import ConceptError
from slidesage.features.limiting import Threshold
from slidesage_backend.schema import Input, Name
from slidesage_backend.tries.tables import Marks


class ConceptLimit(Input):
    name: Name
    """A term, one of the analysis's example concepts, or what the marks are of."""
    source: Literal["text", "examples", "marks"] = "text"
    marks: Marks | None = None
    keep: Literal["above", "below"] = "above"
    value: float
    """One for the whole cohort."""
    scale: Literal["score", "percentile"] = "score"
    """A cosine, as in a concept's map, or a percentile of the cohort's tissue."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        least, most = (-1, 1) if self.scale == "score" else (0, 100)
        if not least < self.value < most:
            raise ConceptError(f"A {self.scale} lies between {least} and {most}. Change the limit's {self.value:g}.")
        if (self.source == "marks") != bool(self.marks):
            raise ConceptError("A limit has marks where its source is 'marks', and only there.")
        if self.source == "text" and len(self.name) > LONGEST_TERM:
            raise ConceptError(f"The limit's term is over {LONGEST_TERM} characters. Give a shorter one.")
        return self

    @property
    def threshold(self) -> Threshold:
        return Threshold(self.keep, self.value, self.scale)


class Limit(Input):
    """Areas apply first, and the concept to what they leave."""

    drawn: Literal["honoured", "required", "ignored"] = "honoured"
    """The areas drawn on slides to include or exclude. `required` leaves out a slide with nothing to include."""
    include: list[Name] = Field(default=[], max_length=100)
    """Layers or classes of the cohort's outlines. A slide with nothing to include is left out."""
    exclude: list[Name] = Field(default=[], max_length=100)
    concept: ConceptLimit | None = None

    @property
    def needs_outlines(self) -> bool:
        return bool(self.include or self.exclude)

    @property
    def needs_inclusion(self) -> bool:
        return bool(self.include) or self.drawn == "required"
