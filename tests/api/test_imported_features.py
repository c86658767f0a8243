"""Features from other tools, a second encoder, and a first look."""

import shutil

import h5py
import numpy as np
import pytest
import torch
from sqlalchemy import select

from slidesage.encoders import catalogue
from slidesage.encoders.text_space import load_projection
from slidesage.features.store import read_features
from slidesage_backend.artifacts.tables import Artifact
from tests.encoders import layouts


def r_of(results):
    return {concept["association"]["concept"]: concept["association"]["r"] for concept in results["concepts"]}


def rewrite(source, folder, write):
    """Each feature file of `source` again, through `write(path without suffix, features, corners)`."""
    folder.mkdir(parents=True)
    for path in sorted(source.glob("*.h5")):
        with h5py.File(path) as file:
            write(folder / path.stem, file["features"][:], file["coords"][:])
    return folder


def as_clam(stem, features, corners):
    with h5py.File(stem.with_suffix(".h5"), "w") as file:
        file["features"], file["coords"] = features, corners


def cohort_with(api, cohort_files, features, **described):
    cohort = api.new_cohort()
    feature_set = api.import_features(cohort, features, **described)
    return cohort, api.add_outcomes(cohort, (cohort_files / "outcomes.csv").read_bytes()), feature_set


def test_imported_features_give_what_their_slides_give_and_maps_once_slides_are_attached(
    api, inbox, cohort_files, embedded, quick, tiles
):
    def as_stamp(stem, features, corners):
        with h5py.File(stem.with_suffix(".h5"), "w") as file:
            file["feats"], file["coords"] = features, corners * 0.5
            file.attrs.update(stamp_version="2.5.0", unit="um", tile_size_um=tiles.side_px / 2, tile_size_px=224)

    from_slides = api.results(api.start_analysis(*api.import_cohort(cohort_files), **quick))
    cohort, outcome_set, feature_set = cohort_with(api, cohort_files, rewrite(embedded, inbox / "stamp", as_stamp))
    assert (feature_set["needs_encoder"], feature_set["files"][0]["tool"]) == (True, "STAMP")
    analysis = api.start_analysis(cohort, outcome_set, **quick, features=feature_set["id"])
    unknown = api.results(analysis)
    assert (unknown["performance"], unknown["concepts"]) == (from_slides["performance"], [])
    assert any("is not known" in note for note in unknown["notes"])

    api.put(f"/feature-sets/{feature_set['id']}", name="Features", encoder=quick["encoder"])
    api.post(f"/analyses/{analysis}/start")
    confirmed = api.results(analysis)
    assert r_of(confirmed) == pytest.approx(r_of(from_slides))
    assert (confirmed["patients"][0]["slides"][0]["id"], api.first_concept(analysis)["gallery"]) == (
        None,
        [],
    )

    api.post(f"/cohorts/{cohort}/slides", paths=[str(cohort_files / "slides")])
    assert api.get(f"/analyses/{analysis}")["out_of_date"]
    api.post(f"/analyses/{analysis}/start")
    slide = api.results(analysis)["patients"][0]["slides"][0]["id"]
    layer = api.get(f"/analyses/{analysis}/slides/{slide}/map")
    with h5py.File(embedded / "SIM-001.h5") as file:
        assert ([layer["x_px"], layer["y_px"]], layer["side_px"]) == (file["coords"][:].T.tolist(), tiles.side_px)
    assert len(api.first_concept(analysis)["gallery"]) == 12


def test_files_that_do_not_belong_are_refused_by_name(api, inbox, cohort_files, embedded):
    folder = rewrite(embedded, inbox / "clam", as_clam)
    corners = np.array([[0, 0], [256, 0]])
    as_clam(folder / "SIM-002", np.full((2, 64), np.nan), corners)
    as_clam(folder / "SIM-003", np.ones((2, 32)), corners)
    cohort, outcome_set, feature_set = cohort_with(api, cohort_files, folder)
    files = {file["name"]: file for file in feature_set["files"]}
    assert (files["SIM-002"]["status"], "finite" in files["SIM-002"]["problem"]) == ("refused", True)
    assert "it is 32 in 'SIM-003', and 64 in most" in feature_set["problem"]
    draft = {"outcome_set_id": outcome_set, "settings": {"features": feature_set["id"]}}
    assert api.refusal("POST", f"/cohorts/{cohort}/analyses/preview", 422, json=draft) == feature_set["problem"]

    api.request("DELETE", f"/feature-files/{files['SIM-003']['id']}")
    assert api.post(f"/cohorts/{cohort}/analyses/preview", **draft)["counts"]["patients"] == 38
    assert "64 wide" in api.put(f"/feature-sets/{feature_set['id']}", name="F", encoder="uni")["problem"]


def test_the_encoder_that_files_state_cannot_be_overruled(api, inbox):
    (folder := inbox / "features_uni_v1").mkdir()
    with h5py.File(folder / "a.h5", "w") as file:
        file.create_dataset("features", data=np.ones((3, 1024))).attrs["encoder"] = "uni_v1"
    cohort = api.new_cohort()
    assert api.import_features(cohort, folder)["resolved_encoder"] == "uni"
    assert (
        "'a' were made by UNI, not by Phikon-v2" in api.import_features(cohort, folder, encoder="phikon-v2")["problem"]
    )
    with h5py.File(folder / "a.h5", "r+") as file:
        file["features"].attrs["encoder"] = "unheard_of"
    assert "made by 'unheard_of', not by UNI" in api.import_features(cohort, folder, encoder="uni")["problem"]


