"""What the user says about a feature file, and what an import finds."""

from dataclasses import dataclass
from typing import Literal

from slidesage.encoders.precision import Precision

Unit = Literal["px", "um"]
"""Level-0 pixels, or micrometres."""


@dataclass(frozen=True)
class Layout:
    """For a file that does not say. A unit or a side that the file records wins over these."""

    features: str | None = None
    """The name of a dataset, or of a LazySlide table."""
    coords: str | None = None
    unit: Unit | None = None
    side: float | None = None
    """Of a patch, in the coordinates' unit."""


@dataclass(frozen=True)
class Imported:
    tool: str
    patches: int
    dimensions: int
    encoder: str | None
    """As the file or its TRIDENT folder spells it."""
    unit: Unit | None
    side: float | None
    extent: tuple[float, float] | None
    """The largest x and y of a top left corner. Like `unit` and `side`, None without usable coordinates."""
    sha256: str
    """Of the values as float32, so it does not depend on the container."""
    patch_px: int | None = None
    patch_mpp: float | None = None
    """Nominal for TRIDENT, which records only a magnification."""
    weights_sha256: str | None = None
    slide_sha256: str | None = None
    slide_width_px: int | None = None
    precision: Precision | None = None
