import csv
import io
import shutil
from dataclasses import asdict

import numpy as np
import pytest

from slidesage.simulation.cohort import MAPPING
from slidesage.simulation.slide_files import write_slide
from tests.support.jobs import attempts
from tests.support.slides import block_of_tissue, damage_tiles


def preview(api, cohort, outcome_set, **settings):
    return api.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=outcome_set, settings=settings)


@pytest.fixture
def own_files(inbox, cohort_files):
    """A copy of `cohort_files` that a test may change."""
    return shutil.copytree(cohort_files, inbox / "cohort")


def test_analyses_share_features_and_only_new_slides_are_embedded(api, site, own_files, quick):
    late = (own_files / "slides/SIM-040.tiff").rename(own_files / "SIM-040.tiff")
    cohort, outcome_set = api.import_cohort(own_files)
    slides = api.checked_slides(cohort)
    estimate = preview(api, cohort, outcome_set, **quick)["estimate"]
    assert (estimate["slides_to_embed"], estimate["patches"]) == (39, pytest.approx(39 * 16, rel=0.2))
    first = api.start_analysis(cohort, outcome_set, **quick)
    assert api.results(first)["counts"]["patients"] == 39

    subset = {"column": "patient", "values": [f"SIM-{number:03}" for number in range(1, 31)]}
    folded = {"slide_id": slides["SIM-002"]["id"], "reason": "Folded"}
    second = api.start_analysis(cohort, outcome_set, **quick, patients=[subset], slides_left_out=[folded])
    counts = api.results(second)["counts"]
    assert counts["patients"] == 29
    assert {"name": "SIM-002", "reason": "Folded"} in counts["slides_left_out"]
    assert attempts(site, "features") == 39

    assert not api.get(f"/analyses/{first}")["out_of_date"]
    api.upload(cohort, late)
    api.checked_slides(cohort)
    assert [api.get(f"/analyses/{one}")["out_of_date"] for one in (first, second)] == [True, False]
    assert preview(api, cohort, outcome_set, **quick)["estimate"]["slides_to_embed"] == 1
    api.post(f"/analyses/{first}/start")
    assert api.get(f"/analyses/{first}/results")["counts"]["patients"] == 39
    assert api.results(first)["counts"]["patients"] == 40
    assert attempts(site, "features") == 40

    api.post(f"/slides/{slides['SIM-001']['id']}/check")
    for analysis in (first, second):
        api.request("DELETE", f"/analyses/{analysis}")
    api.request("DELETE", "/bin")
    assert (attempts(site, "features"), attempts(site, "model")) == (40, 0)


def test_a_changed_input_marks_the_result_and_redoes_only_what_follows_it(api, site, cohort_files, quick):
    cohort, outcome_set = api.import_cohort(cohort_files)
    analysis = api.start_analysis(cohort, outcome_set, **quick)
    api.results(analysis)

    def update():
        assert api.get(f"/analyses/{analysis}")["out_of_date"]
        api.post(f"/analyses/{analysis}/start")
        assert not api.ended(analysis)["out_of_date"]
        return [attempts(site, kind) for kind in ("features", "model", "profile")]

    api.put(f"/analyses/{analysis}", name="A", outcome_set_id=outcome_set, settings=quick | {"terms": ["stroma"]})
    assert update() == [40, 1, 2]

    table = api.upload_table(cohort, (cohort_files / "outcomes.csv").read_bytes().replace(b",0,", b",1,", 1))
    api.put(f"/outcome-sets/{outcome_set}", name="Newer", table_id=table["id"], mapping=asdict(MAPPING))
    assert update() == [40, 2, 3]

    api.put(f"/slides/{api.checked_slides(cohort)['SIM-001']['id']}/scale", mpp=0.4)
    assert update() == [41, 3, 4]


def test_a_slide_that_fails_in_embedding_is_left_out_and_stops_no_other(api, own_files, quick):
    write_slide(damaged := own_files / "slides/SIM-001.tiff", block_of_tissue(2048), 0.5)
    damage_tiles(damaged, [27, 28, 35, 36])
    counts = api.results(api.start_analysis(*api.import_cohort(own_files), **quick))["counts"]
    assert counts["patients"] == 39
    ((name, reason),) = [entry.values() for entry in counts["slides_left_out"]]
    assert (name, "patches are damaged" in reason) == ("SIM-001", True)


def test_a_missing_file_stops_the_analysis_instead_of_shrinking_it(api, site, own_files, quick):
    cohort, outcome_set = api.import_cohort(own_files)
    api.checked_slides(cohort)
    away = (own_files / "slides/SIM-003.tiff").rename(own_files / "away")
    analysis = api.start_analysis(cohort, outcome_set, **quick)
    assert "'SIM-003.tiff' is no longer where it was" in api.ended(analysis)["error"]
    assert api.stage(analysis, "Embedding patches")["detail"] == "39 of 40 slides"

    away.rename(own_files / "slides/SIM-003.tiff")
    api.post(f"/analyses/{analysis}/start")
    assert api.results(analysis)["counts"]["patients"] == 40
    assert attempts(site, "features") == 41


