"""Making a database ready for use: this version's schema, and the right data folder."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.exc import DatabaseError

from slidesage.errors import SlideSageError
from slidesage.files import written_whole
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.backups.snapshots import write_snapshot
from slidesage_backend.earliest.schema import upgrade_whole
from slidesage_backend.revisions import changing_schema, known_revisions, revision_of
from slidesage_backend.site import Site

MARKER = ".slidesage-database"
"""In the data folder. It holds the id of its database's first user."""
_COPIES = "before-upgrades"


def migrate(site: Site) -> Path | None:
    """Gives the copy of the database that was taken first, where there was one to upgrade."""
    with database_errors():
        with site.database.engine.connect() as connection:
            if revision_of(connection) == known_revisions()[0]:
                return None
        with changing_schema(site.database) as connection:
            copy = None
            if (revision := revision_of(connection)) not in (None, known_revisions()[0]):
                write_snapshot(site.database, copy := site.root / _COPIES / f"schema-{revision}.sqlite")
            upgrade_whole(connection, site)
            return copy


def copies_before_upgrades(site: Site) -> list[Path]:
    """With any that a crash left half written."""
    return sorted((site.root / _COPIES).glob("*"))


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        reason = str(error.orig).splitlines()[0]
        raise SlideSageError(
            f"The database cannot be used ({reason}). Check SLIDESAGE_DATABASE_URL, and that the disk has room."
        ) from error


def pair_with_folder(site: Site) -> None:
    """A worker whose shared disk is not mounted would otherwise publish results where nobody else can read them."""
    marker = site.root / MARKER
    with site.writing() as db:
        require_pair(site, identity := owner_id(db))
        if not marker.exists() and not (site.root / "artifacts").exists() and db.scalar(select(Artifact.key).limit(1)):
            raise SlideSageError(
                f"The database's files are not in {site.root}. "
                "Give its data folder with --data-dir or SLIDESAGE_DATA_DIR, and check that its disk is mounted."
            )
    if not marker.exists():
        with written_whole(marker) as temporary:
            temporary.write_text(str(identity))


def require_pair(site: Site, identity: uuid.UUID | None) -> None:
    """Refuse a data folder that another database describes. Its files would be taken for leftovers, and deleted."""
    if (marker := site.root / MARKER).exists() and marker.read_text() != str(identity):
        raise SlideSageError(
            f"The data folder {site.root} belongs to another database. "
            "Check SLIDESAGE_DATABASE_URL, or choose another folder."
        )
