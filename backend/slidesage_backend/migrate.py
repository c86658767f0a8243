"""Making a database ready for use: this version's schema, and the right data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError

from slidesage.errors import SlideSageError
from slidesage.files import written_whole
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.database import Database
from slidesage_backend.site import Site

_PACKAGED = Path(__file__).with_name("migrations")
MIGRATIONS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "alembic"


def migrate(database: Database) -> None:
    """In one transaction, so several processes may try at once and a failure changes nothing."""
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with changing_schema(database) as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError as error:
        raise SlideSageError("This data was stored by a newer SlideSage. Upgrade this one to open it.") from error
    except DatabaseError as error:
        reason = str(error.orig).splitlines()[0]
        raise SlideSageError(f"The database cannot be opened ({reason}). Check SLIDESAGE_DATABASE_URL.") from error


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    with database.engine.execution_options(writes=True).connect() as connection:
        sqlite = connection.dialect.name == "sqlite"
        if sqlite:
            # SQLite alters a table by copying and dropping it, and the drop would cascade.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
        with connection.begin():
            yield connection
            if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise SlideSageError("The upgrade would break links in the database, so nothing was changed.")


def pair_with_folder(site: Site) -> None:
    """Refuse a data folder that another database describes. Its files would be taken for leftovers, and deleted."""
    marker = site.root / ".slidesage-database"
    with site.writing() as db:
        identity = str(owner_id(db))
        if marker.exists() and marker.read_text() != identity:
            raise SlideSageError(
                f"The data folder {site.root} belongs to another database. "
                "Check SLIDESAGE_DATABASE_URL, or choose another folder."
            )
    if not marker.exists():
        with written_whole(marker) as temporary:
            temporary.write_text(identity)
