"""The 72 features: what each is called, what it means and what its unit is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from slidesage.morphometry.compartments import COMPARTMENTS

Family = Literal["distance", "colour", "texture", "morphology"]

FAMILIES: dict[Family, str] = {
    "distance": "Distance transform",
    "colour": "Colour",
    "texture": "Texture",
    "morphology": "Morphology",
}
COMPARTMENT_TITLES = {"nuclei": "Nuclei", "pas": "PAS-positive", "lumen": "Lumen"}

_IN_A_SENTENCE = {"nuclei": "the nuclei", "pas": "the PAS-positive matter", "lumen": "the lumen"}
_LAB_NAMES = {"nuclei": "Nuclei", "pas": "Eosinophilic", "lumen": "Luminal Space"}
_POWERS = {-1: ("_per_{}", "1/{}"), 1: ("_{}", "{}"), 2: ("_{}2", "{}²"), 3: ("_{}3", "{}³")}


@dataclass(frozen=True)
class Feature:
    name: str
    """As in tables, with its unit of length: `pas_max_distance_um`."""
    title: str
    meaning: str
    unit: str
    family: Family
    compartment: str | None
    """None for the structure as a whole."""
    quantity: str
    length_power: int
    """2 for an area, and 0 for what does not change with the scale."""
    lab_name: str | None
    """As the Sarder lab's exports spell it."""


@dataclass(frozen=True)
class _Quantity:
    """In its texts, {} stands for the compartment."""

    name: str
    title: str
    lab_name: str | None
    unit: int | str
    """A power of length, or a unit that is none."""
    meaning: str


def _distances(statistic: str, title: str, power: int, meaning: str) -> list[_Quantity]:
    lab, name = f"{statistic.capitalize()} Distance Transform", f"{statistic}_distance"
    return [
        _Quantity(
            f"{name}_by_object_area",
            f"{title} per object area",
            f"{lab} By Object Area {{}}",
            power - 2,
            f"{meaning}, divided by the structure's area.",
        ),
        _Quantity(
            f"{name}_by_own_area",
            f"{title} per own area",
            f"{lab} By {{}} Area",
            power - 2,
            f"{meaning}, divided by the area of {{}}.",
        ),
        _Quantity(name, title, f"{lab} {{}}", power, f"{meaning}."),
    ]


_DISTANCE = [
    *_distances("sum", "summed distance", 3, "The distance to the nearest edge of {}, summed over its area"),
    *_distances("mean", "mean distance", 1, "The mean distance from a point in {} to its nearest edge"),
    *_distances("max", "greatest distance", 1, "The radius of the largest circle that fits in {}"),
]
_SPREAD_OF_DISTANCE = _Quantity(
    "sd_distance", "spread of distance", None, 1, "How much the distance to the nearest edge varies within {} (SD)."
)
_COLOUR = [
    _Quantity(f"{name}_{colour}", f"{title} {colour}", f"{lab} {colour.capitalize()} {{}}", "0–255", meaning % colour)
    for name, title, lab, meaning in (
        ("mean", "mean", "Mean", "The mean of the %s channel in {}. More stain makes it lower."),
        ("sd", "spread of", "Standard Deviation", "How much the %s channel varies within {} (SD)."),
    )
    for colour in ("red", "green", "blue")
]
_TEXTURE = [
    _Quantity(name, name, f"{name.capitalize()} {{}}", unit, meaning)
    for name, unit, meaning in (
        ("contrast", "grey levels²", "The mean squared difference in grey between neighbouring pixels of {}."),
        ("homogeneity", "0–1", "How alike in grey the neighbouring pixels of {} are. It is 1 where they are equal."),
        ("correlation", "−1 to 1", "How well the grey of a pixel of {} predicts its neighbour's."),
        ("energy", "0–1", "How few pairs of greys make up {}. It is 1 where there is a single grey."),
    )
]
_AREA = [
    _Quantity("fraction", "share of area", "{} Area By Object Area", "fraction", "The share of the structure in {}."),
    _Quantity("area", "area", "{} Area", 2, "The area of {}."),
]
_NUCLEI = [
    _Quantity("count", "number", "Nuclei Number", "count", "The number of nuclei. Those that touch count as one."),
    _Quantity(
        "mean_aspect_ratio",
        "mean elongation",
        "Mean Aspect Ratio Nuclei",
        "ratio",
        "A nucleus's length over its width, on average. It is 1 for round nuclei.",
    ),
    _Quantity(
        "sd_aspect_ratio",
        "spread of elongation",
        "Standard Deviation Aspect Ratio Nuclei",
        "ratio",
        "How much length over width varies between nuclei (SD).",
    ),
    _Quantity("mean_area", "mean area of one", "Mean Nuclear Area", 2, "The area of the nuclei over their number."),
]
_OBJECT = [
    _Quantity("area", "area", "Total Object Area", 2, "The area inside the outline, without its holes."),
    _Quantity("perimeter", "perimeter", "Total Object Perimeter", 1, "The length of the outline and of its holes."),
    _Quantity("aspect_ratio", "elongation", "Total Object Aspect Ratio", "ratio", "The long axis over the short one."),
    _Quantity("major_axis", "long axis", "Major Axis Length", 1, "The length of the ellipse that fits the structure."),
    _Quantity("minor_axis", "short axis", "Minor Axis Length", 1, "The width of the ellipse that fits the structure."),
]


def catalogue(length: Literal["um", "px"], *, distinct: bool) -> tuple[Feature, ...]:
    """In the lab's order. Its summed distance per own area is the mean distance again: `distinct` has the SD there."""
    distance = [_SPREAD_OF_DISTANCE if distinct and q.name == "sum_distance_by_own_area" else q for q in _DISTANCE]

    def features(family: Family, quantities: list[_Quantity], *compartments: str | None) -> Iterator[Feature]:
        return (_feature(q, family, compartment, length) for compartment in compartments for q in quantities)

    return (
        *features("distance", distance, *COMPARTMENTS),
        *features("colour", _COLOUR, *COMPARTMENTS),
        *features("texture", _TEXTURE, *COMPARTMENTS),
        *features("morphology", _AREA, *COMPARTMENTS),
        *features("morphology", _NUCLEI, "nuclei"),
        *features("morphology", _OBJECT, None),
    )


def _feature(quantity: _Quantity, family: Family, compartment: str | None, length: str) -> Feature:
    if isinstance(quantity.unit, int):
        power = quantity.unit
        suffix, unit = _POWERS[power][0].format(length), _POWERS[power][1].format(length.replace("u", "µ"))
    else:
        power, suffix, unit = 0, "", quantity.unit
    part = compartment or "object"
    return Feature(
        name=f"{part}_{quantity.name}{suffix}",
        title=f"{COMPARTMENT_TITLES.get(part, 'Whole structure')}: {quantity.title}",
        meaning=quantity.meaning.replace("{}", _IN_A_SENTENCE.get(part, "")),
        unit=unit,
        family=family,
        compartment=compartment,
        quantity=quantity.name,
        length_power=power,
        lab_name=quantity.lab_name and quantity.lab_name.format(_LAB_NAMES.get(part)),
    )
