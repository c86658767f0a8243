from functools import partial

import h5py
import numpy as np
import pytest
import torch
from PIL import Image
from scipy import stats

from slidesage.encoders import longnet
from slidesage.findings import Findings
from slidesage.morphometry.fusion import repeated_folds
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.slides.reader import Box, Slide
from tests.encoders import layouts
from tests.support.morphometry import (
    add_follow_up,
    cohort_of,
    download,
    finished,
    import_table,
    new_fusion,
    outline,
    rows,
)


def test_from_biopsies_to_dimensions_fusion_and_a_survival_model(api, site, inbox, biopsies, tiny_encoder, monkeypatch):
    cohort = cohort_of(api, inbox, biopsies)
    outline(api, cohort, biopsies)
    outcomes, settings = add_follow_up(api, cohort, biopsies), {"embeddings": [{"encoder": str(tiny_encoder)}]}
    preview = f"/cohorts/{cohort}/fusions/preview"
    assert "no handcrafted features yet" in api.post(preview, outcome_set_id=outcomes, settings=settings)["problem"]
    finished(api, measurement := f"/cohorts/{cohort}/measurement")
    assert "by what time" in api.post(preview, outcome_set_id=outcomes, settings=settings)["problem"]

    results = finished(api, fusion := new_fusion(api, cohort, outcomes, horizon=48, **settings))

    follow_up = [(float(r["months"]), r["eskd"] == "1") for r in rows((biopsies / "outcomes.csv").read_bytes())]
    early = [event for months, event in follow_up if months <= 48]
    assert (results["endpoint"]["positive"], results["endpoint"]["censored_earlier"]) == (
        sum(early),
        early.count(False),
    )
    assert len(download(api, fusion, "predictions.csv")) == 24 - early.count(False) < 24
    prediction = api.get(f"{fusion}/prediction", validation="leave_one_out")
    assert [len(probe["metrics"]) for probe in prediction["probes"]] == [10] * 8

    measured = download(api, measurement, "slides.csv")
    check_explanation(api, f"{fusion}/embeddings/0", measured)
    features = set(site.root.glob("artifacts/features-*"))
    Image.fromarray(Slide(biopsies / "slides/BX-001.tiff").read(Box(0, 0, 224, 224), 224, 224)).save(inbox / "a.png")
    concept = api.add_concept(cohort, "scarring", [inbox / "a.png"])
    analysis = api.start_analysis(cohort, outcomes, encoder=str(tiny_encoder), quick=True, example_concepts=[concept])
    check_join(api, analysis, api.results(analysis), measured)
    monkeypatch.setattr(Findings, "better_than_chance", False)
    check_concept_join(api, analysis, measured)
    assert set(site.root.glob("artifacts/features-*")) == features

    assert not api.get(fusion)["out_of_date"]
    api.put(measurement, statistic="median")
    finished(api, measurement)
    api.request("DELETE", f"/analyses/{analysis}")
    api.request("DELETE", "/bin")
    assert api.get(fusion)["out_of_date"]
    assert api.get(f"{fusion}/embeddings/0/dimensions/0")["highest"]


def check_explanation(api, embedding, measured):
    usual, strict = api.get(embedding), api.get(embedding, least_r=0.7, top=3)
    assert usual["passing"] > strict["passing"] > 3 * strict["passing_by_chance"] > 0
    assert [one["kept"] for one in strict["dimensions"][:4]] == [True, True, True, False]
    assert api.get(embedding, least_r=1)["heatmaps"] == []

    # Even random weights see the planted density of nuclei.
    assert any("Nuclei" in one["feature"] for one in usual["dimensions"][:20])
    top = usual["dimensions"][0]
    dimension = api.get(path := f"{embedding}/dimensions/{top['dimension']}")
    maps = {slide: api.get(f"{path}/slides/{slide}") for slide in dimension["detail"]["slide_ids"]}
    best = next(pair for pair in dimension["detail"]["features"] if pair["title"] == top["feature"])
    pairs = [(np.mean(m["values"]), row[best["name"]]) for m, row in zip(maps.values(), measured, strict=True)]
    assert top["r"] == pytest.approx(stats.pearsonr(*np.array([p for p in pairs if p[1]], float).T).statistic, abs=1e-3)
    for tile, extreme in ((dimension["highest"][0], max), (dimension["lowest"][0], min)):
        own = maps[tile["slide_id"]]
        assert tile["value"] == extreme(value for one in maps.values() for value in one["values"])
        assert (tile["x_px"], tile["y_px"], tile["value"]) in zip(own["x_px"], own["y_px"], own["values"], strict=True)
    api.request("GET", f"{embedding}/dimensions/96", 404)


def check_join(api, analysis, results, measured):
    joined = api.get(f"/analyses/{analysis}/morphometry", feature="percent_globally_sclerotic")
    sclerosis = [float(row["percent_globally_sclerotic"] or "nan") for row in measured]
    survival = [100 - patient["risk_percentile"] for patient in results["patients"]]
    pair = next(pair for pair in joined["detail"]["features"] if pair["name"] == joined["detail"]["feature"])
    assert pair["r"] == pytest.approx(stats.spearmanr(survival, sclerosis, nan_policy="omit").statistic, abs=1e-3)


