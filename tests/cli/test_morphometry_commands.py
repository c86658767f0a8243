import json
import shutil

import h5py
import numpy as np
import pytest

from slidesage.errors import SlideSageError
from slidesage.outcomes.mapping import ColumnMapping, Outcome
from slidesage.outcomes.targets import Observed
from slidesage_backend.morphometry.settings import MeasurementSettings
from slidesage_cli.fuse import usual_horizon
from slidesage_cli.morphometry import Inputs, measure
from tests.support.morphometry import rows
from tests.support.server import slidesage


def test_the_horizon_is_two_years_or_without_a_unit_the_median_time():
    outcomes = [Outcome("", Observed(time, True), None, (), {}) for time in (1, 7, 90)]
    mappings = [ColumnMapping("id", time_unit=unit) for unit in ("days", "months", "years", None)]
    assert [usual_horizon(mapping, outcomes) for mapping in mappings] == [730.5, 24, 2, 7]


def test_predicted_outlines_never_land_among_the_given_ones(biopsies, tmp_path):
    for outlines in (tmp_path, tmp_path / "predicted"):
        inputs = Inputs(biopsies / "slides", None, outlines, [], 1, None, train=True, quick=True)
        with pytest.raises(SlideSageError, match="Choose another --out"):
            measure(inputs, MeasurementSettings(), tmp_path, None)


def test_morphometry_and_then_fuse(biopsies, tmp_path):
    outlines, out = shutil.copytree(biopsies / "outlines", tmp_path / "outlines"), tmp_path / "measured"
    (outlines / "BX-024.geojson").write_text("{")
    command = "morphometry", biopsies / "slides", "--outlines", outlines, "--out", out
    mistaken = slidesage(*command, "--layer", "ducts=tubules", check=False)
    assert (mistaken.returncode, "where the layers are 'arteries'" in mistaken.stderr) == (1, True)
    read_at_first = set(out.glob(".slidesage/artifacts/drawing-*"))

    measured = slidesage(*command)

    assert "BX-024: 'BX-024.geojson' cannot be read" in measured.stderr
    slides, objects = (rows((out / name).read_bytes()) for name in ("slides.csv", "objects.csv"))
    assert (len(slides), len(slides[0])) == (23, 3 + 5 + 288)
    assert len(objects) == sum(int(value) for row in slides for name, value in row.items() if name.endswith(".count"))
    assert set(out.glob(".slidesage/artifacts/drawing-*")) == read_at_first

    # Each encoder has one dimension that follows a planted trait.
    random = np.random.default_rng(0)
    for trait in ("nuclear_density", "lumen_size"):
        (tmp_path / trait).mkdir()
        for row in rows((biopsies / "truth.csv").read_bytes()):
            with h5py.File(tmp_path / trait / f"{row['patient']}.h5", "w") as file:
                file["features"] = random.standard_normal((4, 16)) + 30 * float(row[trait]) * (np.arange(16) == 7)
    fused = slidesage(
        *("fuse", "--features", tmp_path / "nuclear_density", tmp_path / "lumen_size", "--out", tmp_path / "fused"),
        *(
            "--morphometry",
            out / "objects.csv",
            "--outcomes",
            biopsies / "outcomes.csv",
        ),
        *("--time", "months", "--event", "eskd"),
    )

    summary = json.loads((tmp_path / "fused/summary.json").read_text())
    assert (summary["patients"], summary["outcome"]) == (23, "Event within 24 months")
    assert summary["verdict"] in fused.stdout
    assert len(rows((tmp_path / "fused/metrics.csv").read_bytes())) == 5 * 2 * 2
    ranked = rows((tmp_path / "fused/dimensions.csv").read_bytes())
    assert [(top["dimension"], top["feature"].split(" · ")[1][:3]) for top in ranked[::16]] == [
        ("7", "Nuc"),
        ("7", "Lum"),
    ]
