import uuid
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from slidesage.slides.deep_zoom import TILE_PX
from slidesage.slides.scale import PLAUSIBLE_MPP, Stated
from slidesage.slides.survey import Status
from slidesage.slides.tissue import TissueSettings
from slidesage_backend.cohorts.tables import Segmenter
from slidesage_backend.schema import Input, Output


class Chosen(Input):
    slide_ids: list[uuid.UUID] = Field(min_length=1, max_length=20_000)


class ScaleIn(Input):
    mpp: Annotated[float, Field(ge=PLAUSIBLE_MPP[0], le=PLAUSIBLE_MPP[1])] | Stated | None
    """Microns per pixel, or which of the file's own values to confirm. Null goes back to what the file states."""


class ScalesIn(Chosen, ScaleIn):
    pass


class TissueIn(Chosen):
    settings: TissueSettings | None
    """Null goes back to the cohort's."""


class SegmenterIn(Input):
    segmenter: Segmenter
    """By colour, in a second, or by the network of HEST (CC BY-NC-SA 4.0), which wants a GPU."""


class ImportIn(Input):
    paths: list[str] = Field(min_length=1)
    """Files, or folders that are searched at any depth."""


class RelinkIn(Chosen, ImportIn):
    pass


class Relinking(Output):
    not_found: list[str]
    """The names of the slides that no file there could be."""


class SlideOut(Output):
    id: uuid.UUID
    name: str
    status: Status | Literal["checking"]
    problem: str | None
    width_px: int | None
    height_px: int | None
    origin_x_px: int
    origin_y_px: int
    """The corner of the scanned area, which is where QuPath has its origin."""
    mpp: float | None
    magnification: float | None
    scale_typed: bool
    scale_source: str | None
    stated_mpp: dict[Stated, float]
    """The plausible values in the file, which may disagree."""
    tissue_mm2: float | None
    ink_mm2: float | None
    own_tissue: TissueSettings | None
    """Where it does not follow the cohort's settings."""
    damaged_share: float
    size_bytes: int
    in_place: bool
    scanner: str | None
    created_at: datetime
    changed_at: datetime
    thumbnail_url: str | None
    mask_url: str | None
    contact_print_url: str | None
    tile_px: int = TILE_PX


class SlideChanges(Output):
    changed: list[SlideOut]
    slides: int
    checking: int
    """How many there are in all. A client that counts otherwise has missed something, such as a removal."""
