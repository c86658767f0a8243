import uuid

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from slidesage.errors import SlideSageError
from slidesage_backend.migrate import migrate
from slidesage_backend.revisions import MIGRATIONS
from slidesage_backend.site import Site
from slidesage_backend.slides.listing import slides_out
from slidesage_backend.slides.service import of_cohort, slides_of
from slidesage_backend.tables import METADATA
from slidesage_cli.opening import open_site, read_settings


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
    with Site(read_settings()).writing() as db:
        for table, values in rows.items():
            db.connection().exec_driver_sql(f"INSERT INTO {table} VALUES ({'), ('.join(values)})")
    if by_hand:
        command.upgrade(config, "head")

    with open_site().reading() as db:
        assert [slide.sha256 for slide in slides_of(db, cohort)] == ["abc", None]
        listed = slides_out(db, of_cohort(cohort))
    assert [(one.status, one.mpp, one.scale_source, one.size_bytes) for one in listed] == [
        ("ok", 0.4, "Typed in", 7),
        ("checking", None, None, 7),
    ]
    assert [one.changed_at for one in listed] == [one.created_at for one in listed]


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
