"""Labels in place of survival, and frozen models."""

import io
import json
import shutil
import zipfile
from dataclasses import replace

import h5py
import numpy as np
import pytest
import torch
from lifelines.utils import concordance_index
from safetensors.torch import save_file
from scipy.stats import spearmanr

from slidesage.mil.checkpoints import build_network
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.simulation.cohort import MAPPING, simulate_cohort


def porpoise(outputs):
    shapes = {"attention_net.0": (16, 64), "classifier": (outputs, 16), "attention_net.3.attention_c": (1, 8)}
    shapes |= {f"attention_net.3.attention_{name}.0": (8, 16) for name in "ab"}
    random = torch.Generator().manual_seed(0)
    weights = {f"{name}.weight": torch.randn(shape, generator=random) / 8 for name, shape in shapes.items()}
    return weights | {f"{name}.bias": torch.zeros(shape[0]) for name, shape in shapes.items()}


def bags(embedded):
    for path in sorted(embedded.glob("*.h5")):
        with h5py.File(path) as file:
            yield path.stem, file["features"][:]


def problem(api, cohort, outcome_set, **settings):
    return api.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=outcome_set, settings=settings)["problem"]


def test_an_exported_model_applies_to_new_patients_and_knows_its_own(api, inbox, cohort_files, tiles, quick):
    trained = api.start_analysis(*api.import_cohort(cohort_files), **quick)
    api.results(trained)
    exported = api.request("GET", f"/analyses/{trained}/downloads/model.zip").content
    with zipfile.ZipFile(io.BytesIO(exported)) as archive:
        assert sorted(archive.namelist()) == [*(f"fold-{n}.safetensors" for n in range(5)), "model.json"]
        assert "SIM-" not in archive.read("model.json").decode()
        card = json.loads(archive.read("model.json"))
    assert card["space"]["encoder"] == "tiny-clip"
    api.request("POST", "/models/upload", params={"name": "ours.zip"}, content=exported)
    model = api.checked_model()
    assert (model["status"], model["patch_px"]) == ("ok", tiles.side_px)
    frozen = quick | {"model": model["id"]}

    simulate_cohort(inbox / "new", tiles, patients=40, patches=16, seed=2)
    shutil.copy(cohort_files / "slides/SIM-007.tiff", inbox / "new/slides/SIM-001.tiff")
    cohort, outcome_set = api.import_cohort(inbox / "new")
    by_id = api.results(api.start_analysis(cohort, outcome_set, **frozen))
    assert (by_id["performance"], all(patient["was_in_training"] for patient in by_id["patients"])) == (None, True)

    results = api.results(external := api.start_analysis(cohort, outcome_set, **frozen, same_ids_as_training=False))
    seen, *new = results["patients"]
    assert (seen["was_in_training"], any(patient["was_in_training"] for patient in new)) == (True, False)
    theirs = concordance_index(
        *([patient[field] for patient in new] for field in ("time", "prognostic_score", "event"))
    )
    assert results["performance"]["folds"] == [pytest.approx(theirs)]
    assert theirs > 0.6
    there, here = (dict(zip(t["customdata"], t["x"], strict=True)) for t in results["validation_chart"]["data"])
    assert there == {one["association"]["concept"]: one["association"]["r"] for one in api.results(trained)["concepts"]}
    rows = api.table(external, "predictions")[1:]
    columns = ([float(row[name]) for row in rows] for name in (f"score: {tiles.adverse}", "prognostic_score"))
    assert here[tiles.adverse] == pytest.approx(spearmanr(*columns).statistic)

    in_years = replace(MAPPING, time_unit="years")
    yearly = api.add_outcomes(cohort, (inbox / "new/outcomes.csv").read_bytes(), in_years)
    api.results(converted := api.start_analysis(cohort, yearly, **frozen, same_ids_as_training=False))
    last_edge = min(fold["bin_edges"][-1] for fold in card["folds"])
    assert api.get(f"/analyses/{converted}/patients/1")["curve_chart"]["data"][0]["x"][-1] == pytest.approx(
        last_edge / 12
    )

    alone = api.new_cohort()
    api.upload(alone, inbox / "new/slides/SIM-002.tiff", "SIM-002_b.tiff")
    single = api.results(analysis := api.start_analysis(alone, None, **frozen))
    (patient,) = single["patients"]
    assert patient["was_in_training"]
    assert (patient["risk_percentile"], single["better_than_chance"]) == (
        pytest.approx(new[0]["risk_percentile"]),
        None,
    )
    assert sum(api.get(f"/analyses/{analysis}/slides/{patient['slides'][0]['id']}/map")["values"]) == pytest.approx(1)
    assert "was not tested" in api.request("GET", f"/analyses/{analysis}/downloads/report.html").text

    assert "other patches" in problem(api, cohort, outcome_set, **frozen | {"patch_px": 512})
    assert "64 wide, and these are 512" in problem(api, cohort, outcome_set, **frozen | {"encoder": "resnet18"})
    np.save(inbox / "SIM-002.npy", np.ones((3, 64)))
    unknown = api.import_features(cohort, inbox / "SIM-002.npy", encoder="other")["id"]
    assert "needs features of 'tiny-clip'" in problem(api, cohort, outcome_set, **frozen, features=unknown)
    assert "uses this model" in api.refusal("DELETE", f"/models/{model['id']}", 409)


