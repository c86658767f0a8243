"""A slide's scale in microns per pixel (mpp). It is read or typed in, and never assumed."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from slidesage.arrays import Flags

PLAUSIBLE_MPP = (0.05, 4.0)
"""From beyond 100× down to 2.5×. The 72 or 300 dpi that image editors write fall far outside."""

_BELIEVED_MPP = (0.1, 2.1)
"""What a file may declare without someone confirming it."""

_MPP_AT_1X = 10.0
_FINER_THAN_THEIR_LENS = ("mirax", "zeiss")
"""They name the lens itself, and their cameras get about 0.23 µm/px from one of 20×."""
_SAME_WITHIN = 0.02
_ALIKE_WITHIN = 1.25
"""Scanners of one magnification differ by less than this factor."""
_FEWEST_TO_COMPARE = 5

Stated = Literal["pixel_size", "pixel_height", "tags", "objective"]
"""The places in a file that can give its scale."""


def mpp_at(magnification: float) -> float:
    """20× is 0.5 µm/px, by convention."""
    return _MPP_AT_1X / magnification


def magnification_at(mpp: float) -> float:
    return _MPP_AT_1X / mpp


def declared_scale(properties: Mapping[str, str]) -> tuple[float | None, str | None]:
    """The scale in OpenSlide's properties, or else the reason why none can be believed."""
    across, down, objective = _fields(properties)
    if across is None:
        only = f"The file states {objective:g}×, but not the size of a pixel." if objective else None
        return None, only or "The file does not state its scale."
    if not _BELIEVED_MPP[0] <= across <= _BELIEVED_MPP[1]:
        return None, f"The file states {across:.4g} µm/px, which is not a scanner's scale."
    if down is not None and abs(down / across - 1) > _SAME_WITHIN:
        return None, f"The file states {across:.4g} µm/px across but {down:.4g} down."
    if tagged := _other_in_tags(properties, across):
        return None, f"The file states {across:.4g} µm/px in its description but {tagged:.4g} in its resolution tags."
    finest = 0.4 if properties.get("openslide.vendor") in _FINER_THAN_THEIR_LENS else 0.6
    if objective and not finest < across / mpp_at(objective) < 1.6:
        return None, f"The file states {across:.4g} µm/px but also {objective:g}×, which disagree."
    return across, None


def stated_scales(properties: Mapping[str, str]) -> dict[Stated, float]:
    """The plausible values that someone could confirm, where the file is not believed as it is."""
    across, down, objective = _fields(properties)
    square = across and down and abs(down / across - 1) <= _SAME_WITHIN
    stated: dict[Stated, float | None] = {
        "pixel_size": across,
        "pixel_height": None if square else down,
        "tags": _other_in_tags(properties, across) if across else None,
        "objective": mpp_at(objective) if objective else None,
    }
    return {where: mpp for where, mpp in stated.items() if mpp and is_plausible(mpp)}


def is_plausible(mpp: float) -> bool:
    return PLAUSIBLE_MPP[0] <= mpp <= PLAUSIBLE_MPP[1]


def unusual_scales(cohort_mpp: Sequence[float]) -> Flags:
    """True for a scale that no other slide is near, or at most a tenth of the cohort.

    A cohort that is part 20× and part 40× has nothing unusual, and nor has one in which no scale is usual.
    """
    mpp, ordered = np.asarray(cohort_mpp), np.sort(cohort_mpp)
    alike = np.searchsorted(ordered, mpp * _ALIKE_WITHIN, "right") - np.searchsorted(ordered, mpp / _ALIKE_WITHIN)
    rare: Flags = alike <= max(1, len(mpp) / 10)
    return rare if len(mpp) >= _FEWEST_TO_COMPARE and rare.mean() < 0.5 else np.zeros(len(mpp), bool)


def _fields(properties: Mapping[str, str]) -> list[float | None]:
    return [_number(properties.get(f"openslide.{name}")) for name in ("mpp-x", "mpp-y", "objective-power")]


def _other_in_tags(properties: Mapping[str, str], across: float) -> float | None:
    """Where a TIFF's description and its tags each give a scale. The 72 dpi of an editor contradicts nothing."""
    tagged = _number(properties.get("tiff.mpp"))
    believable = tagged and _BELIEVED_MPP[0] <= tagged <= _BELIEVED_MPP[1]
    return tagged if tagged and believable and abs(across / tagged - 1) > _SAME_WITHIN else None


def _number(text: str | None) -> float | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return None
