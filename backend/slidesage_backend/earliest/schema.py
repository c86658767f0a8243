"""Completing the first revision's tables."""

from typing import Any

from sqlalchemy import Connection, MetaData, create_engine, inspect
from sqlalchemy.orm import Session

from slidesage.concepts.dictionary import USUAL_STAIN
from slidesage_backend.earliest.results import carry_over
from slidesage_backend.revisions import revision_of, upgrade
from slidesage_backend.site import Site

_RENAMED = {"survey_key": "check_key"}
_ADDED = {"segmenter": "colour", "stain": USUAL_STAIN, "sha256": "", "encoder_keys": [], "questions": {}}


def upgrade_whole(connection: Connection, site: Site) -> None:
    """To this version, from any earlier one."""
    if early := is_early(connection):
        _complete(connection)
    upgrade(connection)
    if early:
        with Session(connection) as db:
            carry_over(db, site)
            db.flush()


def is_early(connection: Connection) -> bool:
    if revision_of(connection) != "0001":
        return False
    with create_engine("sqlite://").begin() as whole:
        upgrade(whole, "0001")
        return _columns(whole) != _columns(connection)


def _columns(connection: Connection) -> set[tuple[str, str]]:
    found = inspect(connection).get_multi_columns()
    return {(table, column["name"]) for (_, table), columns in found.items() for column in columns}


def _complete(connection: Connection) -> None:
    """The tables are made anew, and filled with the rows that they had."""
    (before := MetaData()).reflect(connection)
    rows = {table.name: connection.execute(table.select()).mappings().all() for table in before.sorted_tables}
    before.drop_all(connection)
    upgrade(connection, "0001")
    (after := MetaData()).reflect(connection)
    for table in after.sorted_tables:
        for row in rows.get(table.name, []) if table.name != "alembic_version" else []:
            values: dict[str, Any] = _ADDED | {_RENAMED.get(name, name): value for name, value in row.items()}
            given = {name: values[name] for name in values.keys() & table.columns.keys() if values[name] is not None}
            connection.execute(table.insert().values(given))
