"""What the compose file promises. The fault test runs its commands."""

import pytest

from tests.system.services import composed

GIVEN = {"POSTGRES_PASSWORD": "a", "REDIS_PASSWORD": "b", "SLIDES": "/lab"}


@pytest.mark.parametrize("missing", GIVEN)
def test_nothing_starts_with_a_default_password_or_folder(tmp_path, missing):
    with pytest.raises(ValueError, match=f"set {missing} in .env"):
        composed(tmp_path, **GIVEN | {missing: ""})


def test_only_the_api_is_published_nothing_is_root_and_slides_are_read_only(tmp_path):
    services = composed(tmp_path, **GIVEN)
    assert [name for name, one in services.items() if "ports" in one] == ["api"]
    assert "127.0.0.1" in str(services["api"]["ports"])
    assert {one["user"] for one in services.values()} == {"1000:1000", "postgres", "redis"}
    assert [name for name, one in services.items() if "healthcheck" not in one] == ["migrate"]
    mounts = [mount for one in services.values() for mount in one.get("volumes", []) if "/lab" in str(mount)]
    assert [mount == "/lab:/slides:ro" or mount["read_only"] for mount in mounts] == [True] * 4