def test_a_checkpoint_is_explained_once_its_outputs_have_a_meaning(api, inbox, cohort_files, embedded, quick):
    torch.save(tensors := porpoise(4), inbox / "s_0_checkpoint.pt")
    upload = {"params": {"name": "s_0_checkpoint.pt"}, "content": b"pickle"}
    assert "pickle" in api.refusal("POST", "/models/upload", 422, **upload)
    api.post("/models", path=str(inbox / "s_0_checkpoint.pt"))
    model = api.checked_model()
    assert (model["status"], model["family"], model["output_count"]) == ("needs_meaning", "PORPOISE", 4)
    assert "not one score" in api.refusal(
        "PUT", f"/models/{model['id']}", 422, json={"name": "M", "meaning": {"outputs": "risk"}}
    )
    api.put(f"/models/{model['id']}", name="M", meaning={"outputs": "hazards"})

    cohort, outcome_set = api.import_cohort(cohort_files)
    results = api.results(analysis := api.start_analysis(cohort, outcome_set, **quick, model=model["id"]))
    network = build_network(tensors)
    expected = [(1 - network(torch.from_numpy(bag))[0].sigmoid()).cumprod(0).sum().item() for _, bag in bags(embedded)]
    assert [patient["prognostic_score"] for patient in results["patients"]] == pytest.approx(expected, abs=1e-5)
    assert (len(results["concepts"]), "model.zip" in results["downloads"]) == (2, False)

    editor, preview = api.as_person("Editor"), f"/cohorts/{cohort}/analyses/preview"
    api.share(cohort, editor, "editor")
    draft = {"settings": quick | {"model": model["id"]}}
    editor.request("POST", preview, 404, json=draft)
    assert editor.request("POST", preview, json=draft, params={"changing": analysis}).json()["problem"] is None
    elsewhere = f"/cohorts/{editor.new_cohort()}/analyses/preview"
    editor.request("POST", elsewhere, 404, json=draft, params={"changing": analysis})

    for path in (f"/cohorts/{cohort}", f"/models/{model['id']}"):
        api.request("DELETE", path)
    of_model, of_cohort = api.get("/bin")
    api.request("DELETE", f"/bin/{of_model['id']}")
    api.request("POST", f"/bin/{of_cohort['id']}/restore")
    assert "has been deleted" in (why := api.get(f"/analyses/{analysis}")["problem"])
    assert api.refusal("POST", f"/analyses/{analysis}/start", 422) == why
    assert api.post("/studies", name="S", analyses=[analysis])["members"][0]["problem"] == why
    assert api.results(analysis)["patients"] == results["patients"]
    assert api.put(f"/analyses/{analysis}", name="A", outcome_set_id=outcome_set, settings=quick)["problem"] is None


