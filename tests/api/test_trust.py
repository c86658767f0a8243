"""Shortcuts, the clinic's columns, a patient's page, and the record of a run."""

import hashlib
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from safetensors.numpy import load

from slidesage.simulation.planted import follow_up_of
from slidesage.simulation.slide_files import write_slide
from tests.support.jobs import attempts

TINTS = {"A": (1, 1, 1), "B": (1, 0.8, 0.9), "C": (0.85, 1, 1)}


def test_an_outcome_that_follows_a_sites_tint_is_flagged(api, inbox, tiles, quick):
    random, sites = np.random.default_rng(0), list("ABC" * 20)
    (inbox / "slides").mkdir()
    for number, site in enumerate(sites):
        tissue = np.block(
            [[[tiles.for_slide(kind, random)] for kind in random.choice(tiles.kinds, 3)] for _ in range(3)]
        )
        write_slide(inbox / f"slides/P{number:02}.tiff", (tissue * TINTS[site]).astype(np.uint8), 0.5)
    survival = follow_up_of(np.array([2.5 if site == "B" else -0.5 for site in sites]), random)
    rows = (f"P{n:02},{survival.time[n]},{survival.event[n]:d},{site}\n" for n, site in enumerate(sites))
    (inbox / "outcomes.csv").write_text("patient,months,died,Hospital\n" + "".join(rows))

    results = api.results(analysis := api.start_analysis(*api.import_cohort(inbox), **quick))
    assert results["better_than_chance"]
    assert any(warning.startswith("Possible shortcut: Hospital") for warning in results["warnings"])
    assert "Possible shortcut: Hospital" in api.download(analysis, "report.html").text
    hospital, *others = api.table(analysis, "shortcuts")
    assert float(hospital["concordance_within"]) < results["performance"]["mean"] - 0.1
    assert [row["flagged"] for row in others] == ["False"] * len(others)
    assert {row["concept"] for row in api.table(analysis, "artefacts")} >= {"pen marks", "blood"}


def test_folds_that_keep_sites_apart_are_tested_against_retraining(api, inbox):
    random = np.random.default_rng(0)
    signal = random.normal(size=30)
    for number, value in enumerate(signal):
        np.save(inbox / f"P{number:02}.npy", (random.normal(0, 0.2, (3, 4)) + np.eye(4)[0] * value).astype(np.float32))
    rows = (f"P{n:02},{np.exp(-2 * value):.4f},1,{'' if n == 0 else n % 6}\n" for n, value in enumerate(signal))
    cohort = api.new_cohort()
    outcome_set = api.add_outcomes(cohort, ("patient,months,died,lab\n" + "".join(rows)).encode())
    features = api.import_features(cohort, inbox)["id"]
    results = api.results(
        analysis := api.start_analysis(cohort, outcome_set, features=features, quick=True, sites_apart="lab")
    )
    assert len({(int(patient["patient"][1:]) % 6, patient["fold"]) for patient in results["patients"]}) == 6
    assert "no one value in 'lab'" in results["counts"]["patients_left_out"][0]["reason"]
    assert results["better_than_chance"]
    assert api.stage(analysis, "Training on shuffled outcomes")["state"] == "done"
    assert "20 models trained on outcomes shuffled within sites" in api.get(f"/analyses/{analysis}/record")["methods"]


def test_the_clinics_columns_a_patients_page_and_a_second_run(api, site, cohort_files, tiles, quick):
    cohort, _ = api.import_cohort(cohort_files)
    header, *rows = (cohort_files / "outcomes.csv").read_text().splitlines()
    table = "\n".join([f"{header},=arm", *(f"{row},{{=1+{n % 2}}}" for n, row in enumerate(rows)), "nobody,3,1"])
    results = api.results(analysis := api.start_analysis(cohort, api.add_outcomes(cohort, table.encode()), **quick))
    assert {row["factor"]: row["flagged"] for row in api.table(analysis, "shortcuts")}["site"] == "False"

    questions = f"/analyses/{analysis}/questions"
    assert api.get(questions)["columns"] == ["stage", "age", "site", "=arm"]
    assert "no further column 'months'" in api.refusal("PUT", questions, 422, json={"covariates": ["months"]})
    api.request("PUT", questions, json={"covariates": ["age"], "subgroups": "=arm"})
    assert not api.get(f"/analyses/{analysis}")["out_of_date"]
    added, by_arm, _ = api.get(f"/analyses/{analysis}/clinic")["panels"]
    assert ([row[0] for row in added["rows"]], [row[1] for row in by_arm["rows"]]) == (
        ["age, per 10", "The model's score, per SD"],
        ["20", "20"],
    )
    sheet = openpyxl.load_workbook(io.BytesIO(api.download(analysis, "tables.xlsx").content))["subgroups"]
    assert [(cell.value, cell.data_type) for cell in sheet[2][:3]] == [("=arm", "s"), ("{=1+0}", "s"), (20, "n")]

    position, patient = max(enumerate(results["patients"]), key=lambda one: one[1]["risk_percentile"])
    page = api.get(f"/analyses/{analysis}/patients/{position}")
    own, median = (trace["y"] for trace in page["curve_chart"]["data"])
    assert sum(own) < sum(median)
    shares = api.get(f"/analyses/{analysis}/slides/{patient['slides'][0]['id']}/map", layer="contribution")["values"]
    assert (page["raising"][0]["score"], sum(shares) > 0) == (pytest.approx(max(shares)), True)
    assert all(patch["score"] < 0 for patch in page["lowering"])

    record = api.get(f"/analyses/{analysis}/record")
    assert ["↳ No slide matches this patient.", "−1"] in record["flow"]["rows"]
    assert all(part in record["methods"] for part in (f"{tiles.side_px} px at 20×", "tiny-clip", "2 terms", "seed 0"))
    hashes = {entry["name"]: entry["sha256"] for entry in record["inputs"]}
    assert hashes["SIM-001"] == hashlib.sha256((cohort_files / "slides/SIM-001.tiff").read_bytes()).hexdigest()
    assert hashes["table.csv"] == hashlib.sha256(table.encode()).hexdigest()

    api.request("POST", f"/analyses/{analysis}/tries", params={"wait_s": 0}, json={"name": "ink"})
    for trainings in (2, 3):
        again = api.results(api.post(f"/analyses/{analysis}/again")["id"])
        assert again["notes"][0].endswith("Every prediction and the whole profile are identical.")
        assert (attempts(site, "model"), len(again["concepts"])) == (trainings, 3)


def test_a_text_only_model_can_be_exported_and_applied(api, cohort_files, tiles, quick):
    cohort, outcome_set = api.import_cohort(cohort_files)
    trained = api.results(analysis := api.start_analysis(cohort, outcome_set, **quick, text_only=True))
    assert trained["better_than_chance"]
    with zipfile.ZipFile(io.BytesIO(api.download(analysis, "model.zip").content)) as archive:
        assert load(archive.read("fold-0.safetensors"))["head.weight"].shape[1] == 2 * 22
    api.post(f"/analyses/{analysis}/model")
    applied = api.results(api.start_analysis(cohort, None, **quick | {"model": api.checked_model()["id"], "terms": []}))
    risks = [[patient["risk_percentile"] for patient in one["patients"]] for one in (trained, applied)]
    assert np.corrcoef(risks)[0, 1] > 0.7
    refused = {"outcome_set_id": outcome_set, "settings": quick | {"text_only": True, "terms": []}}
    assert "at least one term" in api.refusal("POST", f"/cohorts/{cohort}/analyses/preview", 422, json=refused)
