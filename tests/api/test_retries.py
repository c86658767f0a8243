from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sqlalchemy import update

from slidesage_backend.database import now
from slidesage_backend.retries.tables import Receipt


def create(api, status=None, key="first", name="Colon"):
    return api.request("POST", "/cohorts", status, {"Idempotency-Key": key}, json={"name": name})


def test_a_retry_gets_the_first_answer_and_creates_nothing(api):
    first, again = create(api, 201), create(api, 201)
    assert (again.json(), again.headers["Idempotent-Replayed"]) == (first.json(), "true")
    assert "another request" in create(api, 422, name="Lung").json()["detail"]
    assert create(api.as_person("Ann"), 201).json()["id"] != first.json()["id"]
    assert len(api.get("/cohorts")) == 1

    headers = {"Idempotency-Key": "upload", "Upload-Length": "9", "Upload-Metadata": "filename YS5zdnM="}
    uploads = [api.request("POST", f"/cohorts/{first.json()['id']}/uploads", 201, headers) for _ in range(2)]
    assert uploads[0].headers["Location"] == uploads[1].headers["Location"]


def test_a_refused_request_leaves_its_key_free(api):
    create(api, 422, name="")
    create(api, 201)


def test_retries_at_the_same_moment_create_one(api):
    def send(_):
        headers = {"Idempotency-Key": "same", "Authorization": f"Bearer {api.token}"}
        return api.http.post("/api/v1/cohorts", json={"name": "Colon"}, headers=headers).status_code

    with ThreadPoolExecutor(8) as threads:
        assert {201} <= set(threads.map(send, range(8))) <= {201, 409}
    assert len(api.get("/cohorts")) == 1


def test_a_server_that_died_before_it_answered_creates_nothing_twice(api, site):
    create(api, 201)
    with site.writing() as db:
        db.execute(update(Receipt).values(answer=None))
    assert create(api, 409).headers["Retry-After"]
    with site.writing() as db:
        db.execute(update(Receipt).values(created_at=now() - timedelta(minutes=5)))
    assert "took effect" in create(api, 409).json()["detail"]
    assert len(api.get("/cohorts")) == 1


def test_every_error_has_one_shape(api):
    for method, path, status in (("GET", "/nothing", 404), ("PUT", "/cohorts", 405), ("POST", "/cohorts", 422)):
        assert isinstance(api.refusal(method, path, status), str)


def test_a_purge_leaves_no_answer_that_names_the_patient(api, site):
    api.add_outcomes(cohort := api.new_cohort(), b"patient,months,died\nJane-Doe,3,1\nP2,4,0\nP3,5,1\n")
    done = api.request("POST", f"/cohorts/{cohort}/purges", 200, {"Idempotency-Key": "k"}, json={"patient": "Jane-Doe"})
    assert done.json()["found"]
    assert b"Jane-Doe" not in (site.root / "slidesage.sqlite").read_bytes()
