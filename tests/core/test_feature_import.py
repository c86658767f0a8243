import hashlib
import json
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import h5py
import numpy as np
import pyarrow
import pytest
import shapely
import torch
import zarr
from pyarrow import parquet

from slidesage.errors import SlideSageError
from slidesage.features.importing import safe_zarr, source
from slidesage.features.importing.convert import import_features
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.names import PICKLE_SUFFIXES, feature_name, find_features
from slidesage.features.store import FeatureSpace, Origin, write_features
from slidesage.slides.patches import PatchGrid

VALUES = np.random.default_rng(0).normal(size=(12, 5)).astype(np.float16).astype(np.float32)
CELLS = np.array([(x, y) for x in range(4) for y in range(3)])
SHA256 = hashlib.sha256(VALUES.tobytes()).hexdigest()
TRIDENT = {"patch_size": 256, "patch_size_level0": 512, "target_magnification": 20, "savetodir": "job"}


def hdf5(path, attrs=None, **datasets):
    """`attrs` are by dataset, with "/" for the file's own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with h5py.File(path, "w") as file:
        file.update(datasets)
        for name, values in (attrs or {}).items():
            file[name].attrs.update(values)
    return path


def saved(path, content, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(content, path, **options)
    return path


def lazyslide(path, tables=("conch_tiles",), ids=range(12), version=3):
    """The tiles are stored in the reverse of the table's order."""
    root = zarr.open_group(path, mode="w", zarr_format=version)
    root.attrs["tile_spec"] = {"tiles": {"width": 256, "height": 256, "mpp": 0.5}}
    for name in tables:
        table = root.require_group("tables").create_group(name, attributes={"region": ["tiles"]})
        table.create_array("X", data=VALUES)
        table.create_group("obs").create_array("tile_id", data=np.array(ids))
    boxes = shapely.to_wkb(shapely.box(*(CELLS * 512).T, *(CELLS * 512 + 512).T))
    (path / "shapes/tiles").mkdir(parents=True)
    tiles = pyarrow.table({"tile_id": np.arange(12)[::-1], "geometry": boxes[::-1]})
    parquet.write_table(tiles, path / "shapes/tiles/shapes.parquet")
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out" / "slide.h5"


@pytest.fixture
def imports(out):
    """Imports a file, and checks that `VALUES` and the given corners arrived."""

    def run(path, corners=None, **layout):
        found = import_features(path, out, Layout(**layout))
        assert (found.patches, found.dimensions, found.sha256) == (12, 5, SHA256)
        json.dumps(asdict(found), allow_nan=False)
        with h5py.File(out) as file:
            np.testing.assert_array_equal(file["features"], VALUES)
            if corners is None:
                assert ("coords" in file, found.unit, found.side, found.extent) == (False, None, None, None)
                return found
            np.testing.assert_allclose(file["coords"], corners)
            assert file["coords"].dtype == {"px": np.int64, "um": np.float64}[found.unit]
            assert dict(file["coords"].attrs) == {"unit": found.unit, "patch_size_level0": found.side}
        assert found.extent == pytest.approx(corners.max(axis=0))
        return found

    return run


@pytest.fixture
def refuses(out):
    def run(path, words, **layout):
        out.unlink(missing_ok=True)
        with pytest.raises(SlideSageError, match=words):
            import_features(path, out, Layout(**layout))
        assert not list(out.parent.glob("*"))

    return run


@pytest.mark.parametrize(
    ("file", "name"),
    [("a.1.h5", "a.1"), ("a.svs.h5", "a"), ("a.ome.tif.PT", "a"), ("a.zarr.zip", "a"), ("a.b.zarr", "a.b")],
)
def test_only_known_suffixes_leave_a_name(file, name):
    assert feature_name(file) == name


