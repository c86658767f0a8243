import uuid
from collections.abc import Sequence
from dataclasses import asdict, replace

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage.concepts.named import SHIPPED, Dictionary
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.database import seeing_bin
from slidesage_backend.dictionaries.tables import SavedDictionary
from slidesage_backend.errors import ConflictError


def dictionaries_of(db: Session, user_id: uuid.UUID) -> dict[str, Dictionary]:
    """By id: those that ship, and then the user's own, the latest version of each first."""
    own = select(SavedDictionary).filter_by(owner_id=user_id, deleted=False)
    saved = db.scalars(own.order_by(SavedDictionary.name, SavedDictionary.version.desc()))
    return SHIPPED | {str(row.id): row.contents for row in saved}


def dictionary_with(
    db: Session, user_id: uuid.UUID, terms: Sequence[str], templates: Sequence[str]
) -> Dictionary | None:
    known = dictionaries_of(db, user_id).values() if terms else ()
    return next((one for one in known if (set(one.terms), set(one.templates)) == (set(terms), set(templates))), None)


def uncurated_source(db: Session, user_id: uuid.UUID, terms: Sequence[str]) -> str | None:
    """The name of the dictionary that most of the terms come from, where no pathologist has curated it."""

    def likeness(one: Dictionary) -> tuple[int, bool]:
        return len(set(one.terms) & set(terms)), one.curated_by_pathologist

    nearest = max(dictionaries_of(db, user_id).values(), key=likeness)
    return nearest.name if likeness(nearest)[0] > len(terms) / 2 and not nearest.curated_by_pathologist else None


def save(db: Session, user_id: uuid.UUID, dictionary: Dictionary) -> tuple[str, Dictionary]:
    """As the next version of its name, or its own where that is later. One that is here already is not saved twice."""
    for key, shipped in SHIPPED.items():
        if shipped.name == dictionary.name:
            if shipped != dictionary:
                raise ConflictError(f"'{shipped.name}' ships with SlideSage, and does not change. Choose another name.")
            return key, shipped
    with seeing_bin(db):
        versions = db.scalars(select(SavedDictionary).filter_by(owner_id=user_id, name=dictionary.name)).all()
    for row in versions:
        if replace(dictionary, version=row.version) == row.contents:
            db.execute(delete(BinEntry).filter_by(id=row.bin_id))
            row.deleted, row.bin_id = False, None
            return str(row.id), row.contents
    version = max([dictionary.version, *(row.version + 1 for row in versions)])
    db.add(row := SavedDictionary(owner_id=user_id, **asdict(dictionary) | {"version": version}))
    db.flush()
    return str(row.id), row.contents
