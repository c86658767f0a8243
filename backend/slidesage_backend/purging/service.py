"""The purge itself. The database changes in one transaction, and the files that it no longer speaks of go after."""

import logging
import uuid

from sqlalchemy import delete, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from slidesage.outcomes.erasing import Erased
from slidesage_backend.artifacts.clean_up import forget_unneeded, remove_leftovers
from slidesage_backend.bin.service import names_in
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.caching import forget_all
from slidesage_backend.database import seeing_bin
from slidesage_backend.errors import ConflictError
from slidesage_backend.migrate import copies_before_upgrades
from slidesage_backend.outcomes.tables import Patient
from slidesage_backend.outlines.files import discard_upload
from slidesage_backend.purging.belongings import Belongings, belongings_of
from slidesage_backend.purging.derived import derived_from, reset
from slidesage_backend.purging.mentions import hand_to_twins, remove_from_log, remove_mentions
from slidesage_backend.purging.preview import Purge, described
from slidesage_backend.purging.stored_tables import Rewrites, StoredFile, replace_files, stored_files
from slidesage_backend.retries.service import forget_answers
from slidesage_backend.site import Site

_NOT_COMPACTED = (
    "The database was too busy, or its disk too full, to be compacted, so its free space may still hold old rows. "
    "Purge the same id again later."
)

_log = logging.getLogger(__name__)


def preview(site: Site, user_id: uuid.UUID, cohort_id: uuid.UUID, patient: str) -> Purge:
    tables = _read_tables(Rewrites(site), cohort_id, patient)
    with site.reading() as db, seeing_bin(db):
        own = belongings_of(db, cohort_id, patient)
        return described(db, site, user_id, own, derived_from(db, own, user_id), tables)


def purge(site: Site, user_id: uuid.UUID, cohort_id: uuid.UUID, patient: str, key: str | None) -> Purge:
    """Doing it again finishes what a crash cut short."""
    _read_tables(rewrites := Rewrites(site), cohort_id, patient)
    with site.writing() as db:
        with seeing_bin(db):
            own = belongings_of(db, cohort_id, patient)
            derived, tables = derived_from(db, own, user_id), rewrites.of(stored_files(db, site, cohort_id), own)
            done = described(db, site, user_id, own, derived, tables)
            if done.found and key not in (None, done.key):
                raise ConflictError("The cohort has changed since, and so has what would go. Look at it again.")
            reset(db, own, derived)
            replace_files(db, site, tables)
            _delete_rows(db, own)
            remove_mentions(db, site, own)
        db.flush()
        forget_unneeded(db)
        forget_answers(db)
        hand_to_twins(db, site, own)
    with site.writing() as db:  # The purge's own entry is there only now.
        remove_from_log(db, own)
    for path in (*(file.file["path"] for file in own.outline_files), *(file.path for file in tables)):
        discard_upload(site, path)
    for copy in copies_before_upgrades(site):
        copy.unlink(missing_ok=True)
    remove_leftovers(site)
    forget_all()
    try:
        site.database.compact()
    except OperationalError:
        _log.warning("The database could not be compacted after a purge.", exc_info=True)
        done.notes.insert(0, _NOT_COMPACTED)
    return done


def _read_tables(rewrites: Rewrites, cohort_id: uuid.UUID, patient: str) -> dict[StoredFile, Erased]:
    with rewrites.site.reading() as db, seeing_bin(db):
        own, files = belongings_of(db, cohort_id, patient), stored_files(db, rewrites.site, cohort_id)
    return rewrites.of(files, own)


def _delete_rows(db: Session, own: Belongings) -> None:
    """Their outcomes, regions and verdicts go along."""
    for row in (*own.checked, *own.uploads):
        db.delete(row)
    db.execute(delete(Patient).filter_by(cohort_id=own.cohort_id, name=own.subject.id))
    for entry in db.scalars(select(BinEntry)).all():
        if not names_in(db, entry):
            db.delete(entry)
