"""Seeded properties of the geometry of reading, and of the parsers for what comes with a slide."""

import io
import math
import tarfile
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slidesage.errors import SlideError
from slidesage.slides.archives import safe_path, unpack
from slidesage.slides.deep_zoom import TILE_PX, deep_zoom_tile
from slidesage.slides.dicom import header_of
from slidesage.slides.file_sets import named_parts
from slidesage.slides.patches import PatchSize, patch_grid
from slidesage.slides.reader import Box, Slide
from slidesage.slides.sources.ome import read_ome
from slidesage.slides.sources.source import whole_downsample
from slidesage_backend.uploads.bundles import bundled
from tests.support.properties import SEEDED, damaged
from tests.support.slide_formats import reduced, scene, write_dicom, write_ome, write_svs

SCENE = scene(1037, 779)
SCALES = st.floats(0.2, 0.55)
NAMES = st.text("abü (),_-", min_size=1, max_size=8).map(lambda name: f"x{name}.dat")


@pytest.fixture(scope="module")
def slides(tmp_path_factory):
    """Odd-sized, one read by OpenSlide and one by tifffile."""
    folder = tmp_path_factory.mktemp("slides")
    return Slide(write_svs(folder / "a.svs", SCENE)), Slide(write_ome(folder / "a.ome.tif", SCENE))


@SEEDED
@given(st.integers(0, 700), st.integers(0, 440), st.integers(1, 40), st.integers(1, 40), st.sampled_from([1, 2, 4, 8]))
def test_any_box_at_any_reduction_is_that_part_of_the_scene(slides, x, y, width, height, by):
    expected = reduced(SCENE[y : y + height * by, x : x + width * by], by).astype(int)
    for slide, tolerance in zip(slides, (8, 0 if by == 1 else 2), strict=True):
        assert np.abs(slide.read(Box(x, y, width * by, height * by), width, height) - expected).max() <= tolerance


@SEEDED
@given(st.integers(-300, 1200), st.integers(-300, 900), st.integers(1, 300), st.integers(1, 300))
def test_a_box_over_any_edge_is_the_scene_on_white(slides, x, y, width, height):
    around = np.pad(SCENE, [(300, 500), (300, 500), (0, 0)], constant_values=255)[y + 300 :, x + 300 :]
    for slide, tolerance in zip(slides, (40, 0), strict=True):
        read = slide.read(Box(x, y, width, height), width, height)
        assert np.abs(read.astype(int) - around[:height, :width]).max() <= tolerance


def test_the_viewers_tiles_cover_each_level_exactly(slides):
    for level in range(12):
        height, width = (math.ceil(side / 2 ** (11 - level)) for side in SCENE.shape[:2])
        rows, columns = range(math.ceil(height / TILE_PX)), range(math.ceil(width / TILE_PX))
        whole = np.vstack([np.hstack([deep_zoom_tile(slides[1], level, c, r) for c in columns]) for r in rows])
        assert whole.shape == (height, width, 3)
    assert np.array_equal(whole, SCENE)


@SEEDED
@given(st.integers(20_000, 300_000), st.integers(20_000, 300_000), st.sampled_from([2, 3, 4, 16, 64]), st.booleans())
def test_a_level_whose_size_was_rounded_has_a_whole_reduction(width, height, by, up):
    level = tuple((math.ceil if up else math.floor)(side / by) for side in (width, height))
    assert whole_downsample((width, height), level, width / level[0]) == by
    assert whole_downsample((width, height), (level[0], level[1] + 5), width / level[0]) is None


@SEEDED
@given(SCALES, SCALES)
def test_two_scanners_give_one_grid_in_microns_across_a_whole_slide(one_mpp, other_mpp):
    def corners_um(mpp):
        width, height = round(200 * 128 / mpp), round(2 * 128 / mpp)
        return patch_grid(np.ones((16, 1600), bool), width, height, mpp, PatchSize(256, 0.5)).corners_px * mpp

    assert len(corners_um(one_mpp)) == 400
    assert np.abs(corners_um(one_mpp) - corners_um(other_mpp)).max() <= (one_mpp + other_mpp) / 2


def ome_xml(size, unit):
    pixels = f'SizeX="90" SizeY="70" PhysicalSizeX="{size}" PhysicalSizeXUnit="{unit}" SignificantBits="12"'
    channels = '<Channel Name="Blue"/><Channel Name="Green"/><Channel Name="Red"/>'
    return f'<OME xmlns="urn:ome"><Image><Pixels {pixels}>{channels}</Pixels></Image></OME>'


