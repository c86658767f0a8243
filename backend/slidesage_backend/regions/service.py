import uuid
from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.regions.tables import Region, Role
from slidesage_backend.slides.tables import CohortSlide


def regions_on(db: Session, slide_id: uuid.UUID) -> Sequence[Region]:
    return db.scalars(select(Region).filter_by(slide_id=slide_id).order_by(Region.created_at, Region.id)).all()


def regions_in(db: Session, cohort_id: uuid.UUID, roles: Collection[Role]) -> dict[uuid.UUID, list[Region]]:
    """By slide, for the slides that have some."""
    slides = select(CohortSlide.slide_id).filter_by(cohort_id=cohort_id)
    query = select(Region).where(Region.slide_id.in_(slides), Region.role.in_(roles))
    found = defaultdict(list)
    for region in db.scalars(query.order_by(Region.created_at, Region.id)):
        found[region.slide_id].append(region)
    return dict(found)
