"""The index, against scoring every patch."""

import h5py
import numpy as np
import pytest

from slidesage.arrays import unit
from slidesage.concepts import index
from slidesage.features import store

SLIDES = [[700], [1], [40, 300, 5], [90], [250, 250]] * 4


@pytest.mark.parametrize("is_projected", [False, True])
def test_a_search_finds_the_best_patches_with_their_exact_scores(is_projected, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ROWS_AT_ONCE", 600)
    monkeypatch.setattr(index, "_MOST_AXES", 24)
    monkeypatch.setattr(index, "_CANDIDATES", 100)
    random = np.random.default_rng(0)
    mixing = random.normal(size=(48, 48)) / np.arange(1, 49)[:, None]
    projection = random.normal(size=(48, 32)).astype(np.float32) if is_projected else None
    slides = [[(1 + random.normal(size=(n, 48)) @ mixing).astype(np.float32) for n in own] for own in SLIDES]
    slides[0][0][5] = 0
    files = [[tmp_path / f"{patient}-{n}.h5" for n in range(len(own))] for patient, own in enumerate(slides)]
    for paths, own in zip(files, slides, strict=True):
        for path, features in zip(paths, own, strict=True):
            with h5py.File(path, "w") as file:
                file["features"] = features
    index.build_index(files, projection, tmp_path)
    bags = [unit(np.concatenate(own) @ (projection if is_projected else np.eye(48))) for own in slides]
    among = np.arange(len(bags)) != 3

    for direction in bags[3][:5]:
        each = [(score, p, row) for p in np.flatnonzero(among) for row, score in enumerate(bags[p] @ direction)]
        two_each = [one for p in range(len(bags)) for one in sorted(one for one in each if one[1] == p)[-2:]]
        scores, *places = zip(*sorted(two_each, reverse=True)[:12], strict=True)
        found = index.search_index(tmp_path, files, projection, direction, among, 12, 2)
        assert [one[:2] for one in found] == list(zip(*places, strict=True))
        assert [one.score for one in found] == pytest.approx(scores, abs=1e-5)
    assert index.search_index(tmp_path, files, projection, direction, among & False, 12, 2) == []
