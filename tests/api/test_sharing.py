import csv
import io
from unittest.mock import Mock

import pytest
from sqlalchemy import event

from slidesage_backend.accounts.service import with_email
from slidesage_backend.database import now
from slidesage_backend.example import service as example
from slidesage_backend.jobs.tables import Job
from tests.support.regions import draw, square


@pytest.fixture
def shared(api, cohort_files):
    """A cohort of the owner's with one slide, and two people who have no part in it yet."""
    cohort = api.new_cohort("Colon")
    slide = api.upload(cohort, min((cohort_files / "slides").iterdir()), "Jane Doe.tiff")
    api.checked_slides(cohort)
    return f"/cohorts/{cohort}", slide, api.as_person("Ann"), api.as_person("Ben")


def share(api, cohort, person, role, status=200):
    """Of a cohort that is given by its path."""
    return api.share(cohort.removeprefix("/cohorts/"), person, role, status)


def test_a_role_is_given_changed_and_taken_away(api, shared):
    cohort, slide, ann, ben = shared
    assert ann.get("/cohorts") == []
    share(api, cohort, ann, "viewer")
    assert [(one["name"], one["role"], one["members"]) for one in ann.get("/cohorts")] == [("Colon", "viewer", 2)]
    assert "your role is viewer" in ann.refusal("PUT", f"/slides/{slide}/scale", 403, json={"mpp": 0.3})

    share(api, cohort, ann, "editor")
    draw(ann, slide, square(0, 0, 50))
    assert len(api.get(f"/slides/{slide}/regions")) == 1
    share(ann, cohort, ben, "viewer", 403)

    assert "Cookie" in ann.request("GET", f"/slides/{slide}/tiles/0/0/0").headers["Vary"]
    assert ann.request("DELETE", "/session").headers["Clear-Site-Data"] == '"cache"'
    api.request("DELETE", f"{cohort}/members/{ann.me['id']}")
    ann.request("GET", f"/slides/{slide}/tiles/0/0/0", 404)


def test_a_cohort_never_loses_its_last_owner(api, site, shared):
    cohort, _, ann, ben = shared
    assert "needs an owner" in api.refusal("POST", f"{cohort}/leave", 409)
    share(api, cohort, api, "editor", 409)
    share(api, cohort, ann, "owner")
    api.request("POST", f"{cohort}/leave")
    assert api.get("/cohorts") == []

    share(ann, cohort, ben, "viewer")
    hand_over = {"leaver": ann.me["id"], "successor": ben.me["id"]}
    assert "can still sign in" in api.refusal("POST", "/hand-overs", 409, json=hand_over)
    with site.writing() as db:
        with_email(db, "ann@example.org").disabled_at = now()
    ben.request("POST", f"{cohort}/leave")
    assert "API token" in api.as_person("Operator", admin=True).refusal("POST", "/hand-overs", 403, json=hand_over)
    assert api.post("/hand-overs", **hand_over) == {"cohorts": 1}
    assert ben.get(cohort)["role"] == "owner"


def test_an_example_that_was_given_away_stays_in_its_new_owners_bin(api, monkeypatch):
    monkeypatch.setattr(example, "require_weights", lambda *_: None)
    given = api.post("/example")["id"]
    api.share(given, ann := api.as_person("Ann"), "owner")
    api.request("POST", f"/cohorts/{given}/leave")
    ann.request("DELETE", f"/cohorts/{given}")
    assert given != api.post("/example")["id"] == api.post("/example")["id"]
    assert ann.get("/cohorts") == []


def test_a_study_keeps_nothing_of_a_cohort_that_is_no_longer_shared(api, cohort_files, quick):
    cohort, outcomes = api.import_cohort(cohort_files)
    analysis = api.post(f"/cohorts/{cohort}/analyses", name="First", outcome_set_id=outcomes, settings=quick)["id"]
    api.share(cohort, ann := api.as_person("Ann"), "viewer")
    study = f"/studies/{ann.post('/studies', name='Mine', analyses=[analysis])['id']}"
    ann.request("POST", f"{study}/start", 403)
    design = {"outcome_sets": [outcomes], "encoders": [quick["encoder"]]}
    ann.request("POST", "/studies", 403, json={"name": "More", "design": design})
    assert "First" in ann.request("GET", study).text

    api.request("DELETE", f"/cohorts/{cohort}/members/{ann.me['id']}")
    assert "First" not in ann.request("GET", study).text
    assert ann.get(f"{study}/results")["downloads"] == []


