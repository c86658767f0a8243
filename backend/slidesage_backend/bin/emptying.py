"""Deleting for good what is in the bin."""

import uuid
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.clean_up import forget_unneeded, morphometry_files, remove_leftovers
from slidesage_backend.bin.kinds import BINNABLE
from slidesage_backend.bin.service import note
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.caching import forget_all
from slidesage_backend.database import now, seeing_bin
from slidesage_backend.dictionaries.tables import SavedDictionary
from slidesage_backend.migrate import copies_before_upgrades
from slidesage_backend.outcomes.tables import Outcome, Patient
from slidesage_backend.outlines.files import discard_upload
from slidesage_backend.retries.service import forget_answers
from slidesage_backend.site import Site
from slidesage_backend.uploads.service import forget_abandoned


def due_at(site: Site, entry: BinEntry) -> datetime:
    return entry.created_at + timedelta(days=site.settings.bin_days)


def tidy_up(site: Site) -> None:
    """For the sweeper: what has had its days, and what a crash in the middle of deleting has left."""
    forget_abandoned(site)
    latest = now() - timedelta(days=site.settings.bin_days)
    due = select(BinEntry).where(BinEntry.created_at <= latest)
    if not delete_for_good(site, None, lambda db: db.scalars(due).all()):
        remove_leftovers(site)
    for copy in copies_before_upgrades(site):
        if copy.stat().st_mtime < latest.timestamp():
            copy.unlink(missing_ok=True)


def delete_for_good(site: Site, user_id: uuid.UUID | None, choose: Callable[[Session], Sequence[BinEntry]]) -> bool:
    """The entries are chosen in the same transaction, so that none is restored meanwhile. False if there are none."""
    with site.writing() as db:
        if not (entries := choose(db)):
            return False
        note(db, user_id, "deleted", "delete {} for good", *entries)
        ids = [entry.id for entry in entries]
        with seeing_bin(db):
            uploaded = set(morphometry_files(db))
        db.flush()
        db.expunge_all()
        db.execute(update(SavedDictionary).where(SavedDictionary.bin_id.in_(ids)).values(deleted=True, bin_id=None))
        for table in reversed(BINNABLE):
            db.execute(delete(table).where(table.bin_id.in_(ids)))
        db.execute(delete(BinEntry).where(BinEntry.id.in_(ids)))
        db.execute(delete(Patient).where(Patient.id.not_in(select(Outcome.patient_id))))
        with seeing_bin(db):
            uploaded -= set(morphometry_files(db))
        forget_unneeded(db)  # With the rows, so that a crash leaves only files, which `tidy_up` finds.
        forget_answers(db)
    for path in uploaded:
        discard_upload(site, path)
    remove_leftovers(site)
    forget_all()
    return True
