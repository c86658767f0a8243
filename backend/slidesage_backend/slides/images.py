"""Routes that answer with a slide's pixels."""

import os
import uuid
from collections.abc import Callable
from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Response

from slidesage.arrays import Pixels
from slidesage.slides.deep_zoom import as_jpeg, deep_zoom_tile
from slidesage.slides.reader import Box, Slide
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.files import THUMBNAIL
from slidesage_backend.errors import NotFoundError
from slidesage_backend.slides.glimpses import Pictures
from slidesage_backend.slides.shown import shown_to

router = APIRouter(prefix="/slides/{slide_id}", tags=["Slides"])

_SQUARE_PX = 256
_TILE_READERS = anyio.CapacityLimiter(min(8, max(2, os.cpu_count() or 2)))
"""Tiles have threads of their own, so that panning cannot starve the rest of the API. More than cores is slower."""


class Jpeg(Response):
    media_type = "image/jpeg"


def cached_jpeg(content: bytes) -> Jpeg:
    return Jpeg(content, headers={"Cache-Control": "private, max-age=3600"})


@router.get("/thumbnail", response_class=Jpeg)
def get_thumbnail(picture: Pictures) -> Jpeg:
    """The whole slide, made from its pyramid and never from its label or macro image."""
    return cached_jpeg(picture(THUMBNAIL, "thumbnail").read_bytes())


@router.get("/tiles/{level}/{column}/{row}", response_class=Jpeg)
async def get_tile(slide_id: uuid.UUID, level: int, column: int, row: int, caller: Caller) -> Jpeg:
    """Deep Zoom, without overlap. Level 0 is one pixel, and each level doubles the one before."""
    return await _drawn(caller, slide_id, lambda slide: deep_zoom_tile(slide, level, column, row))


@router.get("/square", response_class=Jpeg)
async def get_square(
    slide_id: uuid.UUID,
    x_px: Annotated[int, Query(ge=-(2**20), le=2**30)],
    y_px: Annotated[int, Query(ge=-(2**20), le=2**30)],
    side_px: Annotated[int, Query(ge=1, le=2**15)],
    caller: Caller,
) -> Jpeg:
    """Any square of a slide in level-0 pixels, such as a dimension's highest tile, as a small picture."""
    box = Box(x_px, y_px, side_px, side_px)
    return await _drawn(caller, slide_id, lambda slide: slide.display(box, _SQUARE_PX, _SQUARE_PX))


async def _drawn(caller: Caller, slide_id: uuid.UUID, draw: Callable[[Slide], Pixels | None]) -> Jpeg:
    opened = await shown_to(caller.site, caller.user_id, slide_id)

    def encoded() -> bytes:
        if (pixels := draw(opened())) is None:
            raise NotFoundError("tile")
        return as_jpeg(pixels)

    return cached_jpeg(await anyio.to_thread.run_sync(encoded, limiter=_TILE_READERS))
