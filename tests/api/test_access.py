import re
import uuid

from slidesage_backend.accounts.tables import User
from slidesage_backend.cohorts.service import create_cohort

OPEN = {
    *("get /health", "get /sign-in", "post /session", "post /session/password", "delete /session"),
    *("get /sso/start", "get /sso/callback", "post /invitation/preview", "post /invitation/acceptance"),
}


def test_every_route_but_the_ways_in_needs_sign_in(api):
    document = api.http.get("/api/openapi.json").json()
    routes = [(method, path) for path, methods in document["paths"].items() for method in methods]
    assert len(routes) > 40
    for method, path in routes:
        response = api.http.request(method, re.sub(r"\{\w+\}", str(uuid.uuid4()), path))
        assert (response.status_code != 401) == (f"{method} {path.removeprefix('/api/v1')}" in OPEN), (method, path)


def test_the_link_signs_in_by_cookie_and_a_ticket_does_so_once(api):
    ticket = api.http.app.state.gate.issue_ticket()
    signed_in = api.http.post("/api/v1/session", json={"token": ticket})
    assert {"httponly", "samesite=strict"} <= set(signed_in.headers["set-cookie"].lower().split("; "))
    assert api.http.get("/api/v1/cohorts").status_code == 200
    assert api.http.post("/api/v1/session", json={"token": ticket}).status_code == 401


def test_other_hosts_and_origins_are_refused(api):
    assert "SLIDESAGE_ALLOWED_HOSTS" in api.refusal("GET", "/cohorts", 400, headers={"Host": "rebound.example"})
    api.request("POST", "/cohorts", 403, {"Origin": "http://127.0.0.1:9999"}, json={"name": "a"})
    api.request("POST", "/cohorts", 201, {"Origin": "http://127.0.0.1:8642"}, json={"name": "a"})


def test_anothers_cohort_does_not_exist(api, site):
    with site.writing() as db:
        db.add(other := User(name="Other"))
        db.flush()
        cohort = create_cohort(db, other.id, "Private")
    assert api.get("/cohorts") == []
    for path in ("", "/slides", "/tables", "/outcome-sets", "/concepts", "/analyses"):
        api.request("GET", f"/cohorts/{cohort.id}{path}", 404)


def test_only_allowed_folders_can_be_read(api, inbox, tmp_path, site):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "secret.svs").touch()
    (inbox / "way-out").symlink_to(tmp_path / "private")
    (inbox / "link.svs").symlink_to(tmp_path / "private" / "secret.svs")
    cohort = api.new_cohort()
    for path in (
        tmp_path / "private",
        inbox / ".." / "private",
        inbox / "way-out",
        inbox / "link.svs",
        site.root,
        "inbox",
    ):
        api.request("GET", "/folders", 403, params={"path": str(path)})
        api.request("POST", f"/cohorts/{cohort}/slides", 403, json={"paths": [str(path)]})
    assert api.get("/folders", path=str(inbox)) == {"path": str(inbox), "parent": None, "folders": [], "files": []}
    assert "No slides" in api.refusal("POST", f"/cohorts/{cohort}/slides", 422, json={"paths": [str(inbox)]})


def test_an_encoders_folder_must_be_an_allowed_one(api, cohort_files, tmp_path):
    cohort, outcome_set = api.import_cohort(cohort_files)
    draft = {"outcome_set_id": outcome_set, "settings": {"encoder": str(tmp_path)}}
    assert "There is no encoder" in api.refusal("POST", f"/cohorts/{cohort}/analyses/preview", 422, json=draft)


def test_the_documentation_loads_nothing_from_elsewhere(api):
    page = api.http.get("/api/docs").text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) >= 2
    assert all(address.startswith("/") and api.http.get(address).is_success for address in addresses)


def test_no_page_may_run_inline_code_without_its_nonce(api):
    def policy(path):
        response = api.http.get(path)
        directives = (part.split() for part in response.headers["Content-Security-Policy"].split(";"))
        return response.text, {name: sources for name, *sources in directives}

    for path in ("/", "/cohorts/any", "/api/docs", "/api/v1/health", "/api/nowhere"):
        text, allowed = policy(path)
        for name in ("default-src", "object-src", "base-uri", "form-action", "frame-ancestors"):
            assert allowed[name] == ["'none'"]
        own = {"'self'", *(f"'nonce-{nonce}'" for nonce in re.findall(r'nonce="([^"]+)"', text))}
        assert {*allowed.get("script-src", []), *allowed.get("style-src", [])} <= own
    assert policy("/")[1] != policy("/")[1]


def test_a_long_body_is_refused_whatever_its_headers_say(api):
    for headers in ({"Content-Type": "application/json"}, {"Content-Type": "text/plain"}):
        assert api.http.post("/api/v1/session", content=iter([bytes(5_000_001)]), headers=headers).status_code == 413
    begun = api.begin_upload(api.new_cohort(), "large.svs", 6_000_000)
    api.send(begun.headers["Location"], 0, bytes(5_000_001))