def test_what_cannot_work_is_refused_before_any_long_work(api, site, cohort_files, quick):
    cohort, _ = api.import_cohort(cohort_files)
    rows = "".join(f"SIM-{number:03},{number},{int(number < 8)}\n" for number in range(1, 41))
    few_events = api.add_outcomes(cohort, f"patient,months,died\n{rows}".encode())
    problem = preview(api, cohort, few_events, **quick)["problem"]
    assert "at least 10 events, and there are 7 among 40" in problem
    analysis = api.post(f"/cohorts/{cohort}/analyses", name="A", outcome_set_id=few_events, settings=quick)["id"]
    assert api.refusal("POST", f"/analyses/{analysis}/start", 422) == problem
    assert api.ended(analysis)["state"] == "new"
    assert attempts(site, "encoder") == 0
    unknown = {"outcome_set_id": few_events, "settings": {"epochs": 3}}
    assert "settings.epochs" in api.refusal("POST", f"/cohorts/{cohort}/analyses/preview", 422, json=unknown)


def test_wrong_weights_fail_before_any_slide_is_embedded(api, site, inbox, cohort_files, tiny_clip, quick):
    folder = shutil.copytree(tiny_clip, inbox / "cut-short")
    (folder / "open_clip_model.safetensors").write_bytes(b"cut short")
    analysis = api.start_analysis(*api.import_cohort(cohort_files), **quick | {"encoder": str(folder)})
    assert "cut-short" in api.ended(analysis)["error"]
    assert attempts(site, "features") == 0


def test_several_slides_of_a_patient_are_one_bag_whose_maps_fit_each_slide(api, own_files, quick):
    write_slide(own_files / "slides/SIM-001_b.tiff", block_of_tissue(2048), 0.5)
    analysis = api.start_analysis(*api.import_cohort(own_files), **quick | {"terms": ["stroma"]})
    results = api.results(analysis)
    slides = results["patients"][0]["slides"]
    attention, scores = (
        [value for s in slides for value in api.get(f"/analyses/{analysis}/slides/{s['id']}/map", **layer)["values"]]
        for layer in ({}, {"concept": "stroma"})
    )
    assert (len(slides), sum(attention)) == (2, pytest.approx(1))
    concept = api.get(f"/analyses/{analysis}/concept", name="stroma")
    in_scatter = concept["scatter_chart"]["data"][0]["x"][0]
    assert sum(a * s for a, s in zip(attention, scores, strict=True)) == pytest.approx(in_scatter, abs=1e-5)

    for patch in concept["gallery"]:
        layer = api.get(f"/analyses/{analysis}/slides/{patch['slide_id']}/map", concept="stroma")
        there = dict(zip(zip(layer["x_px"], layer["y_px"], strict=True), layer["values"], strict=True))
        assert there[patch["x_px"], patch["y_px"]] == pytest.approx(patch["score"], abs=2e-3)
    assert len({patch["patient"] for patch in concept["gallery"]}) == 12
    everywhere = [
        value
        for patient in results["patients"]
        for slide in patient["slides"]
        for value in api.get(f"/analyses/{analysis}/slides/{slide['id']}/map", concept="stroma")["values"]
    ]
    assert min(patch["score"] for patch in concept["gallery"]) > np.quantile(everywhere, 0.85)


def test_users_text_stays_text_and_noise_is_called_noise(api, cohort_files, quick):
    cohort, _ = api.import_cohort(cohort_files)
    markup = "</script><img src=x onerror=alert(1)>"
    rows = "".join(f"=1+{n}{markup},SIM-{n:03},{n * 17 % 41},1\n" for n in range(1, 41))
    mapping = type(MAPPING)("patient", "months", "died", ("1",), slide="slide")
    outcome_set = api.add_outcomes(cohort, f"patient,slide,months,died\n{rows}".encode(), mapping)
    analysis = api.start_analysis(cohort, outcome_set, **quick | {"terms": [f"@{markup}"]})
    results = api.results(analysis)
    report, predictions, concepts = (
        api.request("GET", f"/analyses/{analysis}/downloads/{name}").text
        for name in ("report.html", "predictions.csv", "concepts.csv")
    )
    assert "<img src=x" not in report + str(results["profile_chart"])
    assert next(csv.DictReader(io.StringIO(predictions)))["patient"].startswith("'=1+")
    (concept,) = csv.DictReader(io.StringIO(concepts))
    assert (concept["concept"], concept["model_better_than_chance"]) == (f"'@{markup}", "false")
    assert results["profile_caveat"] in report
