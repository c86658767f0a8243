"""The morphometry paper's tiles, their mean, and outlines from two sources."""

import h5py
import numpy as np
import pytest
import shapely

from slidesage.features import store
from slidesage.morphometry.embeddings import pool
from slidesage.outlines.combining import completed
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.otsu import otsu_grid
from slidesage.slides.patches import PatchSize
from slidesage.slides.reader import Slide
from tests.support.slides import PINK, glass


def test_a_tile_is_kept_up_to_nine_tenths_background(tmp_path):
    pixels = glass(1024, 512)
    for column, rows in enumerate((256, 32, 16, 0)):  # All of a tile, an eighth, a sixteenth, and none.
        pixels[:rows, 256 * column : 256 * (column + 1)] = PINK
    write_slide(tmp_path / "slide.tiff", pixels, 0.5)

    assert otsu_grid(Slide(tmp_path / "slide.tiff"), 0.5, PatchSize(256, 0.5)).corners_px.tolist() == [[0, 0], [256, 0]]


def test_a_patients_vector_is_the_mean_of_all_their_tiles(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ROWS_AT_ONCE", 4)
    slides = {tmp_path / f"{n}.h5": np.random.default_rng(n).standard_normal((n, 6), np.float32) for n in (11, 2, 5)}
    for path, features in slides.items():
        with h5py.File(path, "w") as file:
            file["features"] = features
    first, second, third = slides

    pooled = pool([[first, second], [third]])

    assert pooled.vectors[0] == pytest.approx(np.vstack([slides[first], slides[second]]).mean(axis=0), abs=1e-6)
    assert (pooled.rows[0] == [slides[first].argmax(axis=0), slides[first].argmin(axis=0)]).all()
    assert (pooled.extremes[:, 1] == [features.min(axis=0) for features in slides.values()]).all()


def test_predictions_fill_only_what_is_not_outlined():
    def outlines(*lefts, predicted):
        return tuple(Outline(str(x), "tubules", shapely.box(x, 0, x + 10, 10), predicted) for x in lefts)

    given = Outlines(("tubules",), outlines(0, 200, predicted=False), complete=(shapely.box(0, 0, 100, 100),))

    both = completed(given, Outlines(("tubules",), outlines(1, 50, 202, 300, predicted=True)))

    assert [(one.name, one.predicted) for one in both.objects] == [("0", False), ("200", False), ("300", True)]
    assert completed(given, Outlines(("tubules",), ())).objects == given.objects
