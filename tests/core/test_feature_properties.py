"""Any features on any lattice, through each kind of file."""

import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slidesage.errors import SlideError
from slidesage.features.importing.convert import import_features
from slidesage.features.importing.corners import commonest_stride
from slidesage.features.importing.layout import Layout
from slidesage.features.store import read_features, read_grid
from tests.core.test_feature_import import TRIDENT, hdf5, saved
from tests.support.properties import SEEDED, damaged

_CELLS = st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=6).map(
    lambda cells: np.array(sorted(cells | {(x, y) for x in range(3) for y in range(3)}))
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("features")


@SEEDED
@given(_CELLS, st.integers(16, 2048), st.tuples(st.integers(-999, 10**5), st.integers(0, 10**5)), st.randoms())
def test_the_stride_is_found_wherever_the_lattice_starts_and_in_any_order(cells, stride, origin, random):
    corners = (cells * stride + origin)[random.sample(range(len(cells)), len(cells))]
    assert commonest_stride(corners.astype(float)) == stride


@SEEDED
@given(_CELLS, st.integers(1, 9), st.sampled_from(["<f2", "<f4", ">f4", "<f8", "<i2"]), st.sampled_from([0.25, 0.5]))
def test_every_kind_of_file_gives_the_same_values_and_squares(folder, cells, dimensions, dtype, mpp):
    values = (np.random.default_rng(dimensions).normal(size=(len(cells), dimensions)) * 9).astype(dtype)
    corners, in_um = cells * 512, {"/": {"unit": "um", "tile_size_um": 512 * mpp}}
    np.save(folder / "npy.npy", values)
    np.save(folder / "npy_coords.npy", corners * mpp)
    files = {
        hdf5(folder / "trident.h5", {"coords": TRIDENT}, features=values, coords=corners): Layout(),
        hdf5(folder / "clam.h5", features=values[None], coords=corners): Layout(),
        hdf5(folder / "stamp.h5", in_um, feats=values, coords=corners * mpp): Layout(),
        saved(folder / "named.pt", {"features": values, "coords": corners}): Layout(unit="px"),
        folder / "npy.npy": Layout(unit="um"),
    }
    for path, layout in files.items():
        import_features(path, out := folder / "out.h5", layout)
        np.testing.assert_array_equal(read_features(out), values.astype(np.float32))
        assert (read_grid(out, mpp).corners_px.tolist(), read_grid(out, mpp).side_px) == (corners.tolist(), 512)


def test_overlapping_patches_on_a_40x_slide_keep_their_origin_and_their_whole_footprint(folder):
    corners, values = np.indices((4, 4)).reshape(2, -1).T * 256 + (1000, 3000), np.zeros((16, 2), np.float32)
    values[6] = 1
    said = {"features": {"encoder": "conch_v1"}, "coords": TRIDENT | {"level0_magnification": 40, "overlap": 128}}
    in_um = {"/": {"unit": "um", "tile_size_um": 128, "tile_size_px": 256}}
    for path in (
        hdf5(folder / "trident.h5", said, features=values, coords=corners),
        hdf5(folder / "stamp.h5", in_um, feats=values, coords=corners * 0.25),
    ):
        import_features(path, out := folder / "out.h5")
        hot = read_grid(out, 0.25).box(int(read_features(out)[:, 0].argmax()))
        assert (hot.x_px, hot.y_px, hot.width_px, hot.height_px) == (1256, 3512, 512, 512)


@SEEDED
@given(st.data())
def test_a_damaged_array_gives_what_numpy_reads_or_a_sentence(folder, data):
    np.save(path := folder / "damaged.npy", np.ones((4, 8), np.float32))
    path.write_bytes(data.draw(damaged(path.read_bytes())))
    try:
        found = import_features(path, folder / "out.h5")
    except SlideError:
        return
    assert found.sha256 == hashlib.sha256(np.load(path).astype("<f4", order="C").tobytes()).hexdigest()
