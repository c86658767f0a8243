import numpy as np
import pytest

from slidesage.simulation.slide_files import write_slide
from slidesage.slides.patches import PatchSize, patch_grid
from slidesage.slides.reader import resized
from slidesage.slides.survey import survey_slide
from slidesage.slides.tissue import TissueSettings, find_tissue
from tests.support import scenes
from tests.support.scenes import EOSIN, MPP, PENS, disc, line, overview, scanned, septa

LEFT, MIDDLE, RIGHT = (disc(x, 200, 80) for x in (100, 300, 500))
GLASS_AROUND = ~(disc(100, 200, 86) | disc(300, 200, 86) | disc(500, 200, 86))


def mask_of(pixels, **settings):
    return find_tissue(pixels, MPP, TissueSettings(**settings)).mask


@pytest.mark.parametrize("pen", PENS)
def test_pen_beside_and_across_tissue_is_left_out_and_measured(pen):
    tissue, strokes = disc(300, 220, 150), line((60, 130), (540, 300), 40) | line((80, 30), (520, 30), 30)
    near_strokes = line((60, 130), (540, 300), 64) | line((80, 30), (520, 30), 54)
    pixels = overview([(tissue, EOSIN)], [(strokes, PENS[pen])])
    found = find_tissue(pixels, MPP)
    assert found.mask[strokes].mean() < 0.01
    assert found.mask[tissue & ~near_strokes].mean() > 0.99
    assert (found.ink[strokes].mean() > 0.99, found.ink[~near_strokes].any()) == (True, False)
    assert mask_of(pixels, keep_ink=True)[tissue & strokes].mean() > 0.9


@pytest.mark.parametrize("colour", [(190, 40, 60), (50, 35, 80), (70, 120, 200), (70, 160, 140), scenes.DAB])
def test_blood_packed_nuclei_trichrome_and_dab_are_not_taken_for_pen(colour):
    assert mask_of(overview([(LEFT, EOSIN), (MIDDLE, colour)]))[MIDDLE].mean() > 0.99


def test_no_real_tissue_is_taken_for_pen_or_glass(tiles):
    random = np.random.default_rng(0)
    for kind in tiles.kinds:
        mosaic = np.vstack([np.hstack([tiles.for_slide(kind, random) for _ in range(8)]) for _ in range(8)])
        found = find_tissue(resized(mosaic, len(mosaic) // 16, len(mosaic) // 16), MPP)
        assert (found.mask.mean() > 0.9, found.ink.any()) == (True, False), kind


@pytest.mark.parametrize(("dark", "pale"), [(scenes.HAEMATOXYLIN, scenes.FADED), (scenes.DAB, scenes.COUNTERSTAIN)])
def test_pale_tissue_and_fat_are_kept_beside_dark_stain(dark, pale):
    mask = mask_of(overview([(LEFT, dark), (MIDDLE, pale), (septa(RIGHT), (232, 205, 224))]))
    assert min(mask[part].mean() for part in (LEFT, MIDDLE, RIGHT)) > 0.9
    assert not mask[GLASS_AROUND].any()


def test_each_step_of_sensitivity_keeps_paler_tissue_and_none_keeps_glass():
    pixels = overview([(LEFT, EOSIN), (MIDDLE, scenes.FADED), (RIGHT, scenes.BARELY_STAINED)])
    masks = [mask_of(pixels, sensitivity=level) for level in range(-2, 3)]
    kept = [sum(mask[part].mean() > 0.9 for part in (LEFT, MIDDLE, RIGHT)) for mask in masks]
    assert (kept[0], kept[2], kept[4], kept) == (1, 2, 3, sorted(kept))
    assert not any(mask[GLASS_AROUND].any() for mask in masks)


@pytest.mark.parametrize("glass", [(243, 243, 243), (238, 234, 220), (222, 228, 236)])
@pytest.mark.parametrize("unscanned", [0, 255])
def test_tinted_glass_and_unscanned_areas_are_not_tissue_or_pen(glass, unscanned):
    pixels = overview([(LEFT, EOSIN)], glass=glass)
    pixels[:, 250:] = unscanned
    found = find_tissue(pixels, MPP)
    assert found.mask[LEFT].all()
    assert not found.mask[~disc(100, 200, 86)].any()
    assert found.ink.mean() < 0.01


def test_a_needle_core_and_an_image_of_nothing_but_tissue_are_kept_and_dust_is_not():
    core, dust = line((40, 60), (560, 330), 12), disc(500, 60, 3)
    assert not mask_of(overview()).any()
    mask = mask_of(overview([(core | dust, EOSIN)]))
    assert (mask[core].all(), mask[dust].any(), mask.sum() < 1.1 * core.sum()) == (True, False, True)
    for colour in (EOSIN, scenes.FADED):
        assert mask_of(overview([(np.ones(scenes.SHAPE, bool), colour)])).mean() > 0.95


def corners_um(path, pixels, mpp, size):
    write_slide(path, scanned(pixels, mpp), mpp)
    survey = survey_slide(path)
    return patch_grid(survey.mask, survey.width_px, survey.height_px, survey.mpp, size).corners_px * survey.mpp


@pytest.mark.parametrize(("mpp", "patch_mpp"), [(0.5, 0.5), (0.5, 1), (1, 2), (2, 2)])
def test_tissue_in_one_corner_gives_patches_there_at_any_scale(tmp_path, mpp, patch_mpp):
    corner = np.zeros(scenes.SHAPE, bool)
    corner[64:96, 96:160] = True
    side_um = round(128 * patch_mpp)
    found = corners_um(tmp_path / "a.tiff", overview([(corner, EOSIN)])[:96, :160], mpp, PatchSize(128, patch_mpp))
    assert found.tolist() == [[x, y] for y in range(512, 768, side_um) for x in range(768, 1280, side_um)]


def test_scanners_whose_scales_are_not_round_give_one_grid_on_ragged_tissue(tmp_path):
    pixels = overview([(disc(45, 40, 29) | line((70, 60), (118, 20), 14), EOSIN)])[:80, :128]
    fine, coarse = (corners_um(tmp_path / f"{mpp}.tiff", pixels, mpp, PatchSize(128, 0.5)) for mpp in (0.2527, 0.499))
    assert len(fine) > 50
    assert fine == pytest.approx(coarse, abs=0.5)
