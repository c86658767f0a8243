"""Alembic's entry point. SlideSage passes its own connection; the `alembic` command uses the settings' database."""

from alembic import context
from sqlalchemy import Connection

from slidesage_backend.revisions import changing_schema
from slidesage_backend.settings import Settings
from slidesage_backend.site import Site
from slidesage_backend.tables import METADATA


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=METADATA, render_as_batch=True, transactional_ddl=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with changing_schema(Site(Settings()).database) as own:
        run(own)
