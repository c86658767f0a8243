"""Decoding a file's tiles directly, against OpenSlide's pixels."""

import cv2
import imagecodecs
import numpy as np
import openslide
import pytest
import simplejpeg
import tifffile

from slidesage.slides.patches import PatchGrid, read_patches
from slidesage.slides.reader import Box, DamagedRegionError, Slide, resized
from slidesage.slides.sources.mosaic import Mosaic
from tests.support.slide_formats import scene, write_ome, write_svs

GRAINY = (scene(1200, 960) - np.random.default_rng(0).integers(0, 60, (240, 300, 1)).repeat(4, 0).repeat(4, 1)).astype(
    np.uint8
)
CODINGS = {
    "YCbCr": {},
    "RGB": {"compressionargs": {"outcolorspace": "rgb"}},
}


def by_openslide(path, x, y, width, height, level=0):
    return np.asarray(openslide.OpenSlide(path).read_region((x, y), level, (width, height)).convert("RGB"))


def assert_reads_directly(path, monkeypatch):
    expected, slide = by_openslide(path, 131, 77, 800, 800), Slide(path)
    slide.read(Box(0, 0, 1, 1), 1, 1)
    slide.display(Box(0, 0, 2, 2), 1, 1)
    monkeypatch.delattr(openslide.OpenSlide, "read_region")
    assert np.array_equal(slide.read(Box(131, 77, 800, 800), 800, 800), expected)
    shown = slide.display(Box(132, 78, 798, 798), 399, 399)
    assert 0 < np.abs(shown.astype(int) - resized(expected[1:-1, 1:-1], 399, 399)).mean() < 4


@pytest.mark.parametrize("coding", CODINGS)
def test_the_pixels_are_openslides(tmp_path, monkeypatch, coding):
    assert_reads_directly(write_svs(tmp_path / "a.svs", GRAINY, **CODINGS[coding]), monkeypatch)


@pytest.mark.parametrize("name", ["CMU-1-Small-Region.svs", "tcga-cr-7395-01a-01-ts1.svs"], ids=["JPEG", "JPEG 2000"])
def test_the_pixels_of_real_scans_are_openslides(data, monkeypatch, name):
    assert_reads_directly(data / "slides" / name, monkeypatch)


@pytest.mark.parametrize("width_px", [1200, 1199], ids=["on its grid", "off it"])
def test_an_encoder_gets_openslides_pixels_from_a_reduced_level_too(tmp_path, width_px):
    slide = Slide(path := write_svs(tmp_path / "a.svs", GRAINY[:, :width_px]))
    reported = openslide.OpenSlide(path).level_downsamples[1]
    for at in (400, 402):
        corner = round(at / 4 * reported)
        assert np.array_equal(
            slide.read(Box(at, at, 400, 400), 100, 100), by_openslide(path, corner, corner, 100, 100, 1)
        )


def test_where_tags_and_tiles_disagree_on_colours_openslide_decides(tmp_path):
    with tifffile.TiffFile(path := write_svs(tmp_path / "a.svs", GRAINY), mode="r+") as tiff:
        tiff.pages.first.tags["PhotometricInterpretation"].overwrite(2)
    assert np.abs((expected := by_openslide(path, 0, 0, 480, 480)).astype(int) - GRAINY[:480, :480]).mean() > 20
    assert np.array_equal(Slide(path).read(Box(0, 0, 480, 480), 480, 480), expected)
    assert np.array_equal(Slide(path).display(Box(0, 0, 480, 480), 240, 240), resized(expected, 240, 240))


def test_a_decoder_that_is_only_nearly_openslides_serves_no_encoder_at_any_level(tmp_path, monkeypatch):
    path, decode = write_svs(tmp_path / "a.svs", GRAINY), simplejpeg.decode_jpeg
    monkeypatch.setattr(simplejpeg, "decode_jpeg", lambda stored, **how: decode(stored, **how) ^ 1)
    for level, side in enumerate([400, 100]):
        expected = by_openslide(path, 400, 400, side, side, level)
        assert np.array_equal(Slide(path).read(Box(400, 400, 400, 400), side, side), expected)


@pytest.mark.parametrize("side_px", [487, 507, 521, 537, 563])
def test_a_patch_of_a_40x_scan_is_the_mean_over_each_pixels_area(side_px):
    pixels = GRAINY[:side_px, :side_px]
    error = resized(pixels, 256, 256) - cv2.resize(pixels.astype(float), (256, 256), interpolation=cv2.INTER_AREA)
    assert abs(error.mean()) < 0.125  # What rounding gives an exact halving.
    assert np.abs(error).mean() < 0.35


def test_a_pass_over_a_slide_decodes_each_tile_once(tmp_path, monkeypatch):
    slide, decode, decoded = Slide(write_svs(tmp_path / "a.svs", GRAINY)), simplejpeg.decode_jpeg, []
    slide.read(Box(0, 0, 1, 1), 1, 1)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    monkeypatch.setattr(
        simplejpeg, "decode_jpeg", lambda stored, **how: decoded.append(stored) or decode(stored, **how)
    )
    grid = PatchGrid(100 * np.indices((9, 12)).reshape(2, -1).T[:, ::-1], 100)
    assert np.array_equal(list(read_patches(slide, grid, 100))[14], by_openslide(slide.path, 200, 100, 100, 100))
    assert len(decoded) == len(set(decoded)) == 20


def test_a_tile_is_forgotten_once_all_of_it_has_been_read(tmp_path):
    (path := tmp_path / "a").touch()
    decoded = []
    mosaic = Mosaic(path, (16, 16), (8, 8), lambda file, index: decoded.append(index) or GRAINY[:8, :8])
    for y, times in ((0, 1), (3, 1), (6, 1), (0, 2)):
        mosaic.read(0, y, 8, 3)
        assert decoded.count(0) == times


@pytest.mark.parametrize("kind", ["Aperio", "OME", "JPEG 2000"])
def test_a_tile_that_breaks_off_midway_is_damage_and_no_picture(tmp_path, kind):
    path = tmp_path / "a.tif"
    if kind == "OME":
        write_ome(path, GRAINY, tile=(240, 240), compression="jpeg")
    elif kind == "Aperio":
        write_svs(path, GRAINY)
    else:
        corners = [(y, x) for y in range(0, 480, 240) for x in range(0, 1200, 240)]
        tiles = (imagecodecs.jpeg2k_encode(GRAINY[y : y + 240, x : x + 240], 40, codecformat="j2k") for y, x in corners)
        layout = {"shape": (480, 1200, 3), "dtype": np.uint8, "tile": (240, 240), "photometric": "rgb"}
        tifffile.imwrite(path, tiles, compression=33005, description="Aperio\n|MPP = 0.5", metadata=None, **layout)
    with tifffile.TiffFile(path, mode="r+") as tiff:
        page = tiff.pages[int(kind == "OME")].aspage()
        sizes = list(page.databytecounts)
        tiff.filehandle.seek(page.dataoffsets[6] + sizes[6] // 2 - 2)
        tiff.filehandle.write(b"\xff\xd9")
        page.tags["TileByteCounts"].overwrite([*sizes[:6], sizes[6] // 2, *sizes[7:]])
    slide = Slide(path)
    for read in (slide.read, slide.display):
        with pytest.raises(DamagedRegionError):
            read(Box(240, 240, 240, 240), 120, 120)
        assert np.abs(read(Box(480, 240, 240, 240), 240, 240).astype(int) - GRAINY[240:480, 480:720]).mean() < 4
