"""Routes that show where a slide's tissue was found."""

import io
import uuid
from pathlib import Path

from fastapi import APIRouter, Response
from PIL import Image

from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.files import MASK
from slidesage_backend.errors import NotFoundError
from slidesage_backend.slides.service import get_slide

router = APIRouter(prefix="/slides/{slide_id}")

_LONGEST_SIDE_PX = 4096
"""What every graphics card takes as one texture."""


class Png(Response):
    media_type = "image/png"


@router.get("/mask", response_class=Png)
def get_mask(slide_id: uuid.UUID, caller: Caller) -> Png:
    """To be stretched over the whole slide. Tissue is opaque white, and the rest is transparent."""
    with Image.open(_of_survey(caller, slide_id, MASK)) as mask:
        mask.thumbnail((_LONGEST_SIDE_PX, _LONGEST_SIDE_PX), Image.Resampling.NEAREST, reducing_gap=None)
        mask.save(png := io.BytesIO(), "PNG", transparency=0)
    return Png(png.getvalue(), headers={"Cache-Control": "private, max-age=3600"})


def _of_survey(caller: Caller, slide_id: uuid.UUID, name: str) -> Path:
    with caller.site.reading() as db:
        path = caller.site.artifact(get_slide(db, caller.user_id, slide_id).check_key) / name
    if not path.exists():
        raise NotFoundError("tissue mask")
    return path
