"""What finished jobs said about what they made."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import Json, in_runs


def summaries(db: Session, keys: Iterable[str]) -> dict[str, Json]:
    """By key, for those that exist."""
    found = dict[str, Json]()
    for some in in_runs(keys):
        found |= dict(db.execute(select(Artifact.key, Artifact.summary).where(Artifact.key.in_(some))).all())
    return found