def check_concept_join(api, analysis, measured):
    patients, feature = api.table(analysis, "predictions"), "tubules.nuclei_count"
    folds, scores = (np.array([float(row[column]) for row in patients]) for column in ("fold", "score: scarring"))
    for fold in set(folds):
        scores[folds == fold] = (stats.rankdata(scores[folds == fold]) - 0.5) / sum(folds == fold)
    expected = stats.spearmanr(scores, [float(row[feature]) for row in measured])

    joined = api.get(f"/analyses/{analysis}/morphometry", score=1, feature=feature)

    assert [one["title"] for one in joined["scores"]] == ["Predicted survival", "scarring"]
    pair = next(pair for pair in joined["detail"]["features"] if pair["name"] == feature)
    assert (pair["r"], pair["p"]) == pytest.approx(tuple(expected), abs=1e-3)
    assert "does not beat chance" in joined["caveat"]
    assert joined["detail"]["scatter"]["caveat"] == joined["caveat"]


def test_an_outcome_among_the_objects_columns_is_no_feature(api, monkeypatch):
    monkeypatch.setattr("slidesage.morphometry.fusion.repeated_folds", partial(repeated_folds, repeats=1))
    cohort, areas = api.new_cohort(), np.random.default_rng(0).random((12, 2))
    outcomes = "patient,ESKD 2y,months,egfr\n" + "".join(f"P{p},{p % 2},{40 - p % 2 * 30},{p}\n" for p in range(12))
    objects = "patient,area,eskd_2y,months,egfr,dialysis\n" + "".join(
        f"{row},{p % 2}\n".replace(",", f",{area},", 1)
        for p, row in enumerate(outcomes.splitlines()[1:])
        for area in areas[p]
    )
    outcome_set = api.add_outcomes(cohort, outcomes.encode(), ColumnMapping("patient", label="ESKD 2y"))

    results = finished(
        api, new_fusion(api, cohort, outcome_set, table=import_table(api, cohort, objects.encode())["id"])
    )

    dropped, shared, perfect = results["notes"]
    assert (results["features"], "out: 'objects.eskd_2y', 'objects.months'." in dropped) == (3, True)
    assert (shared.count("objects."), "'objects.egfr'" in shared) == (1, True)
    assert (perfect.count("objects."), "'objects.dialysis'" in perfect) == (1, True)

    by_outcome = import_table(api, cohort, objects.replace("eskd_2y", "class").encode())["id"]
    preview = api.post(f"/cohorts/{cohort}/fusions/preview", outcome_set_id=outcome_set, settings={"table": by_outcome})
    assert "are the outcome's labels" in preview["problem"]


def test_the_papers_tiling_makes_features_of_its_own(api, site, inbox, biopsies, tiny_encoder):
    cohort = cohort_of(api, inbox, biopsies, 10)
    table = import_table(api, cohort, (biopsies / "truth.csv").read_bytes())["id"]
    settings = {"table": table, "embeddings": [{"encoder": str(tiny_encoder)}], "patch_px": 384}

    for tiling in ("cohort", "paper"):
        results = finished(api, fusion := new_fusion(api, cohort, tiling=tiling, **settings))

    assert len(list(site.root.glob("artifacts/features-*"))) == 20
    assert (results["counts"]["patients"], len(results["counts"]["patients_left_out"])) == (10, 14)
    assert "no outcome" in api.refusal("GET", f"{fusion}/prediction", 409)
    settings["embeddings"][0]["slide_encoder"] = True
    assert "reads only the features of" in api.post(f"/cohorts/{cohort}/fusions/preview", settings=settings)["problem"]


def test_the_slide_encoder_on_imported_features_and_an_imported_table(api, site, inbox, monkeypatch):
    monkeypatch.setattr(longnet, "DEPTH", 1)
    monkeypatch.setattr("slidesage.morphometry.correlation.PERMUTATIONS", 2)
    (weights := site.settings.models_dir / "gigapath-slide").mkdir(exist_ok=True)
    torch.save({"model": layouts.random_tensors(layouts.longnet(1))}, weights / "slide_encoder.pth")
    random, network = np.random.default_rng(0), longnet.load_slide_encoder(weights, torch.device("cpu"))
    corners, table = np.array([[256, 0], [0, 0], [0, 256]]), "patient,grade,planted\n"
    for patient in range(12):
        with h5py.File(inbox / f"P{patient}_a.h5", "w") as file:
            file["features"] = features = random.standard_normal((3, 1536), np.float32)
            file.create_dataset("coords", data=corners).attrs["patch_size_level0"] = 256
        table += f"P{patient},{patient % 2},{network.embed(features, corners, 256)[700]}\n"
    cohort = api.new_cohort()
    features = api.import_features(cohort, inbox, encoder="gigapath")["id"]
    outcomes = api.add_outcomes(cohort, table.encode(), ColumnMapping("patient", label="grade"))
    embeddings = [{"features": features}, {"features": features, "slide_encoder": True}]
    imported = import_table(api, cohort, table.encode())["id"]

    results = finished(api, fusion := new_fusion(api, cohort, outcomes, table=imported, embeddings=embeddings))

    (weights / "slide_encoder.pth").unlink()
    assert (results["embeddings"], results["features"]) == (["Features", "Features, slide encoder"], 1)
    assert "which is left out: 'grade'" in results["notes"][0]
    ranked = api.get(f"{fusion}/embeddings/1")["dimensions"]
    assert (len(ranked), ranked[0]["dimension"], ranked[0]["r"]) == (768, 700, 1)
    assert "uses this table" in api.refusal("DELETE", f"/handcrafted-tables/{imported}", 409)
