import gzip

import pytest
from fastapi.testclient import TestClient

from slidesage_backend.assets import Assets

SCRIPT = b"console.log('a script');" * 100


@pytest.fixture
def http(tmp_path):
    for name in ("index-B_Yds-Io.js", "scheme.js"):
        (tmp_path / name).write_bytes(SCRIPT)
    (tmp_path / "index-B_Yds-Io.js.gz").write_bytes(gzip.compress(SCRIPT))
    return TestClient(Assets(directory=tmp_path))


def test_a_script_is_compressed_for_those_who_can_read_that(http):
    packed, plain = (http.get("/index-B_Yds-Io.js", headers={"Accept-Encoding": how}) for how in ("gzip, br", ""))
    assert packed.content == plain.content == SCRIPT
    assert int(packed.headers["Content-Length"]) < len(SCRIPT) == int(plain.headers["Content-Length"])
    assert packed.headers["Content-Type"].startswith("text/javascript")


def test_only_a_file_named_by_its_content_is_kept_for_good(http):
    assert "immutable" in http.get("/index-B_Yds-Io.js").headers["Cache-Control"]
    assert "Cache-Control" not in http.get("/scheme.js").headers
