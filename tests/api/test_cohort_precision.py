"""One precision for a cohort, whatever hardware its slides land on and whenever they come."""

import shutil

import h5py
import pytest

from slidesage import devices
from slidesage.encoders import arithmetic, fidelity  # noqa: F401 (they must know the true hardware)
from slidesage.errors import SlideSageError
from slidesage.mil import sweep
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_cli import embed
from tests.support.jobs import attempts


@pytest.fixture
def fast_in(monkeypatch):
    """Sets which precision the worker prefers. It can run any."""

    def prefer(precision):
        for module in (devices, embed):
            monkeypatch.setattr(module, "fast_precisions", lambda device: [precision])

    return prefer


def precisions_in(files):
    found = []
    for path in files:
        with h5py.File(path) as file:
            found.append(file["features"].attrs["precision"])
    return sorted(found)


def stored(site):
    return precisions_in(site.root.glob("artifacts/features-*/*.h5"))


def test_a_cohort_keeps_its_precision_and_a_model_takes_it_along(api, site, inbox, cohort_files, quick, fast_in):
    files = shutil.copytree(cohort_files, inbox / "cohort")
    late, external = (path.rename(files / path.name) for path in sorted(files.glob("slides/*"))[-2:])
    cohort, outcome_set = api.import_cohort(files)
    fast_in("float16")
    analysis = api.start_analysis(cohort, outcome_set, **quick)
    assert api.results(analysis)["settings"]["precision"] == "float16"
    assert "in float16 arithmetic" in api.get(f"/analyses/{analysis}/record")["methods"]

    fast_in("bfloat16")
    assert not api.get(f"/analyses/{analysis}")["out_of_date"]
    api.upload(cohort, late)
    api.post(f"/analyses/{analysis}/start")
    assert api.results(analysis)["counts"]["patients"] == 39
    assert stored(site) == ["float16"] * 39

    (model_file := inbox / "model.zip").write_bytes(api.download(analysis, "model.zip").content)
    api.post("/models", path=str(model_file))
    api.upload(other := api.new_cohort("External"), external)
    applied = api.start_analysis(other, None, **quick, model=api.checked_model()["id"])
    assert api.results(applied)["settings"]["precision"] == "float16"
    assert stored(site) == ["float16"] * 40

    exact = api.start_analysis(other, None, **quick, model=api.checked_model()["id"], exact=True)
    assert api.results(exact)["settings"]["precision"] == "float32"
    assert stored(site) == ["float16"] * 40 + ["float32"]


def test_exact_features_that_a_cohort_has_are_not_made_again(api, site, cohort_files, quick, fast_in, monkeypatch):
    fast_in("float16")
    cohort, outcome_set = api.import_cohort(cohort_files)
    with monkeypatch.context() as patch:
        patch.setattr(fidelity, "LEAST_COSINE", 1.1)
        analysis = api.start_analysis(cohort, outcome_set, **quick)
        assert api.results(analysis)["settings"]["precision"] == "float32"
    api.request("DELETE", f"/analyses/{analysis}")
    assert api.results(api.start_analysis(cohort, outcome_set, **quick))["settings"]["precision"] == "float32"
    assert attempts(site, "features") == 40


def test_exact_arithmetic_holds_for_training_too(api, cohort_files, quick, monkeypatch):
    monkeypatch.setattr(sweep, "has_bfloat16", lambda device: True)
    monkeypatch.setattr(sweep, "_WORTH_NARROWING", 0)
    cohort = api.import_cohort(cohort_files)
    for exact, precision in ((True, "float32"), (False, "bfloat16")):
        analysis = api.start_analysis(*cohort, **quick, exact=exact)
        assert api.results(analysis)["settings"]["training_precision"] == precision


def test_a_folder_of_features_has_one_precision(api, site, inbox, cohort_files, quick, fast_in):
    def run(slides, out, overwrite=False, **settings):
        embed.embed_all(site.settings, slides, inbox / out, AnalysisSettings(**quick, **settings), None, overwrite)

    first, second = sorted(cohort_files.glob("slides/*"))[:2]
    fast_in("float16")
    run([first], "fast")
    fast_in("bfloat16")
    run([second], "fast")
    assert precisions_in(inbox.glob("fast/*.h5")) == ["float16"] * 2
    with pytest.raises(SlideSageError, match="a cohort must have one precision"):
        run([second], "fast", overwrite=True, exact=True)

    run([second], "mixed", exact=True)
    shutil.copy(inbox / "fast" / f"{first.stem}.h5", inbox / "mixed")
    assert "differ in their precision" in api.import_features(api.new_cohort(), inbox / "mixed")["problem"]
