import os
import sqlite3
import subprocess
import sys
import uuid

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from slidesage.errors import SlideSageError
from slidesage.files import content_hash
from slidesage_backend.accounts.tables import User
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.backups.restoring import restore_database
from slidesage_backend.cohorts.service import get_visible
from slidesage_backend.migrate import copies_before_upgrades, migrate
from slidesage_backend.outcomes.tables import OutcomeTable
from slidesage_backend.revisions import MIGRATIONS, changing_schema, upgrade
from slidesage_backend.site import Site
from slidesage_backend.slides.listing import slides_out
from slidesage_backend.slides.service import of_cohort, slides_of
from slidesage_backend.tables import METADATA
from slidesage_cli.opening import open_site, read_settings


def run_sql(site, *statements):
    with changing_schema(site.database) as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def inserts(rows):
    return [f"INSERT INTO {table} VALUES ({'), ('.join(values)})" for table, values in rows.items()]


def at_revision(revision, **settings):
    with changing_schema((site := Site(read_settings(**settings))).database) as connection:
        upgrade(connection, revision)
    return site


def test_the_migrations_give_the_tables_that_the_code_declares(size, tmp_path):
    with open_site(data_dir=tmp_path, **size).database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), METADATA) == []


@pytest.mark.parametrize("by_hand", [False, True])
def test_slides_of_the_first_schema_keep_their_files_scales_and_checks(size, tmp_path, monkeypatch, by_hand):
    cohort, checked, waiting = (uuid.uuid4() for _ in range(3))
    user, moment = uuid.uuid4().hex, "'2025-01-02 03:04:05.000000'"
    rows = {
        '"user"': [f"'{user}', {moment}, 'Owner'"],
        "cohort": [f"'{cohort.hex}', {moment}, '{user}', 'Old', 'H&E', 'colour', NULL"],
        "slide": [
            f"'{checked.hex}', {moment}, 'a', 0.4, NULL, 'colour', 'survey-a'",
            f"'{waiting.hex}', {moment}, 'b', NULL, NULL, 'colour', 'survey-b'",
        ],
        "slide_file": [f"'{slide.hex}', 0, '/scans/{slide}.svs', 7, 1" for slide in (checked, waiting)],
        "cohort_slide": [f"'{cohort.hex}', '{slide.hex}'" for slide in (checked, waiting)],
        "artifact": [f"""'survey-a', 'survey', '{{"status": "ok", "mpp": 0.4, "sha256": "abc"}}', 1, {moment}"""],
    }
    for name, value in (size | {"data_dir": tmp_path}).items():
        monkeypatch.setenv(f"SLIDESAGE_{name.upper()}", str(value))
    (config := Config()).set_main_option("script_location", str(MIGRATIONS))
    command.upgrade(config, "0001")
    run_sql(Site(read_settings()), *inserts(rows))
    if by_hand:
        command.upgrade(config, "head")

    with pytest.raises(SlideSageError, match="files are not in"):
        open_site()
    (tmp_path / "artifacts/survey-a").mkdir(parents=True)
    with open_site().reading() as db:
        assert [slide.sha256 for slide in slides_of(db, cohort)] == ["abc", None]
        listed = slides_out(db, of_cohort(cohort))
    assert [(one.status, one.mpp, one.scale_source, one.size_bytes) for one in listed] == [
        ("ok", 0.4, "Typed in", 7),
        ("checking", None, None, 7),
    ]
    assert [one.changed_at for one in listed] == [one.created_at for one in listed]


