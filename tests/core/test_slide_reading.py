"""Choosing and making levels, reading around damage, and the limits on a file and on its first open."""

import os
import tracemalloc
from functools import partial
from types import SimpleNamespace

import numpy as np
import openslide
import pytest
import tifffile

from benchmarks.large_slides import write_declaring, write_repeated_tiles
from slidesage.errors import SlideError, SlideSageError
from slidesage.features import embedding
from slidesage.features.store import FeatureSpace, Origin
from slidesage.progress import unwatched
from slidesage.slides.checking import check_here, first_open
from slidesage.slides.deep_zoom import deep_zoom_tile
from slidesage.slides.isolation import Limits, isolated
from slidesage.slides.patches import PatchGrid
from slidesage.slides.reader import Box, DamagedRegionError, Slide
from slidesage.slides.survey import survey_slide
from slidesage_cli import doctor
from tests.support.harm import crash, hold
from tests.support.slide_formats import reduced, scene, write_ome, write_svs
from tests.support.slides import damage_tiles

SCENE = scene(1920, 1200)


@pytest.fixture
def regions(monkeypatch):
    """The level and size of each read that OpenSlide is asked for in this process."""
    asked, read_region = [], openslide.OpenSlide.read_region

    def noting(slide, corner, level, size):
        asked.append((level, *size))
        return read_region(slide, corner, level, size)

    monkeypatch.setattr(openslide.OpenSlide, "read_region", noting)
    return asked


def test_a_level_that_is_a_little_too_small_is_still_chosen(tmp_path, regions):
    path = write_repeated_tiles(tmp_path / "a.tif", 2051, 2051, (1, 4))
    assert openslide.OpenSlide(path).get_best_level_for_downsample(4) == 0
    deep_zoom_tile(Slide(path), 10, 0, 0)
    assert {level for level, _, _ in regions} == {1}


def test_a_slide_of_one_level_gets_the_others_piece_by_piece(tmp_path, regions):
    path = write_repeated_tiles(tmp_path / "a.tif", 5120, 3072)
    check_here(path, tmp_path / "pyramid", unwatched)
    assert max(width * height for _, width, height in regions) <= 1024**2

    regions.clear()
    overview = (slide := Slide(path, tmp_path / "pyramid")).overview(640, 384)
    assert regions == []
    last_tile = reduced(slide.read(Box(4864, 2816, 256, 256), 256, 256), 8)
    assert np.abs(overview[-32:, -32:].astype(int) - last_tile).mean() < 8


def test_the_levels_in_subifds_are_used(tmp_path):
    path = write_ome(tmp_path / "a.ome.tif", SCENE, compression="jpeg")
    with tifffile.TiffFile(path) as tiff, path.open("rb+") as file:
        for offset in tiff.pages[1].dataoffsets:
            file.seek(offset)
            file.write(bytes(64))
    assert np.abs(Slide(path).overview(480, 300).astype(int) - reduced(SCENE, 4)).mean() < 2


@pytest.mark.parametrize("channels", [3, 4], ids=["by OpenSlide", "by tifffile"])
def test_tiles_that_were_never_written_are_glass(tmp_path, channels):
    tiles = iter([np.full((256, 256, channels), (90, 90, 90, 255)[:channels], np.uint8), None])
    layout = {"shape": (256, 512, channels), "dtype": np.uint8, "tile": (256, 256), "photometric": "rgb"}
    tifffile.imwrite(path := tmp_path / "a.tif", tiles, compression="zlib", **layout)
    slide = first_open(path)
    assert slide.read(Box(0, 0, 768, 256), 3, 1)[0, :, 0].tolist() == [90, 255, 255]
    assert slide.damaged_share == 0


def test_one_damaged_tile_is_counted_shown_grey_and_spoils_no_other(tmp_path):
    damage_tiles(path := write_svs(tmp_path / "a.svs", SCENE), [9])
    slide = first_open(path)
    for _ in range(2):
        with pytest.raises(DamagedRegionError):
            slide.read(Box(240, 240, 240, 240), 240, 240)
        assert np.abs(slide.read(Box(480, 240, 240, 240), 240, 240).astype(int) - SCENE[240:480, 480:720]).max() <= 8
    wrong = np.abs(deep_zoom_tile(slide, 11, 0, 0).astype(int) - SCENE[:512, :512]).max(axis=-1) > 8
    assert (wrong.sum(), wrong[240:480, 240:480].all()) == (240**2, True)
    slide.overview(1920, 1200)
    assert slide.damaged_share == pytest.approx(1 / 40, abs=0.005)