def test_a_folder_gives_each_slides_features_and_nothing_beside_them(tmp_path):
    wanted = ["b.npy", "clam/h5_files/a.h5", "clam/pt_files/b.pt", "job/features_x/a.h5", "lone_coords.npy"]
    beside = ["b_coords.npy", "clam/pt_files/a.pt", "clam/patches/a.h5", "job/patches/a_patches.h5", "notes.txt"]
    for name in [*wanted, *beside, "job/slide_features_x/a.h5", ".old/a.h5", "._b.npy", "z.zarr/inner.h5"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_features(tmp_path) == [tmp_path / name for name in [*wanted, "z.zarr"]]
    assert find_features(tmp_path / "z.zarr") == [tmp_path / "z.zarr"]
    assert find_features(tmp_path / "b.npy") == [tmp_path / "b.npy"]
    assert PICKLE_SUFFIXES == (".pt", ".pth")


def test_hdf5_is_imported_without_the_heavy_libraries(tmp_path, out):
    code = (
        "import sys, pathlib, slidesage.features.importing.convert as c;"
        "c.import_features(*map(pathlib.Path, sys.argv[1:]));"
        "assert not {'torch', 'zarr', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, hdf5(tmp_path / "a.h5", features=VALUES), out], check=True)


def test_trident(tmp_path, imports):
    attrs = {"coords": TRIDENT, "features": {"encoder": "conch_v1"}}
    found = imports(hdf5(tmp_path / "a.h5", attrs, features=VALUES, coords=CELLS * 384), CELLS * 384, side=9)
    assert (found.tool, found.encoder, found.unit, found.side) == ("TRIDENT", "conch_v1", "px", 512)
    assert (found.patch_px, found.patch_mpp) == (256, 0.5)


@pytest.mark.parametrize("values", [VALUES, np.asfortranarray(VALUES), VALUES.astype(">f8")])
def test_tridents_pt_takes_its_encoder_and_coordinates_from_its_run(tmp_path, imports, values):
    path = saved(tmp_path / "features_uni_v2/a.pt", values)
    assert imports(path).encoder == "uni_v2"
    hdf5(tmp_path / "patches/a_patches.h5", {"coords": TRIDENT}, coords=CELLS * 512)
    found = imports(path, CELLS * 512)
    assert (found.tool, found.encoder, found.side) == ("TRIDENT", "uni_v2", 512)


def test_clams_side_is_the_stride_within_each_contour(tmp_path, imports):
    corners = CELLS * 256 + np.where(CELLS[:, :1] < 2, (0, 0), (-499, 5003))
    found = imports(hdf5(tmp_path / "a.h5", features=VALUES, coords=corners), corners)
    assert (found.tool, found.encoder, found.unit, found.side) == ("CLAM", None, "px", 256)


def test_clams_side_is_the_recorded_one_or_else_the_users_where_patches_overlap(tmp_path, imports):
    path = hdf5(tmp_path / "h5_files/a.h5", features=VALUES, coords=CELLS * 512)
    assert imports(path, CELLS * 512, side=600).side == 600
    attrs = {"patch_size": 256, "patch_level": 1, "downsample": (4.0001, 4.0002)}
    hdf5(tmp_path / "patches/a.h5", {"coords": attrs}, coords=CELLS * 512)
    assert imports(path, CELLS * 512, side=600).side == 1024


def test_clam_without_neighbours_keeps_its_features(tmp_path, imports):
    imports(hdf5(tmp_path / "a.h5", features=VALUES, coords=np.arange(24).reshape(12, 2)))


@pytest.mark.parametrize(
    ("attrs", "stride"),
    [
        ({"unit": "um", "tile_size_um": 256.0, "tile_size_px": 224, "feat_type": "tile"}, 256),
        ({"unit": "um", "tile_size": 256}, 256),
        ({}, 224),
    ],
)
def test_stamp_is_in_micrometres_and_stays_float16(tmp_path, imports, out, attrs, stride):
    attrs = {"/": attrs | {"extractor": np.bytes_("uni2")}}
    path = hdf5(tmp_path / "a.h5", attrs, feats=VALUES.astype(np.float16), coords=CELLS * float(stride))
    found = imports(path, CELLS * 256)
    assert (found.tool, found.encoder, found.unit, found.side) == ("STAMP", "uni2", "um", 256)
    with h5py.File(out) as file:
        assert file["features"].dtype == np.float16
    assert imports(shutil.copy(out, tmp_path / "again.h5"), CELLS * 256).unit == "um"


def test_our_own_files_say_everything(tmp_path, imports):
    space, origin = FeatureSpace("keep", "ab", "{}", 224, 0.45, True), Origin("a", "cd", 0.25, 9000, 9000)
    write_features(tmp_path / "a.h5", [VALUES], 5, PatchGrid(CELLS * 403, 403), space, origin)
    found = imports(tmp_path / "a.h5", CELLS * 403)
    assert (found.tool, found.encoder, found.side) == ("SlideSage", "keep", 403)
    assert (found.patch_px, found.patch_mpp, found.weights_sha256, found.slide_sha256) == (224, 0.45, "ab", "cd")


@pytest.mark.parametrize("version", [2, 3])
def test_lazyslide_joins_on_tile_id_as_a_folder_or_zipped_either_way(tmp_path, imports, version):
    store = lazyslide(tmp_path / "a.zarr", version=version)
    inside = shutil.make_archive(tmp_path / "b.zarr", "zip", store)
    around = shutil.make_archive(tmp_path / "c.zarr", "zip", tmp_path, "a.zarr")
    for path in (store, inside, around):
        found = imports(Path(path), CELLS * 512)
        assert (found.tool, found.encoder, found.side, found.patch_mpp) == ("LazySlide", "conch", 512, 0.5)


def test_one_of_several_lazyslide_tables_must_be_named(tmp_path, imports, refuses):
    store = lazyslide(tmp_path / "a.zarr", ("conch_tiles", "uni_tiles"))
    refuses(store, "conch_tiles, uni_tiles")
    assert imports(store, CELLS * 512, features="uni_tiles").encoder == "uni"


def test_unusable_stores_are_refused(tmp_path, refuses, monkeypatch):
    refuses(lazyslide(tmp_path / "a.zarr", ()), "no table")
    refuses(lazyslide(tmp_path / "b.zarr", ids=range(1, 13)), "do not match")
    both = Path(shutil.make_archive(tmp_path.with_name("both.zarr"), "zip", tmp_path))
    refuses(both, "exactly one")
    monkeypatch.setattr(safe_zarr, "MOST_ZIP_MEMBERS", 3)
    refuses(both, "over 3 files")


@pytest.mark.parametrize(("codec", "words"), [("pickle", "pickle|damaged"), ("base64", "encoded with base64")])
def test_a_store_may_name_only_plain_codecs(tmp_path, refuses, codec, words):
    store = lazyslide(tmp_path / "a.zarr", version=2)
    metadata = store / "tables/conch_tiles/X/.zarray"
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | {"filters": [{"id": codec}]}))
    refuses(store, words)


