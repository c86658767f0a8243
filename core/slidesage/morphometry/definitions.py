"""The two ways to measure. They give different numbers under similar names, and are never mixed."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from skimage import measure

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.errors import SlideSageError
from slidesage.morphometry import crops, geometry, texture
from slidesage.morphometry.compartments import Compartments, Thresholds, by_rank, by_stain
from slidesage.morphometry.features import Feature, catalogue
from slidesage.outlines.shapes import Shape
from slidesage.slides.reader import Slide

_SAME_SCALE = 1.03


@dataclass(frozen=True)
class Slider:
    field: str
    """Of `Thresholds`."""
    title: str
    meaning: str
    least: float
    most: float
    step: float


@dataclass(frozen=True, kw_only=True)
class Definition:
    name: str
    title: str
    summary: str
    version: int
    """Part of the key of what is measured. Raise it when the numbers change."""
    features: tuple[Feature, ...]
    thresholds: Thresholds
    """The defaults."""
    sliders: tuple[Slider, ...]
    crop: Callable[[Slide, float, Shape], crops.Crop]
    split: Callable[[Pixels, Flags, Thresholds], Compartments]
    distances: Callable[[Flags], Floats]
    pairs: Callable[[Pixels, Compartments], list[Floats]]
    perimeter: Callable[[Flags], float]
    undefined: float
    """Stands for what cannot be measured, such as the colour of a lumen that is not there."""
    undefined_texture: Mapping[str, float]

    def checked(self, thresholds: Thresholds | None) -> Thresholds:
        """The defaults for None. Refuses those of the other definition, whose scales differ."""
        for slider in self.sliders if thresholds else ():
            if not slider.least <= (value := getattr(thresholds, slider.field)) <= slider.most:
                raise SlideSageError(
                    f"The threshold '{slider.field}' cannot be {value:g} in the {self.name} definition. "
                    f"Choose from {slider.least:g} to {slider.most:g}."
                )
        return thresholds or self.thresholds

    def doubts(self, mpps: Collection[float]) -> list[str]:
        """About a cohort that was scanned at these scales."""
        if self.crop is not crops.as_scanned or max(mpps) < _SAME_SCALE * min(mpps):
            return []
        return [
            f"The slides were scanned at {min(mpps):.3g} to {max(mpps):.3g} µm/px, and this definition measures in "
            "pixels, so their sizes and textures cannot be compared. Use the standard definition."
        ]


STANDARD = Definition(
    name="standard",
    title="Standard",
    summary=f"In microns at {crops.MEASURING_MPP} µm/px, with fixed thresholds on the stains. Missing stays missing.",
    version=1,
    features=catalogue("um", distinct=True),
    thresholds=Thresholds(nuclei=0.42, pas=0.15, lumen=84),
    sliders=(
        Slider("nuclei", "Nuclei", "The least haematoxylin in a nucleus, as optical density.", 0.05, 1.5, 0.01),
        Slider("pas", "PAS-positive", "The least PAS stain that is positive, as optical density.", 0.02, 1.5, 0.01),
        Slider("lumen", "Lumen", "The least lightness of a lumen, where white is 100.", 50, 100, 1),
        Slider("smallest_px", "Smallest speck", "Smaller ones are dropped. Four pixels are 1 µm².", 0, 400, 1),
    ),
    crop=crops.at_fixed_scale,
    split=by_stain,
    distances=geometry.exact_distances,
    pairs=texture.pairs_within,
    perimeter=lambda mask: measure.perimeter_crofton(mask),
    undefined=math.nan,
    undefined_texture={},
)

LAB = Definition(
    name="lab",
    title="Sarder lab",
    summary="As the Sarder lab's exports, to compare with published work: in scanned pixels, with zero for missing.",
    version=1,
    features=catalogue("px", distinct=False),
    thresholds=Thresholds(nuclei=200, pas=50, lumen=0),
    sliders=(
        Slider("nuclei", "Nuclei", "A rank of darkness within the structure: 200 takes the darkest 21%.", 2, 255, 1),
        Slider("pas", "PAS-positive", "The least saturation that is positive.", 0, 255, 1),
        Slider("smallest_px", "Smallest speck", "Smaller ones are dropped. In scanned pixels.", 0, 400, 1),
    ),
    crop=crops.as_scanned,
    split=by_rank,
    distances=geometry.chamfer_distances,
    pairs=texture.pairs_on_black,
    perimeter=lambda mask: measure.perimeter(mask),
    undefined=0.0,
    undefined_texture={"correlation": 1.0},
)

DEFINITIONS = {definition.name: definition for definition in (STANDARD, LAB)}
