"""Slides as the API lists them. They are read as plain rows, since thousands of mapped objects take seconds."""

import os
import uuid
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, aliased

from slidesage.slides.scale import magnification_at
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.jobs.tables import Job
from slidesage_backend.slides.schemas import SlideOut
from slidesage_backend.slides.tables import Slide, SlideFile, survey_of

_PART = aliased(SlideFile)
_COLUMNS = (
    *(Slide.id, Slide.name, Slide.created_at, Slide.changed_at, Slide.check_key),
    *(Slide.typed_mpp, Slide.typed_mpp_source, Slide.tissue, Slide.has_own_tissue),
    *(Artifact.summary, Job.error, Job.failed_at, SlideFile.path),
    select(func.sum(_PART.size_bytes)).where(_PART.slide_id == Slide.id, _PART.size_bytes > 0).label("size_bytes"),
)


def slides_out(db: Session, slides: Select[Slide]) -> list[SlideOut]:
    """By name. The query may have conditions on the `Job` of a slide's check."""
    checked = slides.outerjoin(Job, Job.key == Slide.check_key).outerjoin(Artifact, Artifact.key == Slide.check_key)
    joined = checked.join(SlideFile, (SlideFile.slide_id == Slide.id) & (SlideFile.position == 0))
    rows = db.execute(joined.with_only_columns(*_COLUMNS).order_by(Slide.name, Slide.id))
    names = list(rows.keys())
    return [_out(dict(zip(names, row, strict=True))) for row in rows]


def slide_out(db: Session, slide_id: uuid.UUID) -> SlideOut:
    return slides_out(db, select(Slide).where(Slide.id == slide_id))[0]


def _out(row: dict[str, Any]) -> SlideOut:
    survey = survey_of(row["summary"], row["error"])
    address, version = f"/api/v1/slides/{row['id']}", row["check_key"][-8:]
    unconfirmed = "Given on the command line" if survey.scale_doubt else "Stated in the file"
    derived = {
        "changed_at": max(row["changed_at"], row["failed_at"] or row["changed_at"]),
        "magnification": survey.mpp and magnification_at(survey.mpp),
        "scale_typed": row["typed_mpp"] is not None,
        "scale_source": row["typed_mpp_source"] or (unconfirmed if survey.mpp else None),
        "own_tissue": row["tissue"] if row["has_own_tissue"] else None,
        "size_bytes": row["size_bytes"] or 0,
        "in_place": os.path.isabs(row["path"]),  # noqa: PTH117 (thousands of Paths take a while to make)
        "thumbnail_url": f"{address}/thumbnail?v={version}" if survey.width_px else None,
        "mask_url": f"{address}/mask?v={version}" if survey.status == "ok" else None,
        "contact_print_url": None if survey.ink_mm2 is None else f"{address}/contact-print?v={version}",
    }
    return SlideOut.model_validate(row | vars(survey) | derived)
