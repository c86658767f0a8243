"""Concepts on demand, verdicts on their patches, and dictionaries."""

import json

import pytest

from tests.support.jobs import attempts


def typed(api, analysis, term):
    api.request("POST", f"/analyses/{analysis}/tries", params={"wait_s": 0}, json={"name": term})
    api.wait_for(lambda: all(one["state"] == "done" for one in api.get(f"/analyses/{analysis}/results")["tries"]))
    return api.get(f"/analyses/{analysis}/concept", name=term)


def spots(patches):
    return [{"slide_id": p["slide_id"], "x_px": p["x_px"] + 5, "y_px": p["y_px"] + 5} for p in patches]


def test_a_typed_term_is_what_a_full_run_gives_and_every_try_counts(api, site, cohort_files, tiles, quick):
    cohort, outcome_set = api.import_cohort(cohort_files)
    full = api.start_analysis(cohort, outcome_set, **quick)
    analysis = api.start_analysis(cohort, outcome_set, **quick | {"terms": [tiles.favourable]})
    api.results(analysis)
    theirs, ours = api.get(f"/analyses/{full}/concept", name=tiles.adverse), typed(api, analysis, tiles.adverse)
    assert ours["scatter_chart"]["data"][0]["x"] == pytest.approx(theirs["scatter_chart"]["data"][0]["x"], abs=1e-5)
    p = theirs["association"]["p"]
    assert ours["association"] == pytest.approx(theirs["association"] | {"q": p}, abs=1e-5)
    assert ours["outcome"]["ratio"] == pytest.approx(theirs["outcome"]["ratio"], rel=1e-4)
    assert spots(ours["gallery"]) == spots(theirs["gallery"])
    patch = ours["gallery"][0]
    assert (
        api.request("GET", patch["image_url"]).content == api.request("GET", theirs["gallery"][0]["image_url"]).content
    )
    maps = [
        api.get(f"/analyses/{one}/slides/{patch['slide_id']}/map", concept=tiles.adverse) for one in (full, analysis)
    ]
    assert maps[1]["values"] == pytest.approx(maps[0]["values"], abs=1e-5)

    before = api.get(f"/analyses/{analysis}/concept", name=tiles.favourable)["association"]
    for term in ("glass", "Glass", "ink"):
        api.request("DELETE", f"/analyses/{analysis}/tries/{typed(api, analysis, term)['tried_id']}")
    rows = {row["concept"]: row for row in api.table(analysis, "concepts")}
    assert (list(rows), rows[tiles.adverse]["correction"]) == ([tiles.favourable, tiles.adverse], "Holm")
    assert (float(rows[tiles.adverse]["q"]), float(rows[tiles.favourable]["q"])) == (pytest.approx(3 * p), before["q"])
    assert "already" in api.refusal("POST", f"/analyses/{analysis}/tries", 409, json={"name": tiles.favourable.upper()})
    assert {one["name"] for one in api.get(f"/cohorts/{cohort}/audit-log") if one["what"] == "try concept"} == {
        "Analysis"
    }

    api.request("PATCH", f"/cohorts/{cohort}", json={"stain": "PAS"})
    assert api.get(f"/analyses/{analysis}")["out_of_date"]
    api.post(f"/analyses/{analysis}/start")
    results = api.results(analysis)
    assert "a PAS image of CLASSNAME." in results["settings"]["templates"]
    in_pas = api.get(f"/analyses/{analysis}/concept", name=tiles.adverse)["scatter_chart"]["data"][0]["x"]
    assert in_pas != pytest.approx(ours["scatter_chart"]["data"][0]["x"], abs=1e-5)
    assert attempts(site, "model") == 1


