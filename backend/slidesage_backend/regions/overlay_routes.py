"""What the viewer needs to draw a slide's outlines, to colour them, and to leave out those that were corrected."""

import math
import uuid
from pathlib import Path

import numpy as np
from fastapi import APIRouter, Response

from slidesage.morphometry.objects import ObjectTable, load_objects, rows_of
from slidesage.outlines.corrections import Corrections, superseded
from slidesage.outlines.packing import packed
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.outlines.storage import load_outlines
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.morphometry_steps import OBJECTS, OUTLINES, PACKED, MeasureSlide
from slidesage_backend.caching import kept
from slidesage_backend.errors import NotFoundError
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.outlines.routes import OutlinedSlide, OwnCohort, outlined_slide
from slidesage_backend.outlines.service import request_fits
from slidesage_backend.regions.frozen import corrections_of, outline_name, thawed
from slidesage_backend.regions.overlay import OutlineOverlay, has_files, overlay_of
from slidesage_backend.regions.service import regions_on
from slidesage_backend.schema import Output
from slidesage_backend.slides.service import get_slide

router = APIRouter()


class Binary(Response):
    media_type = "application/octet-stream"


class MeasuredValues(Output):
    """Null for what was not measured, or has changed since."""

    outlines: list[float | None]
    """In the order in which they are packed."""
    regions: dict[uuid.UUID, float | None]


@router.get("/cohorts/{cohort_id}/slides/{slide_id}/outlines")
def get_outline_overlay(cohort: OwnCohort, slide_id: uuid.UUID, caller: Caller) -> OutlineOverlay:
    with caller.site.reading() as db:
        imported = has_files(db, cohort)
    if imported:
        request_fits(caller.site, cohort)
    with caller.site.reading() as db:
        return overlay_of(db, cohort, get_slide(db, caller.user_id, slide_id))


@router.get("/slides/{slide_id}/outlines/{key}/packed", response_class=Binary)
def get_packed_outlines(outlined: OutlinedSlide) -> Binary:
    """In the layout of `slidesage.outlines.packing`."""
    path = outlined[1] / PACKED
    content = path.read_bytes() if path.exists() else packed(stored_outlines(outlined[1]))
    return Binary(content, headers={"Cache-Control": "private, max-age=86400"})


@router.get("/slides/{slide_id}/outlines/{key}/superseded")
def list_superseded(outlined: OutlinedSlide, caller: Caller) -> list[int]:
    """The positions of the outlines that the slide's regions correct, reject or cover."""
    slide, folder = outlined
    with caller.site.reading() as db:
        corrections = corrections_of(regions_on(db, slide.id)).thawed()
    if corrections == Corrections():
        return []
    return np.flatnonzero(superseded(stored_outlines(folder).objects, corrections)).tolist()


@router.get("/slides/{slide_id}/measured/{objects}")
def get_measured_values(
    slide_id: uuid.UUID, objects: str, feature: str, caller: Caller, outlines: str | None = None
) -> MeasuredValues:
    """One feature of these outlines, and of those that were drawn in the viewer."""
    with caller.site.reading() as db:
        slide, job = get_slide(db, caller.user_id, slide_id), jobs_by_key(db, [objects]).get(objects)
        drawn = [region for region in regions_on(db, slide.id) if region.role == "outline"]
        is_own = job and job.kind == MeasureSlide.kind and job.step["slide_sha256"] == slide.survey.sha256
    if not (is_own and (path := caller.site.artifact(objects) / OBJECTS).exists()):
        raise NotFoundError("measurement")
    if feature not in (table := _objects(path)).features:
        raise NotFoundError("feature")
    column = np.append(table.values[:, table.features.index(feature)], np.nan)

    def values(rows: list[int]) -> list[float | None]:
        return [value if math.isfinite(value) else None for value in column[rows].tolist()]

    own = [Outline(outline_name(region), region.structure or "", thawed(region.shape)) for region in drawn]
    return MeasuredValues(
        outlines=values(_rows(path, outlined_slide(slide_id, outlines, caller)[1])) if outlines else [],
        regions=dict(zip((region.id for region in drawn), values(rows_of(table, own)), strict=True)),
    )


@kept
def stored_outlines(folder: Path) -> Outlines:
    return load_outlines(folder / OUTLINES)


@kept
def _objects(path: Path) -> ObjectTable:
    return load_objects(path)


@kept
def _rows(objects: Path, outlines: Path) -> list[int]:
    return rows_of(_objects(objects), stored_outlines(outlines).objects)
