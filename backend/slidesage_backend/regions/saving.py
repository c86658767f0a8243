"""A batch of changes to a slide's regions. It is applied whole or not at all, and twice is as good as once."""

import uuid
from collections.abc import Sequence

import shapely
from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import OutlineError
from slidesage.outlines.regions import shape_of
from slidesage.outlines.shapes import areas_only
from slidesage_backend.errors import ConflictError, TooLargeError
from slidesage_backend.regions.frozen import frozen
from slidesage_backend.regions.schemas import MOST_REGIONS, RegionIn
from slidesage_backend.regions.service import regions_on
from slidesage_backend.regions.tables import Region
from slidesage_backend.slides.tables import Slide


def as_row(slide: Slide, given: RegionIn) -> Region:
    """What lies beyond the slide's edge stays in the drawing, and counts for nothing."""
    width, height = slide.survey.width_px, slide.survey.height_px
    if not (width and height):
        raise ConflictError(f"'{slide.name}' is being checked, or cannot be read. Save the region once it opens again.")
    shape, whole = shape_of(given.polygons), shapely.box(0, 0, width, height)
    if given.replaces:
        shape_of(given.replaces.polygons)
    if (inside := shape if whole.covers(shape) else areas_only(shape & whole)).is_empty:
        raise OutlineError("The region lies outside the slide. Move it onto the slide, or delete it.")
    return Region(slide_id=slide.id, shape=frozen(inside), **given.model_dump())


def save(db: Session, slide_id: uuid.UUID, rows: Sequence[Region], deleted: set[uuid.UUID]) -> None:
    present, wanted = {region.id: region for region in regions_on(db, slide_id)}, {row.id: row for row in rows}
    if db.scalar(select(Region.id).where(Region.id.in_(wanted), Region.slide_id != slide_id).limit(1)):
        raise ConflictError("A region on another slide has the same id. Give each region a new UUID.")
    if len({*present, *wanted} - deleted) > MOST_REGIONS:
        raise TooLargeError(f"A slide may have {MOST_REGIONS:,} regions. Import more as a file of outlines.")
    for id_ in present.keys() & deleted:
        db.delete(present[id_])
    for row in (row for row in wanted.values() if row.id not in deleted):
        if row.id in present:
            db.merge(row)
        else:
            db.add(row)