def test_nothing_tells_that_someone_else_has_the_same_slides(api, site, cohort_files, quick):
    def to_embed(person, cohort, outcomes):
        person.checked_slides(cohort)
        assert person.get(f"/cohorts/{cohort}/slides/flags") == []
        preview = person.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=outcomes, settings=quick)
        return preview["estimate"]["slides_to_embed"]

    api.results(api.start_analysis(*api.import_cohort(cohort_files), **quick))
    ann, (cohort, outcomes) = api.as_person("Ann"), api.import_cohort(cohort_files)
    assert (to_embed(api, cohort, outcomes), to_embed(ann, *ann.import_cohort(cohort_files))) == (0, 40)

    api.share(cohort, ann, "editor")
    assert to_embed(ann, cohort, outcomes) == 40
    ann.request("DELETE", f"/cohorts/{cohort}/slides/{ann.checked_slides(cohort)['SIM-001']['id']}")
    ann.upload(cohort, cohort_files / "slides/SIM-001.tiff")
    ann.results(analysis := ann.start_analysis(cohort, outcomes, **quick))
    assert to_embed(ann, cohort, outcomes) == 0
    ann.request("DELETE", f"/analyses/{analysis}")
    api.request("DELETE", "/bin")
    with site.reading() as db:
        assert db.query(Job).filter_by(kind="features").count() == 41


def test_the_log_tells_who_viewed_changed_exported_and_deleted_what(api, site, shared):
    cohort, slide, ann, ben = shared
    share(api, cohort, ann, "editor")
    for level in range(3):
        ann.request("GET", f"/slides/{slide}/tiles/{level}/0/0")
    ben.request("GET", f"/slides/{slide}", 404)
    ann.request("PUT", f"{cohort}/slides/scale", 422, json={"slide_ids": [slide], "mpp": -1})
    ann.request("PUT", f"{cohort}/slides/scale", json={"slide_ids": [slide], "mpp": 0.3})
    api.checked_slides(cohort.rpartition("/")[2])
    ann.request("GET", f"/slides/{slide}/regions/geojson")
    concept = ann.post(f"{cohort}/concepts", name="=necrosis")["id"]
    ann.request("DELETE", f"/concepts/{concept}")

    log = api.get(f"{cohort}/audit-log", user_id=ann.me["id"])
    assert [(entry["action"], entry["name"], entry["slides"]) for entry in reversed(log)] == [
        ("viewed", None, ["Jane Doe"]),
        ("changed", "Colon", ["Jane Doe"]),
        ("exported", None, ["Jane Doe"]),
        ("changed", "=necrosis", []),
        ("deleted", "=necrosis", []),
    ]
    assert [e["slides"] for e in api.get(f"{cohort}/audit-log") if e["what"] == "begin upload"] == [["Jane Doe"]]
    assert {entry["address"] for entry in api.get(f"{cohort}/audit-log")} == {"testclient"}
    assert api.get(f"{cohort}/audit-log", user_id=ben.me["id"]) == []
    assert api.get(f"{cohort}/audit-log", action="deleted", before=log[0]["created_at"]) == []
    rows = list(csv.DictReader(io.StringIO(api.request("GET", f"{cohort}/audit-log.csv?action=deleted").text)))
    assert [(row["person"], row["name"]) for row in rows] == [("Ann", "'=necrosis")]

    api.request("GET", "/audit-log", 422, params={"since": "0001-01-01T00:00:00+01:00"})

    share(api, cohort, ben, "viewer")
    ben.request("GET", f"/slides/{slide}/thumbnail")
    event.listen(site.database.engine, "before_cursor_execute", statements := Mock())
    ben.request("GET", f"/slides/{slide}/mask")
    assert sum("cohort_slide" in call.args[2] for call in statements.call_args_list) == 1
    assert [entry["what"] for entry in api.get(f"{cohort}/audit-log", user_id=ben.me["id"])] == ["cohort"]

    everything = api.as_person("Operator", admin=True).request("GET", "/audit-log").text
    assert slide in everything
    assert "Jane Doe" not in everything
