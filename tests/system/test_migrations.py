import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from slidesage.errors import SlideSageError
from slidesage_backend.migrate import migrate
from slidesage_backend.tables import METADATA
from slidesage_cli.opening import open_site


def test_the_migrations_give_the_tables_that_the_code_declares(size, tmp_path):
    with open_site(data_dir=tmp_path, **size).database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), METADATA) == []


def test_data_of_a_newer_version_is_refused(size, tmp_path):
    site = open_site(data_dir=tmp_path, **size)
    with site.writing() as db:
        db.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SlideSageError, match="stored by a newer SlideSage"):
        migrate(site.database)


def test_a_data_folder_is_refused_by_another_database(size, tmp_path):
    open_site(data_dir=tmp_path)
    (tmp_path / "slidesage.sqlite").unlink()
    with pytest.raises(SlideSageError, match="belongs to another database"):
        open_site(data_dir=tmp_path, **size)