def test_damage_is_remembered_in_the_levels_that_were_made(tmp_path):
    damage_tiles(path := write_repeated_tiles(tmp_path / "a.tif", 4096, 2560), [17])
    slide = first_open(path)
    assert slide.damaged_share == pytest.approx(1 / 160, abs=0.003)
    with pytest.raises(DamagedRegionError):
        slide.read(Box(0, 0, 1024, 1024), 256, 256)
    assert slide.read(Box(1024, 0, 1024, 1024), 256, 256).max() < 255


def test_a_slide_that_is_more_than_a_tenth_damaged_fails(tmp_path):
    damage_tiles(path := write_svs(tmp_path / "a.svs", SCENE), range(8, 16))
    survey = survey_slide(path)
    assert (survey.status, survey.problem[:38]) == ("unreadable", "More than 10% of the slide is damaged.")


def test_the_self_test_notices_an_old_library_and_wrong_pixels(monkeypatch):
    assert "reads a known pattern rightly" in doctor._slides(None)
    read_region = openslide.OpenSlide.read_region

    def striped(slide, corner, level, size):
        region = read_region(slide, corner, level, size)
        region.paste((0, 0, 0, 255), (0, 10, size[0], 10 + level))
        return region

    monkeypatch.setattr(openslide.OpenSlide, "read_region", striped)
    with pytest.raises(SlideSageError, match="wrong pixels"):
        doctor._slides(None)
    monkeypatch.setattr(openslide, "__library_version__", "4.0.0")
    with pytest.raises(SlideSageError, match="known faults"):
        doctor._slides(None)


@pytest.mark.parametrize(
    ("width", "height", "tiled", "reason"),
    [
        (2_000_000, 100, True, "the limits are 1,000,000 a side"),
        (600_000, 600_000, True, "250 billion in all"),
        (150_000, 150_000, False, "the limit without one is 20 billion"),
        (300_000, 100, False, "at most 250,000 pixels wide"),
    ],
)
def test_too_many_pixels_are_refused_by_the_header(tmp_path, width, height, tiled, reason):
    with pytest.raises(SlideError, match=reason):
        first_open(write_declaring(tmp_path / "a.tif", width, height, tiled))


def test_too_many_bytes_are_refused_unread(tmp_path):
    os.truncate(path := write_svs(tmp_path / "a.svs", SCENE[:240, :240]), 101 * 10**9)
    with pytest.raises(SlideError, match="has 101 GB, and the limit is 100 GB"):
        first_open(path)
    path.unlink()


@pytest.mark.parametrize(
    ("work", "limits", "reason"),
    [
        (crash, Limits(), "crashed the program that reads it"),
        (partial(hold, 0), Limits(silence_s=0.2), r"no further for 0\.2 seconds"),
        (partial(hold, 300_000_000), Limits(memory_bytes=300_000_000), r"over 0\.3 GB of memory"),
    ],
    ids=["crash", "hang", "swelling"],
)
def test_a_reader_that_comes_to_harm_gives_a_reason(work, limits, reason):
    with pytest.raises(SlideError, match=reason):
        isolated(work, limits=limits)


def test_the_first_open_is_not_in_this_process(tmp_path, regions):
    assert first_open(write_svs(tmp_path / "a.svs", SCENE[:480, :480])).width_px == 480
    assert regions == []


def test_embedding_holds_a_small_part_of_its_features_at_a_time(tmp_path, monkeypatch):
    class Encoder:
        dimensions, batch_size = 4096, 100

        def stream(self, batches):
            return (np.ones((len(patches), self.dimensions), np.float32) for patches in batches)

    monkeypatch.setattr(embedding, "ROWS_AT_ONCE", 100)
    slide = SimpleNamespace(read=lambda box, width, height: np.zeros((height, width, 3), np.uint8))
    grid, space = PatchGrid(np.indices((60, 50)).reshape(2, -1).T, 1), FeatureSpace("", "", "", 1, 0.5, False)
    files = {"out": tmp_path / "a.h5", "journal": tmp_path / "journal"}
    tracemalloc.start()
    embedding.embed_slide(slide, grid, Encoder(), space, Origin("a", "", 0.5, 60, 50), **files)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < files["out"].stat().st_size / 4
