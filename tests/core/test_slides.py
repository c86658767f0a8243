import numpy as np
import openslide
import pytest
import tifffile

from slidesage.errors import SlideError
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.deep_zoom import TILE_PX, deep_zoom_tile
from slidesage.slides.formats import find_files, slide_name
from slidesage.slides.patches import PatchSize, patch_grid
from slidesage.slides.reader import Box, Slide, resized
from slidesage.slides.scale import declared_scale
from slidesage.slides.survey import survey_slide
from tests.support.slides import block_of_tissue, glass, write_bad_slides

AT_20X = PatchSize(256, 0.5)


def grid_of(path, size=AT_20X):
    survey = survey_slide(path)
    return patch_grid(survey.mask, survey.width_px, survey.height_px, survey.mpp, size)


def test_three_kinds_of_bad_slide_are_three_states(tmp_path):
    surveys = [survey_slide(path) for path in write_bad_slides(tmp_path)]
    assert [survey.status for survey in surveys] == ["unreadable", "needs_scale", "no_tissue"]
    assert all(survey.problem for survey in surveys)
    assert survey_slide(tmp_path / "unscaled.tiff", mpp=0.5).tissue_mm2 == pytest.approx(0.256**2, rel=0.1)


def test_a_scale_for_slides_without_one_yields_to_the_files_own(tmp_path):
    write_slide(tmp_path / "a.tiff", block_of_tissue(), 0.25)
    assert survey_slide(tmp_path / "a.tiff", if_unstated_mpp=1).mpp == 0.25
    assert survey_slide(tmp_path / "a.tiff", mpp=1).mpp == 1


def test_a_truncated_slide_is_unreadable(tmp_path):
    write_slide(path := tmp_path / "a.tiff", block_of_tissue(), 0.5)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert survey_slide(path).status == "unreadable"


@pytest.mark.parametrize(
    ("name", "status", "width_px", "mpp"),
    [
        ("CMU-1-Small-Region.svs", "ok", 2220, 0.499),
        ("tcga-cr-7395-01a-01-ts1.svs", "needs_scale", 4443, None),
        ("boxes.tiff", "needs_scale", 300, None),
    ],
)
def test_real_slides(data, name, status, width_px, mpp):
    survey = survey_slide(data / "slides" / name)
    assert (survey.status, survey.width_px, survey.mpp) == (status, width_px, mpp)


@pytest.mark.parametrize(
    "stated",
    [
        {},
        {"mpp-x": "0.027"},
        {"mpp-x": "352.8"},
        {"mpp-x": "nan"},
        {"mpp-x": "0.25", "mpp-y": "0.5"},
        {"mpp-x": "0.25", "objective-power": "20"},
    ],
)
def test_a_missing_implausible_or_contradictory_scale_is_not_believed(stated):
    mpp, problem = declared_scale({f"openslide.{name}": value for name, value in stated.items()})
    assert mpp is None
    assert problem.startswith("The file")


def test_pixels_are_openslides(data):
    path = data / "slides" / "CMU-1-Small-Region.svs"
    theirs = np.asarray(openslide.OpenSlide(path).read_region((901, 1203), 0, (300, 200)))[..., :3]
    assert np.array_equal(Slide(path).read(Box(901, 1203, 300, 200), 300, 200), theirs)


def test_what_lies_outside_the_slide_is_white_not_black(tmp_path):
    write_slide(tmp_path / "a.tiff", block_of_tissue(), 0.5)
    assert Slide(tmp_path / "a.tiff").read(Box(1000, 1000, 100, 100), 100, 100)[50:, 50:].min() == 255


def test_one_scene_at_20x_and_at_40x_gives_the_same_patches(tmp_path):
    scene = block_of_tissue(4096)
    write_slide(tmp_path / "40x.tiff", scene, 0.25)
    write_slide(tmp_path / "20x.tiff", resized(scene, 2048, 2048), 0.5)
    fine, coarse = grid_of(tmp_path / "40x.tiff"), grid_of(tmp_path / "20x.tiff")
    assert (fine.side_px, coarse.side_px) == (512, 256)
    assert coarse.corners_px.tolist() == [[x, y] for y in range(512, 1536, 256) for x in range(512, 1536, 256)]
    assert np.array_equal(fine.corners_px, 2 * coarse.corners_px)


def test_a_slide_too_coarse_for_the_patches_is_not_enlarged(tmp_path):
    write_slide(tmp_path / "a.tiff", block_of_tissue(), 1.0)
    with pytest.raises(SlideError, match="scanned at 10×, too coarse for patches at 20×"):
        grid_of(tmp_path / "a.tiff")
    assert len(grid_of(tmp_path / "a.tiff", PatchSize(256, 1.0))) == 4


@pytest.mark.parametrize("downsamples", [(1,), (1, 4, 16)])
def test_a_marker_in_the_far_corner_is_in_the_same_place_at_every_level(tmp_path, downsamples):
    width, height, marker = 6415, 1039, (6144, 768)
    pixels = glass(width, height)
    pixels[marker[1] : marker[1] + 128, marker[0] : marker[0] + 128] = 0
    with tifffile.TiffWriter(path := tmp_path / "a.tiff") as tiff:
        for d in downsamples:  # As scanners do it: whole blocks are averaged, and the odd edge is dropped.
            level = resized(pixels[: height // d * d, : width // d * d], width // d, height // d)
            tiff.write(level, tile=(256, 256), compression="zlib", subfiletype=int(d > 1))
    slide = Slide(path)
    for level in range(8, 14):
        scale = 2 ** (13 - level)
        column, row = (corner // scale // TILE_PX for corner in marker)
        dark = deep_zoom_tile(slide, level, column, row)[..., 0] < 120
        found = (np.argwhere(dark).mean(axis=0)[::-1] + 0.5 + np.array([column, row]) * TILE_PX) * scale
        assert found == pytest.approx(np.add(marker, 64), abs=scale / 4)
    assert deep_zoom_tile(slide, 13, 13, 0) is deep_zoom_tile(slide, 14, 0, 0) is None


def test_only_known_suffixes_leave_a_name():
    names = [slide_name(name) for name in ("a.1.svs", "b.ome.tif", "C.NDPI", "d.2")]
    assert names == ["a.1", "b", "C", "d.2"]


def test_slides_are_found_at_any_depth_but_not_hidden_ones(tmp_path):
    for name in ("a.svs", "deep/er/b.TIF", "._a.svs", ".cache/c.svs", "notes.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in find_files(tmp_path)] == ["a.svs", "b.TIF"]
