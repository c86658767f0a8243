import os
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import make_url

POSTGRES = os.environ.get("SLIDESAGE_TEST_POSTGRES_URL")


@contextmanager
def empty_postgres():
    """The address of a new database."""
    if not POSTGRES:
        pytest.skip("SLIDESAGE_TEST_POSTGRES_URL does not name a server to test on")
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(POSTGRES).set(database=name).render_as_string(False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
