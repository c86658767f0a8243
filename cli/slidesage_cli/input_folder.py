"""Whether a folder is given for its slides or for its features."""

from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage.features.importing.names import FEATURE_SUFFIXES, find_features
from slidesage.slides.finding import find_slides
from slidesage.slides.formats import PICTURE_SUFFIXES, suffix_among
from slidesage_cli.finding import slides_in

_FEATURE_ENDINGS = ", ".join(FEATURE_SUFFIXES)


def slides_and_features(given: Path, slides: Path | None = None) -> tuple[list[Path], list[Path]]:
    """A folder that holds both is taken for its slides, unless the features' `slides` are given apart.

    Pictures beside features are no slides: TRIDENT and CLAM leave thumbnails and contours there.
    """
    folder = given.resolve()
    features = find_features(folder) if folder.is_dir() or suffix_among(folder.name, FEATURE_SUFFIXES) else []
    if features and slides:
        return slides_in(slides), features
    if slides:
        raise SlideSageError(f"There are no features in {given}. Their names end in one of {_FEATURE_ENDINGS}.")
    found = find_slides(*([] if features == [folder] else [folder]))
    if features and all(suffix_among(path.name, PICTURE_SUFFIXES) for path in found.slides):
        return [], features
    if not found.slides:
        raise SlideSageError(
            f"There are no slides in {given}. {found.why_none} "
            f"Nor are there features, whose names end in one of {_FEATURE_ENDINGS}."
        )
    return slides_in(folder), []
