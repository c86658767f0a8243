"""What a purge will take, and what it cannot reach."""

import difflib
import hashlib
import uuid
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage.outcomes.erasing import Erased
from slidesage.wording import counted, listed
from slidesage_backend.cohorts.service import visible_to
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.migrate import copies_before_upgrades
from slidesage_backend.outcomes.tables import Patient
from slidesage_backend.purging.belongings import Belongings
from slidesage_backend.purging.derived import Derived
from slidesage_backend.purging.stored_tables import WHOLE, StoredFile
from slidesage_backend.regions.tables import Region
from slidesage_backend.schema import Output
from slidesage_backend.site import Site
from slidesage_backend.slides.tables import CohortSlide


class Purge(Output):
    patient: str
    found: bool
    alike: list[str]
    """Ids that may have been meant, where nothing was found."""
    slides: list[str]
    """With their pyramids, masks, thumbnails, features, outlines and marked patches."""
    regions: int
    files: list[str]
    """Of features and outlines, and uploads that are under way."""
    tables: list[str]
    """The stored tables that lose rows or mentions."""
    trained: list[str]
    """The models and segmenters that are deleted."""
    results: list[str]
    """The analyses, measurements and fusion studies that lose their results. They can be started again."""
    left_in_place: list[str]
    """The paths of files that SlideSage only reads, and does not touch."""
    notes: list[str]
    """What else happens, and what a purge cannot reach."""
    key: str = ""
    """Send it with the purge, which is then refused if it would take anything else."""


def described(
    db: Session, site: Site, user_id: uuid.UUID, own: Belongings, derived: Derived, tables: dict[StoredFile, Erased]
) -> Purge:
    """To be run under `seeing_bin`. What the user may not see goes unnamed."""
    subject, visible = own.subject, set(db.scalars(visible_to(user_id)))
    unfinished = [upload for upload in own.uploads if upload.id not in {row.id for row in own.checked}]
    found = bool(own.checked or own.uploads or tables or derived.trained or derived.work)
    regions = select(func.count(Region.id)).where(Region.slide_id.in_([slide.id for slide in own.slides]))

    def result(cohort_id: uuid.UUID, name: str) -> str:
        if cohort_id not in visible:
            return "Work in a cohort that is not shared with you"
        return name if cohort_id == own.cohort_id else f"{name}, in {db.get_one(Cohort, cohort_id).name}"

    purge = Purge(
        patient=subject.id,
        found=found,
        alike=[] if found else difflib.get_close_matches(subject.id, subject.others),
        slides=[slide.name for slide in own.slides],
        regions=db.scalar(regions) or 0,
        files=[
            *(file.name for files in (own.feature_files, own.outline_files) for file in files),
            *(upload.file_name for upload in unfinished),
        ],
        tables=[f"{file.name}: {_loss(erased)}" for file, erased in tables.items()],
        trained=sorted(row.name if row.owner_id == user_id else "One of another person's" for row in derived.trained),
        results=sorted(result(work.cohort_id, getattr(work, "name", "The measurement")) for work in derived.work),
        left_in_place=[path for path in own.paths if Path(path).is_absolute()],
        notes=_notes(db, site, own, visible),
    )
    taken = purge.model_dump_json(include={"slides", "files", "tables", "trained", "results"})
    return purge.model_copy(update={"key": hashlib.sha256(taken.encode()).hexdigest()[:32]})


def _loss(erased: Erased) -> str:
    return "the whole file" if erased is WHOLE else counted(erased.rows, "row") if erased.rows else "mentions"


def _notes(db: Session, site: Site, own: Belongings, visible: set[uuid.UUID]) -> list[str]:
    twins = select(CohortSlide).where(CohortSlide.slide_id.in_([twin.id for twin in own.twins]))
    links = db.scalars(twins).all()
    copies = [twin.name for twin in own.twins if (own.cohort_id, twin.id) in {(o.cohort_id, o.slide_id) for o in links}]
    holding = {link.cohort_id for link in links} | set(
        db.scalars(select(Patient.cohort_id).filter_by(name=own.subject.id))
    )
    elsewhere = db.scalars(select(Cohort).where(Cohort.id.in_(holding & visible - {own.cohort_id}))).all()
    names = sorted(f"{cohort.name}{' (in the bin)' * bool(cohort.bin_id)}" for cohort in elsewhere)
    notes = {
        f"The same file is here under another name too, and stays: {listed(copies)}.": copies,
        f"The same id or the same file is also in {listed(names)}, where it stays. Purge there too if need be.": names,
        "The copies of the database that upgrades took are deleted.": copies_before_upgrades(site),
        "Backups still hold the patient, and restoring one brings them back. Replace them with a new one.": True,
        "Downloads, such as reports and exported models, are beyond SlideSage's reach.": True,
        "Images that were uploaded as examples of a concept do not say whose they are, and stay.": True,
        "Postgres's write-ahead log and its archives keep old rows for as long as they are set to.": (
            site.settings.database_url
        ),
    }
    return [note for note, holds in notes.items() if holds]
