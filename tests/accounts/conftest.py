import pytest
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from slidesage_backend import app
from slidesage_backend.accounts import passwords
from tests.support.accounts import Department
from tests.support.sites import new_site


@pytest.fixture(autouse=True)
def _cheap_hashes(monkeypatch):
    """The browser's test uses the real cost."""
    monkeypatch.setattr(passwords, "_ARGON2", PasswordHash([Argon2Hasher(time_cost=1, memory_cost=64, parallelism=1)]))


@pytest.fixture(autouse=True)
def _few_routes(monkeypatch):
    """Building them all would take half a second a test."""
    monkeypatch.setattr(app, "_DOMAINS", (app.cohorts,))


@pytest.fixture
def department(tmp_path):
    return Department(new_site(tmp_path).root)


@pytest.fixture
def admin(department):
    return department.join("admin@example.org", admin=True)


@pytest.fixture
def member(department, admin):
    return department.join("member@example.org")
