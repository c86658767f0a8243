"""Each route of the OpenAPI document, called by each kind of person, on things that exist."""

import os
import subprocess
import sys
import uuid
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.databases import POSTGRES, empty_postgres
from tests.support.furnished import SECRET, furnish, value_of
from tests.support.in_process import serving
from tests.support.morphometry import import_table

EXAMPLES = int(os.environ.get("SLIDESAGE_TEST_EXAMPLES", 0))
"""Of each route, for a thorough run of schemathesis."""

STATUSES = {
    # As nobody, an outsider, an administrator who is one too, a viewer and an editor. None is not tried.
    "open": (None, None, None, None, None),
    "anyone": (401, None, None, None, None),
    "administrator": (401, 403, None, 403, 403),
    "maker": (401, 404, 404, 404, 404),
    "owner": (401, 404, 404, 403, 403),
    "editor": (401, 404, 404, 403, None),
    "viewer": (401, 404, 404, 200, None),
}


def read_rules():
    rules = {}
    for line in Path(__file__).with_name("rules.txt").read_text().splitlines():
        if line.startswith("["):
            rule = line.strip("[]")
        elif line and not line.startswith("#"):
            *methods, path = line.split()
            rules |= {(method, path): rule for method in methods}
    return rules


@pytest.fixture(scope="module")
def world(biopsies, tiny_encoder, tmp_path_factory):
    """On Postgres where there is one, since it refuses values that SQLite takes."""
    inbox = tmp_path_factory.mktemp("inbox")
    with (
        empty_postgres() if POSTGRES else nullcontext() as database,
        serving(tmp_path_factory.mktemp("furnished"), inbox, database_url=database) as server,
    ):
        maker = server.api.as_person("Maker")
        values = furnish(maker, inbox, biopsies, tiny_encoder)
        paths = maker.http.get("/api/openapi.json").json()["paths"]
        routes = {(m.upper(), p.removeprefix("/api/v1")): route for p in paths for m, route in paths[p].items()}
        yield SimpleNamespace(url=server.url, maker=maker, values=values, routes=routes)


def call(world, api, method, path):
    """With all that the route needs, so that only its rule can stand in the way."""
    values, given = world.values, {"path": {}, "query": {}, "header": {}}
    for parameter in world.routes[method, path].get("parameters", []):
        if parameter.get("required"):
            value = value_of(values, path, parameter["name"])
            given[parameter["in"]][parameter["name"]] = str(uuid.uuid4() if value is None else value)
    bodies = {
        "gallery": {"concept": "scarring", "patients": [0]},
        "nearest": {"examples": [{name: values[name] for name in ("slide_id", "x_px", "y_px")}]},
        "limit": {"concept": {"name": "scarring", "value": 0.5}},
    }
    return world.maker.http.request(
        method,
        "/api/v1" + path.format(**given["path"]),
        params=given["query"],
        headers=given["header"] | ({"Authorization": f"Bearer {api.token}"} if api else {}),
        json=bodies.get(path.rpartition("/")[2], {}) if "requestBody" in world.routes[method, path] else None,
    )


def test_each_route_keeps_to_its_rule(world):
    rules, maker = read_rules(), world.maker
    assert rules.keys() == world.routes.keys(), "give each route its rule in rules.txt"
    outsider, administrator = maker.as_person("Outsider"), maker.as_person("Operator", admin=True)
    viewer, editor = maker.as_person("Viewer"), maker.as_person("Editor")
    for person, role in ((viewer, "viewer"), (editor, "editor")):
        maker.share(world.values["cohort_id"], person, role)
    people = {"nobody": None, "outsider": outsider, "administrator": administrator, "viewer": viewer, "editor": editor}

    wrong = []
    for (method, path), rule in rules.items():
        for (who, api), status in zip(people.items(), STATUSES[rule], strict=True):
            if status is None and not (method == "GET" and rule in ("anyone", "administrator")):
                continue
            response = call(world, api, method, path)
            if (200 if response.is_success else response.status_code) != (status or 200):
                wrong.append(f"{method} {path} as {who}: {response.status_code} {response.text[:200]}")
            private = (SECRET, "BX-001", world.values["slide_id"]) if who in ("nobody", "outsider") else ("BX-001",)
            if who not in ("viewer", "editor") and "folders" not in path and any(p in response.text for p in private):
                wrong.append(f"{method} {path} tells {who} too much")
    assert not wrong, "\n".join(wrong)


def test_each_list_comes_in_pages(world):
    def gives_a_list(route):
        return route["responses"].get("200", {}).get("content", {}).get("application/json", {}).get("schema", {})

    lists = [p for (m, p), route in world.routes.items() if m == "GET" and gives_a_list(route).get("type") == "array"]
    unpaged = {p for p in lists if "limit" not in {one["name"] for one in world.routes["GET", p].get("parameters", [])}}
    # These are values, and no resources.
    assert unpaged == {
        "/definitions",
        "/cohorts/{cohort_id}/slides/flags",
        "/slides/{slide_id}/outlines/{key}/superseded",
    }

    whole = world.maker.get(following := f"/cohorts/{world.values['cohort_id']}/slides")
    following, pages = f"{following}?limit=10", []
    while following:
        response = world.maker.request("GET", following)
        assert response.headers["X-Total-Count"] == "24"
        pages.append(response.json())
        following = response.links.get("next", {}).get("url")
    assert pages == [whole[:10], whole[10:20], whole[20:]]


