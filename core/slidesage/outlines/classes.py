"""Which class each layer stands for. All that is known of any one organ is in its preset."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

COMPLETE = "complete"
"""Not a structure: a layer of regions in which every structure is outlined."""

LayerMapping = Mapping[str, str | None]
"""A layer's class, `COMPLETE`, or None to leave it out."""

_COMPLETE_LAYERS = ("complete", "complete_region", "complete_regions", "fully_annotated", "fully_outlined")


@dataclass(frozen=True)
class Structure:
    name: str
    title: str
    aliases: tuple[str, ...]
    layer_number: int
    """In files whose layers have no names."""
    diameter_um: tuple[float, float]
    """Generous limits on a slide's median, beyond which its scale is in doubt."""


@dataclass(frozen=True)
class Percentage:
    """The share of one class among several, by number."""

    name: str
    title: str
    part: str
    whole: tuple[str, ...]


@dataclass(frozen=True)
class Preset:
    name: str
    structures: tuple[Structure, ...]
    unmeasured: Mapping[str, int]
    """Layers that come with the others and are left out, with their numbers."""
    percentages: tuple[Percentage, ...]


KIDNEY = Preset(
    "kidney",
    (
        Structure(
            "arteries",
            "Arteries and arterioles",
            ("artery", "arteriole", "arterioles", "arteries_arterioles"),
            6,
            (12, 1500),
        ),
        Structure("tubules", "Tubules", ("tubule",), 5, (18, 130)),
        Structure(
            "globally_sclerotic_glomeruli",
            "Globally sclerotic glomeruli",
            ("globally_sclerotic_glomerulus", "sclerotic_glomeruli", "sclerotic_glomerulus", "sclerotic", "gsg"),
            4,
            (40, 300),
        ),
        Structure(
            "non_globally_sclerotic_glomeruli",
            "Non-globally sclerotic glomeruli",
            (
                *("non_globally_sclerotic_glomerulus", "non_sclerotic_glomeruli", "non_sclerotic_glomerulus"),
                *("glomeruli", "glomerulus", "ngsg"),
            ),
            3,
            (65, 380),
        ),
    ),
    {"cortical_interstitium": 1, "medullary_interstitium": 2},
    (
        Percentage(
            "percent_globally_sclerotic",
            "Globally sclerotic glomeruli (%)",
            "globally_sclerotic_glomeruli",
            ("globally_sclerotic_glomeruli", "non_globally_sclerotic_glomeruli"),
        ),
    ),
)

PRESETS = {preset.name: preset for preset in (KIDNEY,)}
STRUCTURES = {structure.name: structure for preset in PRESETS.values() for structure in preset.structures}


def class_name(text: str) -> str:
    """Safe in the names of files, sheets and columns: `arteries/arterioles` is `arteries_arterioles`."""
    text = unicodedata.normalize("NFKC", text)
    signed = re.sub(r"(?<=\w)-(?!\w)", " negative ", text.replace("+", " positive "))  # CD3+ is not CD3-.
    return "_".join(re.findall(r"[^\W_]+", signed.casefold())) or "unnamed"


def class_title(name: str) -> str:
    return STRUCTURES[name].title if name in STRUCTURES else name.replace("_", " ").capitalize()


def suggest_mapping(layers: Iterable[str], preset: Preset | None = KIDNEY) -> dict[str, str | None]:
    """By the preset where it knows a layer. Any other layer is a class of its own."""
    names = {layer: class_name(layer) for layer in layers}
    known: dict[str, str | None] = dict.fromkeys(map(_letters, _COMPLETE_LAYERS), COMPLETE)
    if preset:
        known |= dict.fromkeys(map(_letters, preset.unmeasured))
        known |= {_letters(alias): s.name for s in preset.structures for alias in (s.name, s.title, *s.aliases)}
        known |= _by_number(preset, set(map(_letters, names.values())))
    return {layer: known.get(_letters(name), name) for layer, name in names.items()}


def classes_of(mapping: LayerMapping) -> tuple[str, ...]:
    """One class of a preset brings the others, so that a cohort's columns do not depend on what it happens to lack."""
    used = {class_name(label) for label in mapping.values() if label} - {COMPLETE}
    presets = [[structure.name for structure in preset.structures] for preset in PRESETS.values()]
    known = [name for names in presets if used.intersection(names) for name in names]
    return tuple(dict.fromkeys([*known, *sorted(used)]))


def _letters(name: str) -> str:
    return class_name(name).replace("_", "")


def _by_number(preset: Preset, present: set[str]) -> dict[str, str | None]:
    """Only where all the preset's numbers are there, since anyone's third layer is called Layer 3."""
    measured = {f"layer{structure.layer_number}": structure.name for structure in preset.structures}
    unmeasured = dict.fromkeys(f"layer{number}" for number in preset.unmeasured.values())
    return {**measured, **unmeasured} if measured.keys() <= present else {}