def test_a_file_that_is_no_model_is_refused(api, tmp_path):
    save_file({"layer.weight": torch.ones(2, 2)}, tmp_path / "a.safetensors")
    for name, content in (("a.safetensors", (tmp_path / "a.safetensors").read_bytes()), ("a.zip", b"no zip")):
        api.request("POST", "/models/upload", params={"name": name}, content=content)
        model = api.checked_model()
        assert (model["status"], "did not expect" in model["problem"]) == ("refused", False)


def test_any_model_is_explained_from_its_predictions_and_attention(api, inbox, cohort_files, embedded, quick):
    features = shutil.copytree(embedded, inbox / "features")
    (folder := inbox / "theirs/attention-logits").mkdir(parents=True)
    for name, bag in bags(embedded):
        np.save(folder / name, np.arange(len(bag)))
    (folder.parent / "predictions.csv").write_text(
        "id,risk,fold\n" + "".join(f"SIM-{n:03},{n},{n % 2}\n" for n in range(2, 41))
    )
    zipped = shutil.make_archive(inbox / "theirs", "zip", inbox, "theirs")
    api.post("/models", path=zipped)
    model = api.put(f"/models/{api.checked_model()['id']}", name="Theirs", meaning={"outputs": "risk"})["id"]

    cohort, outcome_set = api.import_cohort(cohort_files)
    assert "Import those" in problem(api, cohort, outcome_set, **quick, model=model)
    feature_set = api.import_features(cohort, features, encoder=quick["encoder"])["id"]
    results = api.results(
        analysis := api.start_analysis(cohort, outcome_set, **quick, model=model, features=feature_set)
    )
    assert [patient["prognostic_score"] for patient in results["patients"]] == list(range(-2, -41, -1))
    assert results["counts"]["patients_left_out"] == [{"name": "SIM-001", "reason": "No prediction is given for them."}]
    attention = api.get(f"/analyses/{analysis}/slides/{results['patients'][0]['slides'][0]['id']}/map")["values"]
    assert (attention[-1], len(results["performance"]["folds"])) == (pytest.approx(1 - 1 / np.e, abs=1e-4), 2)


def test_labels_get_the_same_training_and_explanation(api, cohort_files, embedded, tiles, quick):
    means = {name: bag.mean(axis=0) for name, bag in bags(embedded)}
    centred = np.array(list(means.values())) - np.mean(list(means.values()), axis=0)
    thirds = np.argsort(np.argsort(centred @ np.linalg.svd(centred)[2][0])) * 3 // 40
    rows = "".join(f"{name},{('Low', 'mid', 'High')[third]}\n" for name, third in zip(means, thirds, strict=True))
    cohort, _ = api.import_cohort(cohort_files)
    outcome_set = api.add_outcomes(cohort, f"id,grade\n{rows}".encode(), ColumnMapping("id", label="grade"))

    def explained(name):
        return api.results(api.start_analysis(cohort, outcome_set, **quick, gated=True, explained_class=name))

    high, low = explained("High"), explained("Low")
    assert (high["metric"], high["classes"], high["better_than_chance"]) == ("AUROC", ["High", "Low", "mid"], True)
    assert np.sum(high["agreement"]["confusion"], axis=1).tolist() == list(high["counts"]["classes"].values())
    assert high["agreement"]["accuracy"] == np.mean([p["label"] == p["predicted_class"] for p in high["patients"]])
    strongest = max(high["concepts"], key=lambda concept: abs(concept["association"]["r"]))["association"]
    (for_low,) = (c["association"] for c in low["concepts"] if c["association"]["concept"] == strongest["concept"])
    assert strongest["r"] * for_low["r"] < 0
    assert "no class 'none'" in problem(api, cohort, outcome_set, **quick, explained_class="none")
