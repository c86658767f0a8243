import uuid
from datetime import timedelta

import pytest

from slidesage_backend.artifacts.steps import PrepareEncoder
from slidesage_backend.database import now
from slidesage_backend.jobs import clock
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.sweeper import sweep
from slidesage_backend.jobs.tables import Job
from slidesage_cli.opening import open_site


@pytest.mark.parametrize("size", ["team"], indirect=True)
def test_a_lease_lasts_as_long_whatever_the_machines_clocks_say(size, tmp_path, monkeypatch):
    site = open_site(data_dir=tmp_path, **size)
    with site.writing() as db:
        job = jobs.request(db, PrepareEncoder(request=uuid.uuid4(), encoder="resnet18"))
    monkeypatch.setattr(clock, "now", lambda: now() - timedelta(hours=1))
    jobs.claim(site, job.id)
    monkeypatch.setattr(clock, "now", lambda: now() + timedelta(hours=1))
    sweep(site)
    with site.reading() as db:
        assert db.get(Job, job.id).state == "running"
