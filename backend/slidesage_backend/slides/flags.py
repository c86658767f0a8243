"""What is amiss with a slide that its own check cannot see: its file since then, and the rest of its cohort."""

import os
import uuid
from collections import defaultdict
from collections.abc import Iterator
from statistics import median_low
from typing import Literal

from sqlalchemy.orm import Session

from slidesage.outcomes.matching import candidate_owners
from slidesage.slides.scale import unusual_scales
from slidesage.wording import listed
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.outcomes.service import mapping_of, outcomes_of
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.schema import Output
from slidesage_backend.site import Site
from slidesage_backend.slides.service import of_cohort
from slidesage_backend.slides.tables import Slide, SlideFile

_NAMED_COPIES = 3


class Flag(Output):
    slide_id: uuid.UUID
    kind: Literal["missing", "changed", "comparing", "other_patient", "copy", "unusual_scale"]
    text: str


def flags_of(site: Site, cohort_id: uuid.UUID) -> list[Flag]:
    with site.reading() as db:
        among_others = [*_copies(db, cohort_id), *_unusual(db, cohort_id)]
    return [*_files(site, cohort_id), *among_others]


def _files(site: Site, cohort_id: uuid.UUID) -> Iterator[Flag]:
    """The disk may be slow, so it is asked outside the transaction."""
    columns = Slide.id, SlideFile.path, SlideFile.size_bytes, SlideFile.modified_ns, Job.state, Job.error
    query = of_cohort(cohort_id).join(SlideFile).outerjoin(Job, Job.key == Slide.relink_key)
    with site.reading() as db:
        rows = db.execute(query.with_only_columns(*columns).order_by(SlideFile.position)).all()
    flagged = set()
    for slide_id, path, size_bytes, modified_ns, relinking, mismatch in rows:
        if slide_id in flagged or not os.path.isabs(path):  # noqa: PTH117 (thousands of Paths take a while to make)
            continue
        if relinking in UNDER_WAY:
            flag = Flag(slide_id=slide_id, kind="comparing", text="Comparing it with the file that it was pointed to.")
        elif (now := _size_and_time(path)) is None:
            flag = Flag(slide_id=slide_id, kind="missing", text=mismatch or f"The file is no longer at {path}.")
        elif now != (size_bytes, modified_ns):
            flag = Flag(slide_id=slide_id, kind="changed", text=mismatch or f"{path} has changed since it was checked.")
        else:
            continue
        flagged.add(slide_id)
        yield flag


def _size_and_time(path: str) -> tuple[int, int] | None:
    try:
        stat = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return stat.st_size, stat.st_mtime_ns


def _copies(db: Session, cohort_id: uuid.UUID) -> Iterator[Flag]:
    by_content: dict[str | None, dict[uuid.UUID, str]] = defaultdict(dict)
    hashed = of_cohort(cohort_id).where(Slide.sha256.is_not(None)).order_by(Slide.name)
    for slide_id, name, sha256 in db.execute(hashed.with_only_columns(Slide.id, Slide.name, Slide.sha256)):
        by_content[sha256][slide_id] = name
    groups = [names for names in by_content.values() if len(names) > 1]
    if not groups:
        return
    every = {name for names in groups for name in names.values()}
    tables = [
        candidate_owners(every, outcomes_of(db, outcomes), mapping_of(outcomes).slide is not None)
        for outcomes in all_within(db, cohort_id, OutcomeSet)
    ]
    for names in groups:
        owners = (sorted({own[name][0] for name in names.values() if len(own[name]) == 1}) for own in tables)
        patients = next((found for found in owners if len(found) > 1), [])
        first = list(names.items())[: _NAMED_COPIES + 1]
        for slide_id in names:
            others = [name for other, name in first if other != slide_id][:_NAMED_COPIES]
            more = f" and {len(names) - 1 - len(others):,} more" if len(names) - 1 > len(others) else ""
            text = f"The same file as {listed(others)}{more}."
            if patients:
                text += f" It is given for the patients {listed(patients, _NAMED_COPIES)}, so no copy is analysed."
            yield Flag(slide_id=slide_id, kind="other_patient" if patients else "copy", text=text)


def _unusual(db: Session, cohort_id: uuid.UUID) -> Iterator[Flag]:
    checked = of_cohort(cohort_id).join(Artifact, Artifact.key == Slide.check_key)
    rows = db.execute(checked.with_only_columns(Slide.id, Artifact.summary["mpp"].as_float()))
    if not (scales := {slide_id: mpp for slide_id, mpp in rows if mpp}):
        return
    usual = median_low(scales.values())
    for (slide_id, mpp), unusual in zip(scales.items(), unusual_scales(list(scales.values())), strict=True):
        if unusual:
            text = f"{mpp:.3g} µm/px is rare in this cohort, whose median is {usual:.3g}."
            yield Flag(slide_id=slide_id, kind="unusual_scale", text=text)