def test_marked_patches_become_a_concept_without_any_text_tower(api, cohort_files, tiles, quick):
    cohort, outcome_set = api.import_cohort(cohort_files)
    with_text = api.start_analysis(cohort, outcome_set, **quick)
    analysis = api.start_analysis(cohort, outcome_set, **quick | {"terms": []})
    assert (api.results(analysis)["concepts"], api.results(analysis)["reads_text"]) == ([], False)
    assert "Mark example patches" in api.refusal("POST", f"/analyses/{analysis}/tries", 422, json={"name": "ink"})
    adverse, favourable = (api.get(f"/analyses/{with_text}/concept", name=name)["gallery"] for name in quick["terms"])

    marks = {"examples": spots(adverse[:4]), "counter_examples": spots(favourable[:1])}
    nearest = api.post(f"/analyses/{analysis}/nearest", **marks)["nearest"]
    assert not any(spot in marks["examples"] for spot in spots(nearest))
    for patch in nearest[:6]:
        layers = [
            api.get(f"/analyses/{with_text}/slides/{patch['slide_id']}/map", concept=name) for name in quick["terms"]
        ]
        row = list(zip(layers[0]["x_px"], layers[0]["y_px"], strict=True)).index((patch["x_px"], patch["y_px"]))
        assert layers[0]["values"][row] > layers[1]["values"][row]

    off_tissue = {"name": "mine", "marks": {"examples": [marks["examples"][0] | {"x_px": -9000}]}}
    assert "none of this analysis's patches" in api.refusal("POST", f"/analyses/{analysis}/tries", 422, json=off_tissue)
    api.refusal("POST", f"/analyses/{with_text}/tries", 409, json={"name": "Blood", "marks": marks})
    api.post(f"/analyses/{analysis}/tries", name="mine", marks={"examples": marks["examples"]})
    refined = api.post(f"/analyses/{analysis}/tries", name="mine", marks=marks)["concept"]
    assert refined["association"]["r"] < -0.3
    assert refined["association"]["q"] == pytest.approx(2 * refined["association"]["p"])
    assert any("1 counter-example" in fact for fact in refined["facts"])
    assert [one["name"] for one in api.results(analysis)["tries"]] == ["mine"]

    for patch, right in zip([*adverse[:4], adverse[0]], (False, True, True, False, None), strict=True):
        square = {name: patch[name] for name in ("slide_id", "x_px", "y_px")}
        api.request("PUT", f"/analyses/{with_text}/verdicts", json=square | {"concept": tiles.adverse, "right": right})
    assert api.results(with_text)["profile_chart"]["layout"]["yaxis"]["ticktext"][-1].endswith("✓2 ✗1")


def test_dictionaries_are_versioned_and_travel_as_files(api, cohort_files, quick):
    paper, renal = api.get("/dictionaries")
    assert (len(paper["terms"]), paper["curated_by_pathologist"], renal["curated_by_pathologist"]) == (25, True, False)
    cohort, outcome_set = api.import_cohort(cohort_files)
    draft = {"outcome_set_id": outcome_set, "settings": quick | {"terms": renal["terms"][1:]}}
    assert any("not curated" in note for note in api.post(f"/cohorts/{cohort}/analyses/preview", **draft)["notes"])

    saved = [api.post("/dictionaries", name='Ours "é"\\', terms=terms) for terms in (["a"], ["a", "b"], ["a", "b"])]
    assert [one["version"] for one in saved] == [1, 2, 2]
    exported = api.request("GET", f"/dictionaries/{saved[1]['id']}/file")
    assert exported.headers["Content-Disposition"] == "attachment; filename*=utf-8''Ours%20%22%C3%A9%22%5C%20v2.json"
    api.request("DELETE", f"/dictionaries/{saved[1]['id']}")

    assert api.post("/dictionaries", name=saved[1]["name"], terms=["c"])["version"] == 3

    def imported(name, content, status=200):
        return api.request("POST", "/dictionaries/import", status, params={"name": name}, content=content).json()

    assert imported("x.json", exported.content) | {"id": ""} == saved[1] | {"id": ""}
    assert imported("List.txt", "# ours\r\nödem\r\n\r\nscar".encode("utf-16"))["terms"] == ["ödem", "scar"]
    assert "terms: Field required" in imported("x.json", json.dumps({"name": "x"}), 422)["detail"]
    assert "another name" in imported("x.json", json.dumps({"name": paper["name"], "terms": ["x"]}), 409)["detail"]