def test_a_pickle_comes_in_from_the_disk_and_never_by_upload(api, inbox, embedded):
    torch.save(torch.ones(3, 64), inbox / "a.pt")
    cohort = api.new_cohort()
    feature_set = api.import_features(cohort, inbox)["id"]
    assert "pickle" in api.begin_upload(cohort, "b.pt", 10, 422, feature_set=feature_set).json()["detail"]
    api.upload(cohort, embedded / "SIM-001.h5", feature_set=feature_set)
    files = api.checked_features(cohort)["files"]
    assert {file["name"]: file["status"] for file in files} == {"a": "ok", "SIM-001": "ok"}


def test_stored_conch_features_are_projected_unless_they_are_already(
    api, site, inbox, cohort_files, embedded, monkeypatch
):
    monkeypatch.setitem(catalogue.CATALOGUE, "conch", spec := layouts.shallow("conch"))
    layouts.write_encoder("conch", folder := site.settings.models_dir / "conch")
    weights = torch.load(folder / "pytorch_model.bin")
    widen = np.random.default_rng(0).normal(size=(64, 512)).astype(np.float32)

    def stored(features):
        norm = (weights[f"visual.ln_contrast.{name}"] for name in ("weight", "bias"))
        return torch.nn.functional.layer_norm(torch.from_numpy(features @ widen), [512], *norm).numpy()

    def scores(name, transform):
        files = rewrite(embedded, inbox / name, lambda stem, features, _: np.save(stem, transform(features)))
        cohort, outcome_set, feature_set = cohort_with(api, cohort_files, files, encoder="conch")
        (given := inbox / f"{name}-model/attention").mkdir(parents=True)
        for path in files.iterdir():
            np.save(given / path.name, np.ones(len(np.load(path))))
        (given.parent / "predictions.csv").write_text("id,risk\n" + "".join(f"SIM-{n:03},{n}\n" for n in range(1, 41)))
        model = api.post("/models", path=str(given.parent))["id"]
        api.checked_model()
        api.put(f"/models/{model}", name=name, meaning={"outputs": "risk"})
        analysis = api.start_analysis(cohort, outcome_set, features=feature_set["id"], model=model, terms=["necrosis"])
        api.results(analysis)
        return api.first_concept(analysis)["scatter_chart"]["data"][0]["x"]

    try:
        projection = load_projection(spec, folder)
        unprojected, projected = scores("mil", stored), scores("projected", lambda x: stored(x) @ projection)
    finally:
        shutil.rmtree(folder)
    assert unprojected == pytest.approx(projected, abs=1e-5)
    assert np.std(projected) > 1e-3


def test_a_second_encoder_with_other_patches_scores_the_concepts(api, inbox, cohort_files, embedded, quick, tiles):
    cohort, outcome_set, feature_set = cohort_with(api, cohort_files, rewrite(embedded, inbox / "clam", as_clam))
    api.post(f"/cohorts/{cohort}/slides", paths=[str(cohort_files / "slides")])
    analysis = api.start_analysis(
        cohort, outcome_set, **quick, features=feature_set["id"], concept_encoder=quick["encoder"]
    )
    results = api.results(analysis)
    assert r_of(results)[tiles.adverse] < 0 < r_of(results)[tiles.favourable]
    layer = f"/analyses/{analysis}/slides/{results['patients'][0]['slides'][0]['id']}/map"
    assert (api.get(layer)["side_px"], api.get(layer, concept=tiles.adverse)["side_px"]) == (tiles.side_px, 256)


def test_a_first_look_says_so_and_is_completed_without_redoing_a_patch(api, site, cohort_files, embedded, quick):
    cohort, outcome_set = api.import_cohort(cohort_files)
    analysis = api.start_analysis(cohort, outcome_set, **quick, first_look=8)
    results = api.results(analysis)
    assert (results["first_look"], "first look" in results["notes"][0]) == (True, True)
    layer = f"/analyses/{analysis}/slides/{results['patients'][0]['slides'][0]['id']}/map"
    assert len(api.get(layer)["values"]) == 8

    api.put(f"/analyses/{analysis}", name="Whole", outcome_set_id=outcome_set, settings=quick)
    api.post(f"/analyses/{analysis}/start")
    assert not api.results(analysis)["first_look"]
    with site.reading() as db:
        made = db.scalars(select(Artifact).filter_by(kind="features")).all()
    whole = [artifact for artifact in made if artifact.key == artifact.summary["whole"]]
    assert sum(artifact.summary["newly_embedded"] for artifact in made) == sum(a.summary["patches"] for a in whole)
    with h5py.File(site.artifact(whole[0].key) / "features.h5") as file:
        name, completed = file["features"].attrs["name"], file["features"][:]
    assert completed == pytest.approx(read_features(embedded / f"{name}.h5"), abs=1e-4)