def test_data_from_before_the_first_migration_was_complete_opens(size, tmp_path):
    user, cohort, slide, table, outcomes, analysis = (uuid.uuid4() for _ in range(6))
    site, moment = at_revision("0001", data_dir=tmp_path, **size), "'2025-01-02 03:04:05.000000'"
    (stored := site.cohort(cohort) / "tables" / str(table)).parent.mkdir(parents=True)
    stored.write_text("id,months,died")
    later = {"cohort": ["stain", "segmenter"], "slide": ["segmenter"], "outcome_table": ["sha256"]}
    later["analysis"] = ["encoder_keys", "waits_for", "finished_at", "questions"]
    rows = {
        '"user"': [f"'{user.hex}', {moment}, 'Owner'"],
        "cohort": [f"'{cohort.hex}', {moment}, '{user.hex}', 'Old', NULL"],
        "slide": [f"'{slide.hex}', {moment}, 'a', 0.4, NULL, 'survey-a'"],
        "slide_file": [f"'{slide.hex}', 0, '/scans/a.svs', 7, 1"],
        "cohort_slide": [f"'{cohort.hex}', '{slide.hex}'"],
        "artifact": [f"""'survey-a', 'survey', '{{"status": "ok", "mpp": 0.4, "sha256": "abc"}}', 1, {moment}"""],
        "outcome_table": [f"'{table.hex}', {moment}, 't.csv', '{cohort.hex}'"],
        "outcome_set": [f"'{outcomes.hex}', {moment}, 'OS', '{table.hex}', '{{}}', '{cohort.hex}'"],
        "analysis": [
            f"""'{analysis.hex}', {moment}, 'A', '{outcomes.hex}', '{{"seed": 7}}', 'done', NULL, {moment}, """
            f"""'{{"of": "then"}}', '{{"of": "then"}}', '{cohort.hex}'"""
        ],
    }
    run_sql(
        site,
        *(f"DROP TABLE {name}" for name in ("fusion", "concept_try", "study_member", "study", "model")),
        *(f"ALTER TABLE {name} DROP COLUMN {column}" for name, columns in later.items() for column in columns),
        "ALTER TABLE slide RENAME COLUMN check_key TO survey_key",
        *inserts(rows),
    )

    with sqlite3.connect(migrate(site)) as copy:
        assert copy.execute("SELECT survey_key FROM slide").fetchall() == [("survey-a",)]
    with site.reading() as db:
        assert compare_metadata(MigrationContext.configure(db.connection()), METADATA) == []
        assert [(one.name, one.typed_mpp, one.survey.segmenter) for one in slides_of(db, cohort)] == [
            ("a", 0.4, "colour-1")
        ]
        again = get_visible(db, user, Analysis, analysis)
        assert (again.state, again.settings.seed, again.outcome_set_id) == ("running", 7, outcomes)
        assert db.get(OutcomeTable, table).sha256 == content_hash([stored])


def test_processes_that_start_together_upgrade_once_after_a_copy_that_can_be_restored(size, tmp_path):
    site, user = at_revision("0003", data_dir=tmp_path, **size), uuid.uuid4()
    run_sql(site, *inserts({'"user"': [f"'{user.hex}', '2025-01-02 03:04:05.000000', 'Ann'"]}))
    command = [sys.executable, "-m", "slidesage_cli", "migrate"]
    starting = {"env": os.environ | site.settings.as_environment(), "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **starting) for _ in range(2)]
    said = sorted(process.communicate()[0] for process in processes)
    (copy,) = copies_before_upgrades(site)
    assert said == [
        "The database is up to date.\n",
        f"The database was upgraded. A copy of it as it was is in {copy}.\n",
    ]

    run_sql(site, 'DELETE FROM "user"')
    restore_database(site, copy)
    with open_site(data_dir=tmp_path, **size).reading() as db:
        assert db.get(User, user).name == "Ann"


def test_data_of_a_newer_version_is_refused(size, tmp_path):
    site = open_site(data_dir=tmp_path, **size)
    with site.writing() as db:
        db.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SlideSageError, match="stored by a newer SlideSage"):
        migrate(site)


def test_a_data_folder_is_refused_by_another_database(size, tmp_path):
    open_site(data_dir=tmp_path)
    (tmp_path / "slidesage.sqlite").unlink()
    with pytest.raises(SlideSageError, match="belongs to another database"):
        open_site(data_dir=tmp_path, **size)
