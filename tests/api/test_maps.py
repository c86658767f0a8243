"""Each layer against its definition, worked out here from the feature files."""

import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from sqlalchemy import delete

from slidesage.features.store import read_features
from slidesage_backend.artifacts.steps import IndexPatches
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.jobs.tables import Job
from slidesage_backend.maps import search
from slidesage_cli.in_process import run_jobs
from slidesage_worker import runner


def test_layers_facts_and_similar_patches(api, cohort_files, embedded, tiles, quick, monkeypatch):
    analysis = api.start_analysis(*api.import_cohort(cohort_files), **quick, patches_per_step=8)
    assert api.results(analysis)["settings"]["patches_per_step"] == 8
    assert "a fresh sample of up to 8 patches" in api.get(f"/analyses/{analysis}/record")["methods"]
    patients = api.results(analysis)["patients"]
    (slide, *_), root = patients[0]["slides"], f"/analyses/{analysis}"
    features = read_features(embedded / f"{slide['name']}.h5")

    def layer(of=slide, **query):
        return api.get(f"{root}/slides/{of['id']}/map", **query)

    attention, concept = layer(), layer(concept=tiles.adverse)
    assert layer(layer="dimension", dimension=5)["values"] == pytest.approx(features[:, 5], abs=1e-4)
    assert "from 0 to 63" in api.refusal("GET", f"{root}/slides/{slide['id']}/map?layer=dimension&dimension=64", 422)

    # These slides are small enough for the cohort's sample to be all of it.
    everywhere = np.concatenate([layer(s, concept=tiles.adverse)["values"] for one in patients for s in one["slides"]])
    scores = np.array(concept["values"])
    expected = attention["values"] * (scores - everywhere.mean())
    assert layer(layer="attended", concept=tiles.adverse)["values"] == pytest.approx(expected, abs=1e-4)
    ends = [concept["cohort"]["low"], concept["cohort"]["high"]]
    assert ends == pytest.approx(np.quantile(everywhere, (0.01, 0.99)), abs=1e-3)
    assert layer(patients[1]["slides"][0], concept=tiles.adverse)["cohort"] == concept["cohort"]

    leading, standardised = layer(layer="leading"), (scores - everywhere.mean()) / everywhere.std()
    leads = np.array([leading["names"][name] == tiles.adverse for name in leading["named"]])
    assert np.array(leading["values"])[leads] == pytest.approx(standardised[leads], abs=0.01)
    assert (np.array(leading["values"])[~leads] > standardised[~leads]).all()

    spot = {"slide_id": slide["id"], "x_px": attention["x_px"][3] + 9, "y_px": attention["y_px"][3] + 9}
    facts = api.get(f"{root}/patch-facts", **spot)
    assert facts["attention"] == pytest.approx(attention["values"][3])
    assert facts["times_even_share"] == pytest.approx(facts["attention"] * attention["cohort"]["factor"])
    assert facts["contribution"] == pytest.approx(layer(layer="contribution")["values"][3])
    assert facts["concepts"][0]["concept"] == leading["names"][leading["named"][3]]
    assert api.get(f"{root}/patch-facts", **spot | {"x_px": -5000}) is None

    def cosines(name):
        others = read_features(embedded / f"{name}.h5")
        return others @ features[3] / np.linalg.norm(others, axis=1) / np.linalg.norm(features[3])

    assert api.get(f"{root}/slides/{slide['id']}/similarity", **spot)["values"] == pytest.approx(
        cosines(slide["name"]), abs=1e-4
    )
    two_each = [np.sort(np.concatenate([cosines(s["name"]) for s in one["slides"]]))[-2:] for one in patients[1:]]

    def similar():
        found = api.get(f"{root}/similar", **spot)
        return [patch["score"] for patch in found["patches"]], found["patients_searched"] / found["patients"]

    exact = pytest.approx(np.sort(np.concatenate(two_each))[::-1][:24], abs=1e-4), 1
    with monkeypatch.context() as without_time_to_read:
        without_time_to_read.setattr(search, "_NUMBERS_READ", 1)
        assert similar() == exact
        forget_index(api.site)
        assert similar()[1] < 1
        run_jobs(api.site)
        assert similar() == exact
    forget_index(api.site)
    assert similar() == exact
    described = api.get(root)
    assert (described["out_of_date"], {stage["state"] for stage in described["stages"]}) == (False, {"done"})


def forget_index(site):
    with site.writing() as db:
        for table in (Job, Artifact):
            db.execute(delete(table).where(table.kind == "index"))
    (index,) = site.root.glob("artifacts/index-*")
    shutil.rmtree(index)


def test_an_index_that_fails_leaves_the_analysis_whole(api, cohort_files, quick, monkeypatch):
    monkeypatch.setitem(runner._TASKS, IndexPatches, failing := Mock(side_effect=MemoryError))
    analysis = api.start_analysis(*api.import_cohort(cohort_files), **quick)
    assert api.results(analysis)["counts"]["patients"] == 40
    assert failing.called
