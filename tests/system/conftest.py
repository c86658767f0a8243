import os

import pytest
import redis

from tests.support.databases import empty_postgres


@pytest.fixture(params=["laptop", "team"])
def size(request, worker_id):
    """The settings of each size: none, or an empty Postgres database and an empty Redis."""
    if request.param == "laptop":
        yield {}
        return
    if not (broker := os.environ.get("SLIDESAGE_TEST_REDIS_URL")):
        pytest.skip("SLIDESAGE_TEST_REDIS_URL does not name a server to test on")
    broker = f"{broker}/{worker_id.removeprefix('gw').replace('master', '0')}"
    redis.Redis.from_url(broker).flushdb()
    with empty_postgres() as database:
        yield {"database_url": database, "broker_url": broker}
