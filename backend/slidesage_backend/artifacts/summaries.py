"""What finished jobs said about what they made."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import Json

_KEYS_PER_QUERY = 10_000


def summaries(db: Session, keys: Iterable[str]) -> dict[str, Json]:
    """By key, for those that exist."""
    wanted, found = list(keys), dict[str, Json]()
    for start in range(0, len(wanted), _KEYS_PER_QUERY):
        some = Artifact.key.in_(wanted[start : start + _KEYS_PER_QUERY])
        found |= dict(db.execute(select(Artifact.key, Artifact.summary).where(some)).all())
    return found
