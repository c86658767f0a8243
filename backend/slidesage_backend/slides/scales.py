"""Routes that confirm slides' scales. Each slide is checked again, and what used another scale becomes out of date."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.outcomes.tables import MOST_BYTES, read_table
from slidesage.slides.scale import Stated
from slidesage.slides.scale_table import Unit, read_scales, suggest_columns
from slidesage.wording import listed
from slidesage_backend.accounts.access import Caller
from slidesage_backend.cohorts.service import get_cohort
from slidesage_backend.schema import RAW_BODY, Input, Name, Output, read_body
from slidesage_backend.slides import service
from slidesage_backend.slides.listing import slide_out
from slidesage_backend.slides.schemas import ScaleIn, ScalesIn, SlideOut
from slidesage_backend.slides.tables import Slide

router = APIRouter()

_STATED: dict[Stated, str] = {
    "pixel_size": "pixel size",
    "pixel_height": "pixel height",
    "tags": "resolution tag",
    "objective": "objective",
}


class ScaleTableIn(Input):
    name: Name
    """Of the file, for the record."""
    sheet: str | None = None
    id_column: str | None = None
    scale_column: str | None = None
    """In microns per pixel, or a magnification. Columns that are not given are suggested."""
    every_slide: bool = False
    """Also those that have a scale."""
    save: bool = False


class ScaleRow(Output):
    slide: str
    present_mpp: float | None
    mpp: float | None
    problem: str | None


class ScaleTable(Output):
    sheets: list[str]
    sheet: str | None
    columns: list[str]
    id_column: str | None
    scale_column: str | None
    unit: Unit | None = None
    rows: list[ScaleRow] = Field(default_factory=list)


@router.put("/slides/{slide_id}/scale")
def set_scale(slide_id: uuid.UUID, body: ScaleIn, caller: Caller) -> SlideOut:
    with caller.site.writing() as db:
        _set(db, [service.get_slide(db, caller.user_id, slide_id)], body.mpp)
        return slide_out(db, slide_id)


@router.put("/cohorts/{cohort_id}/slides/scale", status_code=204)
def set_scales(cohort_id: uuid.UUID, body: ScalesIn, caller: Caller) -> None:
    with caller.site.writing() as db:
        slides = service.slides_among(db, get_cohort(db, caller.user_id, cohort_id).id, body.slide_ids)
        _set(db, slides, body.mpp)


@router.post("/cohorts/{cohort_id}/slides/scale-table", openapi_extra=RAW_BODY)
async def read_scale_table(
    cohort_id: uuid.UUID, asked: Annotated[ScaleTableIn, Query()], request: Request, caller: Caller
) -> ScaleTable:
    """The body is a CSV, TSV or Excel file, which is not kept. Without `save`, this is a preview."""
    return await run_in_threadpool(_from_table, cohort_id, asked, await read_body(request, MOST_BYTES), caller)


def _from_table(cohort_id: uuid.UUID, asked: ScaleTableIn, content: bytes, caller: Caller) -> ScaleTable:
    with caller.site.reading() as db:
        slides = service.slides_of(db, get_cohort(db, caller.user_id, cohort_id).id)
    table, names = read_table(content, asked.sheet), {slide.name for slide in slides}
    ids, scales = asked.id_column, asked.scale_column
    if not (ids and scales):
        if asked.save:
            raise SlideSageError("Say which column names the slides, and which holds the scale.")
        likely_ids, likely_scales = suggest_columns(table, names)
        ids, scales = ids or likely_ids, scales or likely_scales
    answer = ScaleTable(
        sheets=table.sheets, sheet=table.sheet, columns=table.columns, id_column=ids, scale_column=scales
    )
    if not (ids and scales):
        return answer
    answer.unit, found = read_scales(table, ids, scales, names)
    wanted = [slide for slide in slides if asked.every_slide or slide.survey.status == "needs_scale"]
    answer.rows = [ScaleRow(slide=one.name, present_mpp=one.survey.mpp, **vars(found[one.name])) for one in wanted]
    if asked.save:
        with caller.site.writing() as db:
            given = {slide.id: mpp for slide in wanted if (mpp := found[slide.name].mpp)}
            chosen = {slide: given[slide.id] for slide in service.slides_of(db, cohort_id) if slide.id in given}
            _confirm(db, chosen, f"From the column '{scales}' of {asked.name}")
    return answer


def _set(db: Session, slides: Sequence[Slide], mpp: float | Stated | None) -> None:
    if not isinstance(mpp, str):
        _confirm(db, dict.fromkeys(slides, mpp), "Typed in" if mpp else None)
    elif without := [slide.name for slide in slides if mpp not in slide.survey.stated_mpp]:
        raise SlideSageError(f"No plausible {_STATED[mpp]} was read from {listed(without)}. Type the scale instead.")
    else:
        stated = {slide: slide.survey.stated_mpp[mpp] for slide in slides}
        _confirm(db, stated, f"The file's {_STATED[mpp]}, confirmed")


def _confirm(db: Session, scales: Mapping[Slide, float | None], source: str | None) -> None:
    for slide, mpp in scales.items():
        slide.typed_mpp, slide.typed_mpp_source = mpp, source
    service.survey_each(db, {slide: slide.file_states for slide in scales})
