"""An empty installation: of the team size where there are a Postgres and a Redis for tests, else a laptop's."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis
from sqlalchemy import make_url

from benchmarks.serving import open_laptop
from slidesage_backend.site import Site
from slidesage_cli.opening import open_site

_REDIS_DATABASE = 9


@contextmanager
def empty_site() -> Iterator[Site]:
    """Its data folder lies in a temporary folder of its own. It makes a database, and empties Redis's number 9."""
    postgres, broker = (os.environ.get(f"SLIDESAGE_TEST_{name}_URL") for name in ("POSTGRES", "REDIS"))
    with tempfile.TemporaryDirectory() as folder:
        if not (postgres and broker):
            yield open_laptop(Path(folder))
            return
        name, broker = f"benchmark_{secrets.token_hex(4)}", f"{broker}/{_REDIS_DATABASE}"
        redis.Redis.from_url(broker).flushdb()
        with psycopg.connect(postgres, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
            try:
                url = make_url(postgres).set(database=name).render_as_string(False)
                yield open_site(data_dir=Path(folder, "data"), database_url=url, broker_url=broker)
            finally:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
