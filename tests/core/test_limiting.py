import h5py
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from slidesage.features import store
from slidesage.features.limiting import Threshold, covered_share, in_areas, mean_over, under
from slidesage.features.overlap import transfer
from slidesage.slides.patches import PatchGrid
from tests.support.properties import SEEDED


def lattice(side, count, stride=None):
    return PatchGrid(np.indices((count, count)).reshape(2, -1).T * (stride or side), side)


@SEEDED
@given(st.lists(st.tuples(st.floats(0, 600), st.floats(0, 600), st.floats(20, 300)), min_size=1, max_size=3))
def test_the_covered_share_is_the_area_that_shapely_cuts(discs):
    shape, grid = shapely.union_all([shapely.Point(x, y).buffer(r) for x, y, r in discs]), lattice(100, 6)
    squares = shapely.box(*grid.corners_px.T, *(grid.corners_px + 100).T)
    assert covered_share(grid, shape) == pytest.approx(
        shapely.area(shapely.intersection(squares, shape)) / 1e4, abs=0.06
    )


def test_a_patch_must_be_half_included_and_a_stroke_of_ink_excludes_it():
    row = PatchGrid(np.array([(0, 0), (100, 0), (200, 0), (300, 0)]), 100)
    assert in_areas(row, shapely.box(60, 0, 350, 100), None).tolist() == [False, True, True, True]
    assert in_areas(row, None, shapely.box(180, 0, 205, 100)).tolist() == [True, False, True, True]
    assert not in_areas(row, shapely.box(0, 0, 400, 100), shapely.box(0, 0, 400, 30)).any()
    assert not in_areas(row, shapely.MultiPolygon(), None).any()


def test_the_two_sides_of_a_threshold_share_out_the_patches_that_have_a_score():
    scores, cohort = np.array([0.1, 0.5, 0.9, np.nan]), np.linspace(0, 1, 11)
    assert Threshold("above", 50, "percentile").passed(scores, cohort).tolist() == [False, True, True, False]
    assert Threshold("below", 0.5, "score").passed(scores, cohort).tolist() == [True, False, False, False]


def test_a_second_encoders_scores_are_averaged_by_area():
    scored, read = PatchGrid(np.array([(0, 0), (100, 0)]), 100), PatchGrid(np.array([(70, 0), (200, 0)]), 40)
    np.testing.assert_allclose(mean_over(np.array([1.0, 5.0]), scored, read), [2, np.nan])


@SEEDED
@given(st.sets(st.integers(0, 35), min_size=1), st.integers(40, 260))
def test_a_second_encoder_keeps_patches_for_all_the_attention_and_none_elsewhere(rows, side):
    kept, other = lattice(100, 6)[np.array(sorted(rows))], lattice(side, 600 // side + 1)
    attention = transfer(np.full(len(kept), 1 / len(kept)), kept, other[under(kept, other)])
    assert (attention.sum(), attention.all()) == (pytest.approx(1), True)


def test_a_subset_of_a_subset_reads_as_those_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ROWS_AT_ONCE", 7)
    features, grid = np.random.default_rng(0).normal(size=(36, 3)).astype(np.float32), lattice(10, 6)
    whole, first, second = (tmp_path / name / "features.h5" for name in "abc")
    whole.parent.mkdir()
    with h5py.File(whole, "w") as file:
        file["features"], file["coords"] = features, grid.corners_px / 2
        file["coords"].attrs.update(unit="um", patch_size_level0=5)
    store.write_subset(first, whole, np.isin(np.arange(36), [1, 2, 6, 21, 22, 35]))
    store.write_subset(second, first, np.arange(6) != 1)
    rows = [1, 6, 21, 22, 35]
    np.testing.assert_array_equal(store.read_features(second), features[rows])
    np.testing.assert_array_equal(store.read_rows(second, np.array([1, 4])), features[[6, 35]])
    np.testing.assert_array_equal(store.read_grid(second, 0.5).corners_px, grid.corners_px[rows])
    assert store.count_patches(second) == 5