def test_a_store_that_lost_a_chunk_is_not_read_as_zeros(tmp_path, refuses):
    store = lazyslide(tmp_path / "a.zarr")
    (store / "tables/conch_tiles/X/c/0/0").unlink()
    refuses(store, "missing")


def test_any_hdf5_needs_its_names_and_its_unit(tmp_path, imports, refuses):
    path = hdf5(tmp_path / "a.hdf5", **{"run/emb": VALUES[None].astype(float), "run/xy": CELLS[None] * 112.5})
    refuses(path, "run/emb, run/xy")
    refuses(path, "no dataset called “emb”", features="emb")
    refuses(path, "unit", features="run/emb", coords="run/xy")
    imports(path, features="run/emb")
    assert imports(path, CELLS * 112.5, features="/run/emb", coords="run/xy", unit="um").side == 112.5
    refuses(path, "side of -1", features="run/emb", coords="run/xy", unit="um", side=-1)


def test_coordinates_that_only_resemble_a_tools_are_not_guessed(tmp_path, refuses):
    refuses(hdf5(tmp_path / "a.h5", features=VALUES, coords=CELLS * 256.0), "unit")
    refuses(hdf5(tmp_path / "b.h5", feats=VALUES, coords=CELLS * 256), "unit")


def test_npy_with_and_without_coordinates(tmp_path, imports, refuses):
    np.save(path := tmp_path / "a.1.npy", np.asfortranarray(VALUES))
    imports(path)
    np.save(tmp_path / "a.1_coords.npy", CELLS * 100)
    refuses(path, "unit")
    assert imports(path, CELLS * 100, unit="px", side=200).side == 200
    np.save(path, np.array([[{}]]))
    refuses(path, "pickled")


def test_tensors(tmp_path, imports, out):
    tensor = torch.tensor(VALUES, requires_grad=True)
    imports(saved(tmp_path / "a.pt", tensor[None]))
    imports(saved(tmp_path / "b.pth", tensor.half(), _use_new_zipfile_serialization=False))
    imports(saved(tmp_path / "c.pt", {"features": tensor, "coords": CELLS * 9, "name": "c"}), CELLS * 9, unit="px")
    import_features(saved(tmp_path / "d.pt", tensor.bfloat16()), out)
    with h5py.File(out) as file:
        np.testing.assert_array_equal(file["features"], tensor.detach().bfloat16().float())


