import httpx2
import pytest

from slidesage_client import ApiError, Client, client


class Breaking(httpx2.BaseTransport):
    """Loses every other answer after the server has acted, and half of a lost chunk."""

    def __init__(self, http):
        self.http, self.requests = http, 0

    def handle_request(self, request):
        self.requests += 1
        lost, content = self.requests % 2, request.read()
        content = content[: len(content) // 2] if lost and request.method == "PATCH" else content
        headers = dict(request.headers) | {"content-length": str(len(content))}
        response = self.http.request(request.method, str(request.url), headers=headers, content=content)
        if lost:
            raise httpx2.ReadError("The connection broke.")
        return httpx2.Response(response.status_code, headers=response.headers, content=response.content)


def test_over_a_line_that_keeps_breaking_all_arrives_once(api, site, cohort_files, monkeypatch):
    monkeypatch.setattr(client, "_POLL_S", 0)
    slide = min((cohort_files / "slides").iterdir())
    monkeypatch.setattr(client, "CHUNK_BYTES", slide.stat().st_size // 2)
    with Client(str(api.http.base_url), api.token, transport=Breaking(api.http)) as sage:
        cohorts = [sage.create_cohort(name) for name in "ABC"]
        upload = sage.upload(cohorts[0], slide)
        assert [cohort["id"] for cohort in sage.each("/cohorts", limit=2)] == cohorts[::-1]
        with pytest.raises(ApiError, match="no such slide"):
            sage.get(f"/slides/{cohorts[0]}")

    assert [one["id"] for one in api.checked_slides(cohorts[0]).values()] == [upload]
    assert next(site.upload(upload).glob("*.tiff")).read_bytes() == slide.read_bytes()