def test_anothers_ids_are_of_no_use_in_ones_own_cohort(world, tiny_encoder):
    theirs, api = world.values, world.maker.as_person("Outsider")
    cohort = f"/cohorts/{api.new_cohort()}"
    outcomes = api.add_outcomes(cohort.rpartition("/")[2], b"patient,months,died\nBX-001,3,1\nBX-002,4,0\n")
    own = {"table": import_table(api, cohort.rpartition("/")[2], b"slide,area\nBX-001,3\nBX-002,4\n")["id"]}
    slides, encoder = {"slide_ids": [theirs["slide_id"]]}, {"encoder": str(tiny_encoder)}
    table = {"table_id": theirs["/tables/table_id"], "mapping": {"patient": "patient", "label": "eskd"}}
    attempts = [
        *(("POST", f"{cohort}/slides/{what}", slides) for what in ("remove", "check")),
        ("PUT", f"{cohort}/slides/scale", slides | {"mpp": 0.5}),
        ("DELETE", f"{cohort}/slides/{theirs['slide_id']}", None),
        ("GET", f"{cohort}/slides/{theirs['slide_id']}/outlines", None),
        ("POST", f"{cohort}/outcome-sets/preview", table),
        ("POST", f"{cohort}/outcome-sets", table | {"name": "Theirs"}),
        ("POST", f"{cohort}/analyses/preview", {"outcome_set_id": theirs["outcome_set_id"], "settings": encoder}),
        *(
            ("POST", f"{cohort}/analyses/preview", {"outcome_set_id": outcomes, "settings": encoder | setting})
            for setting in (
                {"features": theirs["feature_set_id"]},
                {"model": theirs["model_id"]},
                {"example_concepts": [theirs["concept_id"]]},
            )
        ),
        *(
            ("POST", f"{cohort}/fusions", {"name": "Theirs"} | draft)
            for draft in (
                {"outcome_set_id": theirs["outcome_set_id"], "settings": own},
                {"settings": {"table": theirs["/handcrafted-tables/table_id"]}},
                {"settings": own | {"embeddings": [{"features": theirs["feature_set_id"]}]}},
            )
        ),
        ("PUT", f"{cohort}/measurement", {"segmenter": theirs["segmenter_id"]}),
        ("POST", "/studies", {"name": "Theirs", "analyses": [theirs["analysis_id"]]}),
        (
            "POST",
            "/studies",
            {"name": "A", "design": {"outcome_sets": [theirs["outcome_set_id"]], "encoders": ["keep"]}},
        ),
    ]
    for method, path, body in attempts:
        assert "There is no such" in api.refusal(method, path, 404, json=body), (path, body)


def real_values(world):
    """Schemathesis's settings that lead it past the 404s."""
    values, lines = world.values, []
    in_bodies = {
        "body.slide_id": values["slide_id"],
        "body.slide_ids[*]": values["slide_id"],
        "body.examples[*].slide_id": values["slide_id"],
        "body.outcome_set_id": values["outcome_set_id"],
        "body.table_id": values["/tables/table_id"],
        "body.analyses[*]": values["analysis_id"],
        "body.settings.encoder": values["encoder"],
    }
    for (_, path), route in world.routes.items():
        names = (one["name"] for one in route.get("parameters", []))
        ids = [name for name in names if name.endswith(("_id", "key", "objects")) and name != "token_id"]
        known = {name: value for name in ids if (value := value_of(values, path, name))} | in_bodies
        lines += ["[[operations]]", f'include-operation-id = "{route["operationId"]}"']
        lines += ["parameters = {" + ", ".join(f'"{name}" = "{value}"' for name, value in known.items()) + "}"]
    return "\n".join(lines)


def test_schemathesis_finds_no_fault(world, hub, tmp_path):
    """Last, since it changes and deletes whatever it can. The model hub is a mock."""
    world.maker.as_person("Maker", admin=True)
    (tmp_path / "schemathesis.toml").write_text(real_values(world))
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{world.url}/api/openapi.json", "--no-shrink"]
    command += ["--header", f"Authorization: Bearer {world.maker.token}", "--max-redirects", "0"]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--suppress-health-check", "all"]
    command += ["--max-examples", str(EXAMPLES or 3), "--phases", "coverage,fuzzing" if EXAMPLES else "fuzzing"]
    command += [] if EXAMPLES else ["--seed", "1"]
    ending, last = "^(delete|remove|abandon|discard|empty)_", "^(delete_cohort|leave_cohort|sign_out)$"
    in_turn = [
        ["--include-method", "GET"],
        ["--exclude-method", "GET", "--exclude-operation-id-regex", f"{ending}|{last}"],
        ["--include-operation-id-regex", ending, "--exclude-operation-id-regex", last],
        ["--include-operation-id-regex", last],
    ]
    for operations in in_turn:
        finished = subprocess.run([*command, *operations], cwd=tmp_path, capture_output=True, text=True)
        print(finished.stdout)
        assert finished.returncode == 0, finished.stderr
