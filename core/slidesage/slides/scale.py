"""A slide's scale in microns per pixel (mpp). It is read or typed in, and never assumed."""

from collections.abc import Mapping

PLAUSIBLE_MPP = (0.05, 4.0)
"""From beyond 100× down to 2.5×. The 72 or 300 dpi that image editors write fall far outside."""

_BELIEVED_MPP = (0.1, 2.1)
"""What a file may declare without someone confirming it."""

_MPP_AT_1X = 10.0


def mpp_at(magnification: float) -> float:
    """20× is 0.5 µm/px, by convention."""
    return _MPP_AT_1X / magnification


def magnification_at(mpp: float) -> float:
    return _MPP_AT_1X / mpp


def declared_scale(properties: Mapping[str, str]) -> tuple[float | None, str | None]:
    """The scale in OpenSlide's properties, or else the reason why none can be believed."""
    across, down, objective = (
        _number(properties.get(f"openslide.{name}")) for name in ("mpp-x", "mpp-y", "objective-power")
    )
    if across is None:
        return None, "The file does not state its scale."
    if not _BELIEVED_MPP[0] <= across <= _BELIEVED_MPP[1]:
        return None, f"The file states {across:.4g} µm/px, which is not a scanner's scale."
    if down is not None and abs(down / across - 1) > 0.02:
        return None, f"The file states {across:.4g} µm/px across but {down:.4g} down."
    if objective and not 0.6 < across / mpp_at(objective) < 1.6:
        return None, f"The file states {across:.4g} µm/px but also {objective:g}×, which disagree."
    return across, None


def _number(text: str | None) -> float | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return None
