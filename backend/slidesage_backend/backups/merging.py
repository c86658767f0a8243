"""Adding one person's backup to an installation that is in use."""

import uuid

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.service import owner_id, with_email
from slidesage_backend.accounts.tables import User
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.audit.tables import AuditEntry
from slidesage_backend.backups.snapshots import copy_rows
from slidesage_backend.bin.kinds import KINDS
from slidesage_backend.database import Database, seeing_bin
from slidesage_backend.dictionaries.tables import SavedDictionary
from slidesage_backend.jobs.tables import Job
from slidesage_backend.tables import METADATA


def taker(db: Session, copy: Database, email: str | None) -> uuid.UUID:
    """Who is to own it all. Raises where it cannot be merged."""
    with copy.reading() as old, seeing_bin(old), seeing_bin(db):
        if (old.scalar(select(func.count(User.id))) or 0) > 1:
            raise SlideSageError("The backup holds several people's work. Restore it into an empty installation.")
        spent = set(db.scalars(select(SavedDictionary.id).filter_by(deleted=True)))
        for kind in KINDS.values():
            if set(old.scalars(select(kind.table.id))) & set(db.scalars(select(kind.table.id))) - spent:
                raise SlideSageError(
                    f"This installation has a {kind.noun} of that backup already, perhaps in the bin. "
                    "Delete what came from it for good, or restore into an empty installation."
                )
    if email is None and not db.scalar(select(User.id).where(User.email.is_not(None)).limit(1)):
        return owner_id(db)
    if (user := with_email(db, email or "")) is None:
        raise SlideSageError("Say whose it will be, with --owner and the address of someone who has an account here.")
    return user.id


def merge(db: Session, copy: Database, user_id: uuid.UUID, folders: list[str]) -> list[str]:
    """Gives the folders that are to be moved in. Where both have an artifact, the one that is here stays."""
    made, asked = set(db.scalars(select(Artifact.key))), set(db.scalars(select(Job.key)))
    with copy.writing() as old, seeing_bin(db):
        _hand_over(old, user_id)
        # These outlast the deleting of what an earlier merge brought.
        for lasting, side in ((SavedDictionary, db), (AuditEntry, old)):
            for id_ in set(old.scalars(select(lasting.id))).intersection(db.scalars(select(lasting.id))):
                side.execute(delete(lasting).filter_by(id=id_))
        taken = set(db.scalars(select(SavedDictionary.name).filter_by(owner_id=user_id)))
        renamed = SavedDictionary.name + f" (merged {uuid.uuid4().hex[:4]})"
        old.execute(update(SavedDictionary).where(SavedDictionary.name.in_(taken)).values(name=renamed))
        brought = set(old.scalars(select(Artifact.key))) - made
        for key in asked.intersection(old.scalars(select(Job.key))):
            for table in (Job, Artifact):
                (db if key in brought else old).execute(delete(table).where(table.key == key))
    with copy.engine.connect() as source:
        copy_rows(source, db.connection(), (table for table in METADATA.sorted_tables if table is not User.__table__))
    return [folder for folder in folders if folder.removeprefix("artifacts/") not in made]


def _hand_over(old: Session, user_id: uuid.UUID) -> None:
    before = owner_id(old)
    old.merge(User(id=user_id, name=""))
    old.flush()
    for table in METADATA.sorted_tables:
        for column in table.columns:
            if column.name == "user_id" or any(key.target_fullname == "user.id" for key in column.foreign_keys):
                old.execute(table.update().where(column == before).values({column: user_id}))