@pytest.mark.filterwarnings("ignore:Validating sparse tensor")
def test_a_pt_holds_only_numbers_and_runs_nothing(tmp_path, refuses):
    class MakesAFile:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for content in (MakesAFile(), np.array([[{}]]), [torch.ones(2, 2)], torch.eye(2).to_sparse(), "text"):
        refuses(saved(tmp_path / "a.pt", content), "other than tensors")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("datasets", "words"),
    [
        ({"features": np.array([[np.nan, np.nan], [1, 2], [-np.inf, 0], [1e300, 0]])}, "3 of 4 rows"),
        ({"features": VALUES[:0], "coords": CELLS[:0]}, "empty"),
        ({"features": VALUES[0], "coords": CELLS}, "whole slide"),
        ({"features": VALUES[:1], "coords": CELLS}, "whole slide"),
        ({"features": VALUES, "coords": CELLS[:11]}, "12 rows of features but 11"),
        ({"features": VALUES, "coords": CELLS * np.nan}, "not finite"),
        ({"features": VALUES, "coords": VALUES}, "5 columns"),
        ({"features": np.stack([VALUES, VALUES])}, r"shape \[2, 12, 5\]"),
        ({"features": VALUES.astype("S4")}, "not real numbers"),
        ({"coords": CELLS}, "only the patches' coordinates"),
    ],
)
def test_unusable_values_are_refused(tmp_path, refuses, datasets, words):
    refuses(hdf5(tmp_path / "a.h5", **datasets), words)


def test_hdf5_may_not_read_other_files(tmp_path, refuses):
    other = hdf5(tmp_path / "other.h5", features=VALUES)
    refuses(hdf5(tmp_path / "a.h5", features=h5py.ExternalLink(other, "features")), "link to another file")
    links = {"deep/door": h5py.ExternalLink(other, "/"), "features": h5py.SoftLink("/deep/door/features")}
    refuses(hdf5(tmp_path / "b.h5", **links), "link to another file")
    with h5py.File(tmp_path / "c.h5", "w") as file:
        file.create_dataset("features", (2, 2), "f4", external=[(other, 0, 16)])
    refuses(tmp_path / "c.h5", "stored in another file")
    with h5py.File(tmp_path / "d.h5", "w") as file:
        virtual = h5py.VirtualLayout(VALUES.shape, "f4")
        virtual[:] = h5py.VirtualSource(other, "features", VALUES.shape)
        file.create_virtual_dataset("features", virtual)
    refuses(tmp_path / "d.h5", "virtual")


@pytest.mark.parametrize(
    ("shape", "words"), [((10**12, 512), "limits"), ((10**6, 10**4), "limits"), ((10**6, 512), "never written")]
)
def test_a_tiny_file_may_not_declare_a_huge_array(tmp_path, refuses, shape, words):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("features", shape, "f4", chunks=(1, 512))[0] = 1
    refuses(tmp_path / "a.h5", words)


def test_damaged_files_get_a_sentence(tmp_path, refuses):
    np.save(tmp_path / "a.npy", VALUES)
    zipped = Path(shutil.make_archive(tmp_path / "a.zarr", "zip", lazyslide(tmp_path / "a.zarr")))
    for path in (
        hdf5(tmp_path / "a.h5", features=VALUES),
        saved(tmp_path / "a.pt", VALUES),
        tmp_path / "a.npy",
        zipped,
    ):
        for content in (path.read_bytes()[:-50], b"", b"not features"):
            path.write_bytes(content)
            refuses(path, "damaged|cut short")
    refuses(tmp_path / "gone.h5", "does not exist")
    refuses(tmp_path / "a.csv", "not a feature file")


def test_blocks_add_up_and_a_stopped_import_leaves_nothing(tmp_path, imports, out, monkeypatch):
    monkeypatch.setattr(source, "ROWS_AT_ONCE", 5)
    path, shares = hdf5(tmp_path / "a.h5", features=VALUES, coords=CELLS), []

    def stop_midway(done):
        shares.append(done)
        if done > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        import_features(path, out, progress=stop_midway)
    assert (shares, list(out.parent.iterdir())) == ([0, 1 / 3, 2 / 3], [])
    imports(path, CELLS)


def test_a_real_clam_file(data, out):
    (path,) = find_features(data / "clam")
    found = import_features(path, out)
    assert (found.tool, found.patches, found.dimensions, found.side) == ("CLAM", 195, 1024, 256)
    with h5py.File(path, locking=False) as theirs, h5py.File(out) as ours:
        for name in ("features", "coords"):
            np.testing.assert_array_equal(ours[name], theirs[name])


def test_real_tensors(data, out):
    paths = find_features(data / "kirc/features")
    assert len(paths) == 500
    for path in paths[::25]:
        assert import_features(path, out).unit is None
        with h5py.File(out) as file:
            np.testing.assert_array_equal(file["features"], torch.load(path, weights_only=True))
