"""Either database, as it is at one moment, in an SQLite file."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Connection, DateTime, MetaData, Table, event, inspect
from sqlalchemy.exc import OperationalError

from slidesage.files import written_whole
from slidesage_backend.database import Database, Moment
from slidesage_backend.earliest.schema import is_early, upgrade_whole
from slidesage_backend.revisions import changing_schema, revision_of, upgrade
from slidesage_backend.site import Site

_LEFT_OUT = {"credential", "invitation", "sign_in_attempt", "receipt", "worker"}
"""They soon lapse, and restoring them would bring back a session or a token that has been revoked since."""
_ROWS_AT_ONCE = 200


def write_snapshot(database: Database, path: Path) -> None:
    """At the database's own revision. Only on SQLite do writers wait, for as long as the file takes to copy."""
    with written_whole(path) as temporary, opened(temporary) as snapshot, database.engine.connect() as source:
        revision_of(source)
        if source.dialect.name == "sqlite":
            _copy_pages(source, temporary)
        with changing_schema(snapshot) as target:
            if source.dialect.name != "sqlite":
                _copy_from_postgres(source, target)
            source.close()
            for name in _LEFT_OUT.intersection(inspect(target).get_table_names()):
                target.exec_driver_sql(f"DELETE FROM {name}")


def copy_rows(source: Connection, target: Connection, tables: Iterable[Table]) -> None:
    for table in tables:
        for rows in source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])


@contextmanager
def upgraded_copy(snapshot: Path, path: Path, site: Site) -> Iterator[Database]:
    """At this version's schema, to read and to change. It is gone afterwards."""
    shutil.copyfile(snapshot, path)
    try:
        with opened(path) as database:
            with changing_schema(database) as connection:
                upgrade_whole(connection, site)
            yield database
    finally:
        path.unlink()


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    database = Database(f"sqlite:///{path}")
    try:
        yield database
    finally:
        database.engine.dispose()
        Path(f"{path}-journal").unlink(missing_ok=True)


def _copy_pages(source: Connection, path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as target:
            source.connection.driver_connection.backup(target)  # type: ignore[union-attr]
    except sqlite3.Error as error:
        raise OperationalError(None, None, error) from error


def _copy_from_postgres(source: Connection, target: Connection) -> None:
    def generic(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        ours = {JSON: JSON(none_as_null=True), DateTime: Moment()}
        column["type"] = ours.get(type(found := column["type"].as_generic()), found)

    event.listen(metadata := MetaData(), "column_reflect", generic)
    if is_early(source):
        metadata.reflect(source)
        metadata.create_all(target)
    else:
        upgrade(target, revision_of(source) or "base")
        metadata.reflect(source, only=sorted(set(inspect(target).get_table_names()) - _LEFT_OUT - {"alembic_version"}))
    copy_rows(source, target, metadata.sorted_tables)
