"""Routes that say what the features are, and show them on real objects."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response

from slidesage.morphometry import pictures
from slidesage.morphometry.compartments import Thresholds
from slidesage.morphometry.crops import Crop
from slidesage.morphometry.definitions import DEFINITIONS, Slider
from slidesage.morphometry.explanation import rounded
from slidesage.morphometry.features import COMPARTMENT_TITLES, FAMILIES
from slidesage.morphometry.measuring import measure_object
from slidesage.outlines.storage import load_outlines
from slidesage.slides.reader import Slide
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.morphometry_steps import SAMPLES
from slidesage_backend.caching import kept
from slidesage_backend.errors import NotFoundError
from slidesage_backend.morphometry.settings import DefinitionName, Splitting
from slidesage_backend.outlines.routes import OutlinedSlide
from slidesage_backend.schema import Output
from slidesage_backend.slides.shown import shown_slide

router = APIRouter(tags=["Morphometry"])

_SAMPLE = "/slides/{slide_id}/outlines/{key}/samples/{sample}"


class Png(Response):
    media_type = "image/png"


class HandcraftedFeature(Output):
    name: str
    title: str
    meaning: str
    unit: str
    family: str
    lab_name: str | None


class DefinitionOut(Output):
    name: DefinitionName
    title: str
    summary: str
    thresholds: Thresholds
    """The defaults."""
    sliders: list[Slider]
    features: list[HandcraftedFeature]
    colours: dict[str, str]
    """Of the compartments in the pictures, by title."""


class Picturing(Splitting):
    show: str = "compartments"
    """That, `stain`, or the name of a feature."""


@router.get("/definitions")
def list_definitions(caller: Caller) -> list[DefinitionOut]:
    """The ways to measure, each with its thresholds and its 72 features."""
    colours = {COMPARTMENT_TITLES[name]: f"#{bytes(rgb).hex()}" for name, rgb in pictures.COLOURS.items()}
    return [
        DefinitionOut.model_validate(
            vars(definition)
            | {"colours": colours, "features": [vars(f) | {"family": FAMILIES[f.family]} for f in definition.features]}
        )
        for definition in DEFINITIONS.values()
    ]


@router.get(f"{_SAMPLE}/picture", response_class=Png)
def get_sample_picture(outlined: OutlinedSlide, sample: int, how: Annotated[Picturing, Query()], caller: Caller) -> Png:
    """A sample object as stained, with its compartments coloured, or with what a feature measures drawn on it."""
    crop, (definition, thresholds) = _sample(caller, outlined, sample, how), how.resolved()
    if how.show == "stain":
        picture = pictures.plain_picture(crop)
    elif how.show == "compartments":
        picture = pictures.compartment_picture(crop, definition, thresholds)
    elif feature := next((feature for feature in definition.features if feature.name == how.show), None):
        picture = pictures.feature_picture(crop, feature, definition, thresholds)
    else:
        raise NotFoundError("feature")
    return Png(pictures.as_png(picture), headers={"Cache-Control": "private, max-age=3600"})


@router.get(f"{_SAMPLE}/values")
def get_sample_values(
    outlined: OutlinedSlide, sample: int, how: Annotated[Splitting, Query()], caller: Caller
) -> dict[str, float | None]:
    """The 72 features of a sample object, by name. Null is missing."""
    definition, thresholds = how.resolved()
    values = measure_object(_sample(caller, outlined, sample, how), definition, thresholds)
    return {feature.name: rounded(value) for feature, value in zip(definition.features, values, strict=True)}


def _sample(caller: Caller, outlined: OutlinedSlide, sample: int, how: Splitting) -> Crop:
    slide, folder = outlined
    if (mpp := slide.survey.mpp) is None:
        raise NotFoundError("sample object")
    return _crop(shown_slide(caller.site, slide), mpp, folder, sample, how.definition)


@kept
def _crop(slide: Slide, mpp: float, folder: Path, sample: int, definition: DefinitionName) -> Crop:
    """Kept, since a slider asks for the same objects many times a second."""
    samples = load_outlines(folder / SAMPLES).objects
    if not 0 <= sample < len(samples):
        raise NotFoundError("sample object")
    return pictures.crop_of(slide, mpp, samples[sample], DEFINITIONS[definition])
