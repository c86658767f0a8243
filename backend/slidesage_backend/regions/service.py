import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from slidesage_backend.regions.frozen import CORRECTING, FrozenCorrections, corrections_of
from slidesage_backend.regions.tables import Region, Role
from slidesage_backend.slides.tables import CohortSlide


@dataclass(frozen=True)
class Tallies:
    """Of the regions that concern morphometry."""

    by_slide: dict[uuid.UUID, Counter[Role]]
    structures: list[str]


def regions_on(db: Session, slide_id: uuid.UUID) -> Sequence[Region]:
    return db.scalars(select(Region).filter_by(slide_id=slide_id).order_by(Region.created_at, Region.id)).all()


def regions_in(db: Session, cohort_id: uuid.UUID, roles: Collection[Role]) -> dict[uuid.UUID, list[Region]]:
    """By slide, for the slides that have some."""
    query = select(Region).where(*_within(cohort_id, roles))
    found = defaultdict(list)
    for region in db.scalars(query.order_by(Region.created_at, Region.id)):
        found[region.slide_id].append(region)
    return dict(found)


def corrections_in(db: Session, cohort_id: uuid.UUID) -> dict[uuid.UUID, FrozenCorrections]:
    return {slide: corrections_of(regions) for slide, regions in regions_in(db, cohort_id, CORRECTING).items()}


def tallies_in(db: Session, cohort_id: uuid.UUID) -> Tallies:
    columns = Region.slide_id, Region.role, Region.structure
    by_slide, structures = defaultdict[uuid.UUID, Counter[Role]](Counter), set[str]()
    query = select(*columns, func.count()).where(*_within(cohort_id, CORRECTING)).group_by(*columns)
    for slide_id, role, structure, count in db.execute(query):
        by_slide[slide_id][role] += count
        structures.update([structure] if structure and role == "outline" else [])
    return Tallies(dict(by_slide), sorted(structures))


def _within(cohort_id: uuid.UUID, roles: Collection[Role]) -> tuple[ColumnElement[bool], ...]:
    return Region.slide_id.in_(select(CohortSlide.slide_id).filter_by(cohort_id=cohort_id)), Region.role.in_(roles)
