"""The areas that limit each slide, as the cohort stands now: those drawn on it, and its imported outlines."""

import uuid
from dataclasses import replace

from sqlalchemy.orm import Session

from slidesage.outcomes.roster import Candidate
from slidesage_backend.analyses.sources import Source
from slidesage_backend.limits.settings import Limit
from slidesage_backend.outlines.service import outlines_of
from slidesage_backend.regions.limits import SlideLimit, limits_of
from slidesage_backend.slides.service import slides_of

_UNPLACED = "Areas can limit features only where their coordinates fit one slide of the same name."

Found = list[tuple[Candidate, Source | None]]


def areas_of(db: Session, cohort_id: uuid.UUID, limit: Limit) -> dict[uuid.UUID, SlideLimit]:
    """By slide, for those that have any."""
    return limits_of(db, cohort_id, drawn=limit.drawn != "ignored", include=limit.include, exclude=limit.exclude)


def lacking(limit: Limit, areas: SlideLimit | None) -> str | None:
    """Why a slide with these areas is left out."""
    if limit.needs_inclusion and not (areas and areas.include.is_given):
        return "It has no area to include, and the analysis is limited to those."
    return None


def with_areas(db: Session, cohort_id: uuid.UUID, limit: Limit, found: Found) -> tuple[Found, dict[str, SlideLimit]]:
    """And the areas, by source. One that cannot be limited as asked gets a problem, and is never used whole."""
    if limit.needs_outlines and outlines_of(db, cohort_id).is_busy:
        return [(candidate, None) for candidate, _ in found], {}
    areas = areas_of(db, cohort_id, limit)
    named = {slide.name for slide in slides_of(db, cohort_id) if slide.id in areas} if areas else set()

    def problem(source: Source) -> str | None:
        if source.scan:
            return lacking(limit, areas.get(source.scan.id))
        return _UNPLACED if limit.needs_inclusion or source.name in named else None

    return (
        [(replace(c, problem=c.problem or problem(source)) if source else c, source) for c, source in found],
        {c.id: areas[source.scan.id] for c, source in found if source and source.scan and source.scan.id in areas},
    )
