import uuid
from collections.abc import Sequence
from dataclasses import asdict, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.concepts.named import SHIPPED, Dictionary
from slidesage_backend.dictionaries.tables import SavedDictionary
from slidesage_backend.errors import ConflictError


def dictionaries_of(db: Session, user_id: uuid.UUID) -> dict[str, Dictionary]:
    """By id: those that ship, and then the user's own, the latest version of each first."""
    own = select(SavedDictionary).filter_by(owner_id=user_id)
    saved = db.scalars(own.order_by(SavedDictionary.name, SavedDictionary.version.desc()))
    return SHIPPED | {str(row.id): row.contents for row in saved}


def dictionary_with(
    db: Session, user_id: uuid.UUID, terms: Sequence[str], templates: Sequence[str]
) -> Dictionary | None:
    known = dictionaries_of(db, user_id).values() if terms else ()
    return next((one for one in known if (set(one.terms), set(one.templates)) == (set(terms), set(templates))), None)


def save(db: Session, user_id: uuid.UUID, dictionary: Dictionary) -> tuple[str, Dictionary]:
    """As the next version of its name, or its own where that is later. One that is here already is not saved twice."""
    versions = {key: one for key, one in dictionaries_of(db, user_id).items() if one.name == dictionary.name}
    for key, one in versions.items():
        if replace(dictionary, version=one.version) == one:
            return key, one
    if versions.keys() & SHIPPED:
        raise ConflictError(f"'{dictionary.name}' ships with SlideSage, and does not change. Choose another name.")
    version = max([dictionary.version, *(one.version + 1 for one in versions.values())])
    db.add(row := SavedDictionary(owner_id=user_id, **asdict(dictionary) | {"version": version}))
    db.flush()
    return str(row.id), row.contents
