import os
import uuid

import psycopg
import pytest
import redis
from sqlalchemy import make_url


@pytest.fixture(params=["laptop", "team"])
def size(request, worker_id):
    """The settings of each size: none, or an empty Postgres database and an empty Redis."""
    if request.param == "laptop":
        yield {}
        return
    postgres, broker = (os.environ.get(f"SLIDESAGE_TEST_{name}_URL") for name in ("POSTGRES", "REDIS"))
    if not postgres or not broker:
        pytest.skip("SLIDESAGE_TEST_POSTGRES_URL and SLIDESAGE_TEST_REDIS_URL do not name servers to test on")
    name = f"test_{uuid.uuid4().hex}"
    broker = f"{broker}/{worker_id.removeprefix('gw').replace('master', '0')}"
    redis.Redis.from_url(broker).flushdb()
    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield {"database_url": make_url(postgres).set(database=name).render_as_string(False), "broker_url": broker}
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
