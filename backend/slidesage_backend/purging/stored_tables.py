"""A patient's rows in the files of a cohort's tables, of outcomes and of handcrafted features."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from sqlalchemy import update
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.features.importing.names import feature_name
from slidesage.figures.spreadsheets import as_written
from slidesage.morphometry.importing.layouts import read_layout
from slidesage.outcomes.barcodes import patient_id
from slidesage.outcomes.erasing import Erased, erase_rows
from slidesage.outcomes.suggestions import suggest_columns
from slidesage.outcomes.tables import Table
from slidesage.slides.formats import slide_name
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.errors import ConflictError
from slidesage_backend.morphometry.service import read_again
from slidesage_backend.morphometry.tables import HandcraftedTable
from slidesage_backend.outcomes.service import mapping_of, store_table, table_path
from slidesage_backend.outcomes.tables import OutcomeSet, OutcomeTable
from slidesage_backend.outlines.files import store_upload
from slidesage_backend.purging.belongings import Belongings
from slidesage_backend.purging.subject import Subject, is_distinctive
from slidesage_backend.site import Site

_MOST_COLUMNS_TRIED = 3

WHOLE = Erased(b"", 0)
"""For a file that is all the patient's, or whose rows cannot be told apart."""


@dataclass(frozen=True)
class StoredFile:
    table_id: uuid.UUID
    name: str
    path: str
    id_columns: frozenset[str] | None = None
    """Those that outcome sets take for the patient. None for handcrafted features."""


@dataclass
class Rewrites:
    """Reading tables is slow, so it is done before the write lock is taken, and remembered here."""

    site: Site
    done: dict[StoredFile, Erased | None] = field(default_factory=dict)

    def of(self, files: list[StoredFile], own: Belongings) -> dict[StoredFile, Erased]:
        for file in (file for file in files if file not in self.done):
            content = (self.site.root / file.path).read_bytes()
            self.done[file] = (_of_features if file.id_columns is None else _of_outcomes)(file, content, own)
        return {file: erased for file in files if (erased := self.done[file])}


def stored_files(db: Session, site: Site, cohort_id: uuid.UUID) -> list[StoredFile]:
    sets, files = all_within(db, cohort_id, OutcomeSet), []
    for table in all_within(db, cohort_id, OutcomeTable):
        columns = frozenset(mapping_of(one).patient for one in sets if one.table_id == table.id)
        files.append(StoredFile(table.id, table.name, site.stored_path(table_path(site, table)), columns))
    handcrafted = all_within(db, cohort_id, HandcraftedTable)
    return files + [StoredFile(table.id, *named) for table in handcrafted for named in table.paths.items()]


def replace_files(db: Session, site: Site, rewritten: dict[StoredFile, Erased]) -> None:
    """By new files, so that the old ones stand until the commit, and a stored file never changes."""
    changed: set[HandcraftedTable] = set()
    for file, erased in rewritten.items():
        if old := db.get(OutcomeTable, file.table_id):
            new = store_table(db, site, old.cohort_id, old.name, erased.content)
            new.created_at, new.bin_id = old.created_at, old.bin_id
            db.execute(update(OutcomeSet).filter_by(table_id=old.id).values(table_id=new.id))
            db.delete(old)
            continue
        changed.add(table := db.get_one(HandcraftedTable, file.table_id))
        if erased is WHOLE:
            table.paths = {name: path for name, path in table.paths.items() if name != file.name}
        else:
            table.paths = table.paths | {file.name: store_upload(site, table.cohort_id, erased.content).path}
    for table in changed:
        if table.paths:
            read_again(db, table)
        else:
            table.check_key = ""


def _of_outcomes(file: StoredFile, content: bytes, own: Belongings) -> Erased | None:
    subject = own.subject

    def is_theirs(cell: str) -> bool:
        return patient_id(cell).casefold() == subject.id.casefold() and patient_id(cell) not in subject.others

    def theirs(table: Table) -> set[int]:
        if mapped := [name for name in table.columns if name in (file.id_columns or ())]:
            return {number for name in mapped for number in _rows(table, name, is_theirs)}
        suggested = suggest_columns(table)
        column = suggested.patient or _fullest_of_ids(table, subject)
        rows = _rows(table, column, is_theirs) if column else set()
        if suggested.slide:
            slides = subject.owned(map(feature_name, table.values(suggested.slide)))
            rows |= _rows(table, suggested.slide, lambda cell: feature_name(cell) in slides)
        return rows

    try:
        return erase_rows(content, theirs, own.blank)
    except SlideSageError as error:
        raise ConflictError(
            f"The table '{file.name}' cannot be searched for the patient. {error} Delete it for good, and purge again."
        ) from error


def _of_features(file: StoredFile, content: bytes, own: Belongings) -> Erased | None:
    """Each column that names them is tried, and taken if it leaves just the other slides."""
    try:
        before = _slides_in(file.name, content)
    except SlideSageError:
        named = own.subject.owned(PurePosixPath(feature_name(file.name)).with_suffix("").parts)
        return WHOLE if named or own.blank(text := content.decode(errors="replace")) != text else None
    if not (theirs := own.subject.owned(before)):
        return None

    def is_theirs(cell: str) -> bool:
        return slide_name(as_written(cell)) in theirs

    for position in range(_MOST_COLUMNS_TRIED if theirs != before else 0):

        def rows(table: Table, position: int = position) -> set[int]:
            naming = [found for name in table.columns if (found := _rows(table, name, is_theirs))]
            return naming[position] if position < len(naming) else set()

        with suppress(SlideSageError):
            if (erased := erase_rows(content, rows, own.blank)) and _slides_in(
                file.name, erased.content
            ) == before - theirs:
                return erased
    return WHOLE


def _slides_in(name: str, content: bytes) -> set[str]:
    found = read_layout(name, content, None)
    return {slide for slide, _ in found} if isinstance(found, list) else set(found.slides)


def _rows(table: Table, column: str, chosen: Callable[[str], bool]) -> set[int]:
    return {number for (number, _), cell in zip(table.rows, table.values(column), strict=True) if chosen(cell)}


def _fullest_of_ids(table: Table, subject: Subject) -> str | None:
    """The column that holds the most of the cohort's ids, unless that could be by chance."""
    values, ids = (
        {name: set(map(patient_id, table.values(name))) for name in table.columns},
        {subject.id, *subject.others},
    )
    best = max(values, key=lambda name: len(values[name] & ids))
    return best if is_distinctive(subject.id) or 2 * len(values[best] & ids) > len(values[best]) else None