@SEEDED
@given(SCALES, st.sampled_from([("µm", 1), ("nm", 1000), ("mm", 0.001), ("m", 1e-6)]))
def test_ome_xml_gives_its_scale_in_any_unit(mpp, unit):
    ome = read_ome(ome_xml(mpp * unit[1], unit[0]), 90, 70)
    assert (ome.across_mpp, ome.bits, ome.order) == (pytest.approx(mpp), 12, (2, 1, 0))


@SEEDED
@given(damaged(ome_xml(0.5, "µm").encode()) | st.floats().map(lambda size: ome_xml(size, "mm").encode()))
def test_damaged_ome_xml_gives_a_number_or_nothing(xml):
    mpp = read_ome(xml.decode(errors="replace"), 90, 70).across_mpp
    assert mpp is None or 0 < mpp < math.inf


@SEEDED
@given(st.lists(NAMES, unique=True), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["=", " = ", "\t=\t"]))
def test_an_index_gives_its_parts_however_it_is_spaced(names, newline, equals):
    lines = ["[DATAFILE]", f"FILE_COUNT{equals}9", *(f"FILE_{n}{equals}{name}" for n, name in enumerate(names))]
    assert list(named_parts(newline.join(lines).encode("utf-8-sig"))) == names


@SEEDED
@given(st.text("a./\\:C\0 ", max_size=8))
def test_no_name_in_an_index_or_an_archive_leads_out_of_its_folder(tmp_path_factory, name):
    folder = tmp_path_factory.getbasetemp().resolve() / "slide"
    inside = [place] if (place := safe_path(name)) else []
    with suppress(SlideError):
        inside += named_parts(f"FILE_0={name}".encode())
    assert all(folder in (folder / place).resolve().parents for place in inside)


def archive_of(suffix, members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") if suffix == ".zip" else tarfile.open(fileobj=content, mode="w") as archive:
        for name, data in members.items():
            if suffix == ".zip":
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
            else:
                (member := tarfile.TarInfo(name)).size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def unpacked(suffix, content):
    with tempfile.TemporaryDirectory() as folder:
        (archive := Path(folder, f"a{suffix}")).write_bytes(content)
        unpack(archive, out := Path(folder, "out"))
        return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@SEEDED
@given(st.sampled_from([".zip", ".tar"]), st.dictionaries(NAMES | NAMES.map("a/{}".format), st.binary(), max_size=3))
def test_an_archive_gives_back_its_files(suffix, members):
    assert unpacked(suffix, archive_of(suffix, members)) == members


@SEEDED
@given(damaged(archive_of(".zip", {"a/b.svs": b"pixels" * 9})))
def test_a_damaged_zip_gives_its_bytes_or_a_reason(content):
    with suppress(SlideError):
        assert set(unpacked(".zip", content).values()) <= {b"pixels" * 9}


@pytest.fixture(scope="module")
def dicom(tmp_path_factory):
    return write_dicom(tmp_path_factory.mktemp("dicom"), SCENE[:16, :16])


@SEEDED
@given(st.data())
def test_a_damaged_dicom_header_is_read_or_left_to_the_check(tmp_path_factory, dicom, data):
    content = dicom.read_bytes()
    start, length = data.draw(st.integers(0, 700)), data.draw(st.integers(1, 8))
    (path := tmp_path_factory.mktemp("dicom") / "a.dcm").write_bytes(content[:start] + content[start + length :])
    header = header_of(path)
    assert header is None or header.is_slide == bool(header.series)


PARTS = ["a.mrxs", "a/Slidedat.ini", "a/D0.dat", "b.vms", "b.jpg", "c.svs", "c.png", "IM01", "d.dcm", "e.zip", "f.txt"]


@SEEDED
@given(st.sets(st.tuples(st.sampled_from(["", "x/", "x/y/"]), st.sampled_from(PARTS)).map("".join)))
def test_each_dropped_slide_is_sent_once_or_passed_over(paths):
    bundles, passed_over = bundled(sorted(paths))
    told = [*(path for bundle in bundles for path in bundle.paths), *passed_over]
    assert len(told) == len(set(told))
    assert {path for path in paths if not path.endswith((".dat", ".txt"))} <= set(told) <= paths
