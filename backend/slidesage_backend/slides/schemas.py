import uuid
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from slidesage.slides.deep_zoom import TILE_PX
from slidesage.slides.scale import PLAUSIBLE_MPP, magnification_at
from slidesage.slides.survey import Status
from slidesage_backend.cohorts.tables import Segmenter
from slidesage_backend.schema import Input, Output
from slidesage_backend.slides.tables import Slide


class ScaleIn(Input):
    mpp: Annotated[float, Field(ge=PLAUSIBLE_MPP[0], le=PLAUSIBLE_MPP[1])] | None
    """Microns per pixel. Null goes back to what the file states."""


class SegmenterIn(Input):
    segmenter: Segmenter
    """By colour, in a second, or by the network of HEST (CC BY-NC-SA 4.0), which wants a GPU."""


class ImportIn(Input):
    paths: list[str] = Field(min_length=1)
    """Files, or folders that are searched at any depth."""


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
    tissue_mm2: float | None
    size_bytes: int
    in_place: bool
    scanner: str | None
    created_at: datetime
    thumbnail_url: str | None
    mask_url: str | None
    tile_px: int = TILE_PX


def slide_out(slide: Slide) -> SlideOut:
    survey = slide.survey

    def picture(name: str) -> str:
        return f"/api/v1/slides/{slide.id}/{name}?v={slide.check_key[-8:]}"

    return SlideOut.model_validate(
        vars(survey)
        | {
            "id": slide.id,
            "name": slide.name,
            "created_at": slide.created_at,
            "magnification": survey.mpp and magnification_at(survey.mpp),
            "scale_typed": slide.typed_mpp is not None,
            "size_bytes": sum(max(0, file.size_bytes) for file in slide.files),
            "in_place": any(Path(file.path).is_absolute() for file in slide.files),
            "thumbnail_url": picture("thumbnail") if survey.width_px else None,
            "mask_url": picture("mask") if survey.status == "ok" else None,
        }
    )
