from dataclasses import replace

import numpy as np
import pytest
import shapely
import tifffile
from PIL import Image

from benchmarks.morphometry_plain import plain_compartments, plain_features
from slidesage.errors import SlideSageError, TableError
from slidesage.morphometry import crops
from slidesage.morphometry.aggregation import STATISTICS, aggregate, slide_rows
from slidesage.morphometry.compartments import COMPARTMENTS
from slidesage.morphometry.crops import Crop
from slidesage.morphometry.definitions import LAB, STANDARD
from slidesage.morphometry.measuring import measure_object, measure_slide
from slidesage.morphometry.objects import load_objects, object_rows, save_objects
from slidesage.morphometry.pictures import COLOURS, compartment_picture, crop_of, feature_picture, plain_picture
from slidesage.outlines.classes import classes_of
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.placing import frame_of
from slidesage.outlines.reading import read_drawing
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.outlines.storage import load_outlines
from slidesage.simulation.biopsies import MPP, simulate_biopsies
from slidesage.simulation.cortex import Traits, draw_cortex
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.reader import Slide, resized
from tests.support.slide_formats import swapping_profile, write_svs
from tests.support.slides import damage_tiles

NAMES = [feature.name for feature in STANDARD.features]
KIDNEY_CLASSES = classes_of({"": "tubules"})


def reference_case():
    pixels, mask = np.full((60, 60, 3), 240, np.uint8), np.zeros((60, 60), bool)
    mask[5:55, 5:55] = True
    pixels[mask] = 200, 120, 180
    pixels[8:28, 8:28] = pixels[40:52, 10:40] = 60, 40, 110
    pixels[10:30, 35:50] = 240, 235, 240
    return Crop(pixels, mask)


def standard(crop):
    return dict(zip(NAMES, measure_object(crop), strict=True))


def lossless(path, pixels):
    tifffile.imwrite(path, pixels, tile=(256, 256))
    return Slide(path)


def moved(outlines, move):
    objects = (replace(outline, shape=shapely.transform(outline.shape, move)) for outline in outlines.objects)
    return replace(outlines, objects=tuple(objects))


@pytest.fixture(scope="module")
def cortex(tmp_path_factory):
    pixels, outlines = draw_cortex(Traits(), np.random.default_rng(2), 320)
    return lossless(tmp_path_factory.mktemp("cortex") / "slide.tiff", pixels), outlines


def test_the_lab_definition_reproduces_the_labs_numbers():
    found = dict(zip((f.lab_name for f in LAB.features), measure_object(reference_case(), LAB), strict=True))
    by_compartment = {
        "{} Area": (760, 1440, 300),
        "Sum Distance Transform {}": (2660, 3891.505, 1000),
        "Mean Distance Transform {}": (3.5, 2.70243, 3.33333),
        "Max Distance Transform {}": (10, 8, 8),
        "Contrast {}": (43.40791, 1145.68475, 629.33333),
        "Homogeneity {}": (0.98193, 0.94238, 0.98870),
        "Correlation {}": (0.94638, 0.88060, 0.92716),
        "Energy {}": (0.80315, 0.68050, 0.91307),
    }
    expected = {
        name.format(compartment): value
        for name, values in by_compartment.items()
        for compartment, value in zip(("Nuclei", "Eosinophilic", "Luminal Space"), values, strict=True)
    }
    expected |= {"Nuclei Number": 2, "Mean Nuclear Area": 380, "Total Object Area": 2500, "Total Object Perimeter": 196}
    expected |= {"Mean Aspect Ratio Nuclei": 1.75367, "Standard Deviation Aspect Ratio Nuclei": 0.75367}
    expected |= {"Major Axis Length": 57.72348, "Minor Axis Length": 57.72348}
    assert len(found) == 72
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-6, abs=6e-6)


def test_the_lab_definition_measures_scanned_pixels_and_puts_zero_for_missing(tmp_path):
    pixels = reference_case().pixels
    pixels[10:30, 35:50] = 200, 120, 180
    outlines = Outlines(("a",), (Outline("square", "a", shapely.box(5, 5, 55, 55)),))
    table = measure_slide(lossless(tmp_path / "slide.tiff", pixels), 0.25, outlines, LAB)
    found = dict(zip(table.features, table.values[0], strict=True))
    assert (found["object_area_px2"], found["nuclei_area_px2"]) == (2500, 760)
    assert [found[f"lumen_{name}"] for name in ("mean_red", "max_distance_px", "contrast")] == [0, 0, 0]
    assert [found[f"lumen_{name}"] for name in ("homogeneity", "correlation", "energy")] == [1, 1, 1]


def test_the_standard_definition_agrees_with_scikit_image(cortex):
    slide, outlines = cortex
    for label in outlines.classes:
        crop = STANDARD.crop(slide, MPP, outlines.of(label)[0].shape)
        ours = dict(zip(COMPARTMENTS, STANDARD.split(crop.pixels, crop.mask, STANDARD.thresholds), strict=True))
        for name, plain in plain_compartments(crop.pixels, crop.mask).items():
            assert (plain != ours[name]).mean() < 0.002  # OpenCV rounds lightness to 8 bits.
        expected = dict.fromkeys(NAMES, np.nan) | plain_features(crop.pixels, crop.mask, ours, MPP)
        assert standard(crop) == pytest.approx(expected, rel=2e-3, nan_ok=True)


def test_the_standard_definition_avoids_the_labs_traps():
    flat = standard(reference_case())
    assert [flat[f"{name}_area_um2"] for name in COMPARTMENTS] == [760, 1440, 300]
    assert [flat[f"{name}_contrast"] for name in COMPARTMENTS] == [0, 0, 0]

    grain = np.random.default_rng(0).integers(-12, 12, (41, 41, 1))
    scar, cytoplasm = ((grain + colour).astype(np.uint8) for colour in ((196, 92, 168), (200, 170, 205)))
    found = standard(Crop(scar, np.ones((41, 41), bool)))
    assert (found["nuclei_count"], found["lumen_fraction"], found["pas_max_distance_um"]) == (0, 0, 21)
    assert np.isnan([found["lumen_mean_red"], found["nuclei_energy"], found["nuclei_mean_area_um2"]]).all()
    assert standard(Crop(cytoplasm, np.ones((41, 41), bool)))["lumen_fraction"] == 0


def test_no_standard_feature_repeats_another(cortex):
    values = measure_slide(cortex[0], MPP, cortex[1]).values
    assert np.unique(np.nan_to_num(values).round(7), axis=1).shape[1] == 72


@pytest.mark.parametrize("mpps", [(0.5, 0.25), (0.4653, 0.2277)])
def test_sizes_agree_within_3_percent_at_20_and_40_times(tmp_path, mpps):
    fine, outlines = draw_cortex(Traits(), np.random.default_rng(2), 256, 0.125)
    tables = []
    for mpp in mpps:
        side = round(256 / mpp)
        write_slide(tmp_path / f"{mpp}.tiff", resized(fine, side, side), mpp)
        scaled = moved(outlines, lambda points, side=side: points * side / len(fine))
        tables.append(measure_slide(Slide(tmp_path / f"{mpp}.tiff"), 256 / side, scaled))
    at_20, at_40 = (dict(zip(NAMES, table.values.T, strict=True)) for table in tables)
    for name in ("object_area_um2", "object_perimeter_um", "object_major_axis_um", "object_minor_axis_um"):
        assert at_20[name] == pytest.approx(at_40[name], rel=0.03), name
    # JPEG moves the edge of a few small nuclei by more than that, so compartments are compared over the slide.
    for name in ("nuclei_area_um2", "pas_area_um2", "lumen_area_um2"):
        assert at_20[name].mean() == pytest.approx(at_40[name].mean(), rel=0.03), name
    assert at_20["object_area_um2"] == pytest.approx([o.shape.area / 64 for o in outlines.objects], rel=0.005)


@pytest.mark.parametrize("mpp", [0.5, 0.25])
def test_a_quarter_turn_changes_nothing(tmp_path, mpp):
    pixels, outlines = draw_cortex(Traits(), np.random.default_rng(3), 256, mpp)
    outlines = moved(outlines, np.rint)  # Whole coordinates put edges through pixels' centres.
    turned = moved(outlines, lambda points: np.stack([points[:, 1], len(pixels) - points[:, 0]], axis=1))
    upright = measure_slide(lossless(tmp_path / "upright.tiff", pixels), mpp, outlines)
    on_its_side = measure_slide(lossless(tmp_path / "turned.tiff", np.rot90(pixels)), mpp, turned)
    np.testing.assert_allclose(on_its_side.values, upright.values, rtol=1e-6)


def test_real_pas_images_are_measured(data, tmp_path):
    masks = sorted((data / "kidney/pas_masks").rglob("*_mask_*.png"))
    nuclear_shares = []
    for number, mask in enumerate(masks):
        image = Image.open(mask.with_name(mask.name.partition("_mask_")[0] + ".png")).convert("RGB")
        slide, drawing = lossless(tmp_path / f"{number}.tiff", np.asarray(image)), read_drawing(mask)
        mpp = 2.0 if mask.stem.endswith(("capsule", "tuft")) else 1.0
        table = measure_slide(slide, mpp, fit_to_slide(drawing, {"Label 255": "structure"}, frame_of(slide, mpp)))
        total = dict(zip(NAMES, np.nansum(table.values, axis=0), strict=True))
        masked_um2 = np.count_nonzero(Image.open(mask).convert("L")) * mpp**2
        assert total["object_area_um2"] == pytest.approx(masked_um2, rel=0.01)
        nuclear_shares.append(total["nuclei_area_um2"] / total["object_area_um2"])
    assert len(masks) == 25
    assert 0.05 < np.median(nuclear_shares) < 0.2


def test_what_cannot_be_measured_is_named_and_missing(tmp_path, monkeypatch):
    write_slide(path := tmp_path / "slide.tiff", np.full((512, 512, 3), 200, np.uint8), MPP)
    damage_tiles(path, [3])
    monkeypatch.setattr(crops, "MOST_PIXELS", 10_000)
    boxes = {"fine": (9, 9, 49, 49), "speck": (3, 3, 3.2, 3.2), "vast": (0, 0, 200, 200), "torn": (300, 300, 340, 340)}
    outlines = Outlines(("a",), tuple(Outline(name, "a", shapely.box(*box)) for name, box in boxes.items()))
    table = measure_slide(Slide(path), MPP, outlines)
    assert np.isnan(table.values).all(axis=1).tolist() == [False, True, True, True]
    assert all(f"'{name}'" in " ".join(table.notes) for name in ("speck", "vast", "torn"))


def test_a_slide_has_288_values_and_an_absent_class_stays_missing(cortex):
    slide, outlines = cortex
    whole = measure_slide(slide, MPP, outlines)
    only_tubules = measure_slide(slide, MPP, replace(outlines, objects=tuple(outlines.of("tubules"))))
    table = aggregate({"whole": whole, "tubules": only_tubules})
    full, partial = slide_rows(table)
    assert table.values.shape == (2, 288)
    areas_um2 = [outline.shape.area * MPP**2 for outline in outlines.of("tubules")]
    assert partial["tubules.object_area_um2"] == pytest.approx(np.mean(areas_um2), rel=0.002)
    assert (full["tubules.count"], full["percent_globally_sclerotic"]) == (len(areas_um2), 50)
    assert (partial["arteries.object_area_um2"], partial["percent_globally_sclerotic"]) == (None, None)
    assert "no arteries and arterioles on 1 slide" in table.notes[0]

    (six,) = slide_rows(aggregate({"whole": whole}, list(STATISTICS)))
    for statistic, expected in {"sum": sum, "sd": np.std, "median": np.median, "min": min, "max": max}.items():
        assert six[f"tubules.object_area_um2.{statistic}"] == pytest.approx(expected(areas_um2), rel=0.01)
    assert six["globally_sclerotic_glomeruli.lumen_mean_red.sum"] is None


def test_definitions_and_thresholds_are_never_mixed(cortex):
    slide, outlines = cortex[0], replace(cortex[1], objects=cortex[1].objects[-1:])
    usual = measure_slide(slide, MPP, outlines)
    for other in ({"definition": LAB}, {"thresholds": replace(STANDARD.thresholds, pas=0.3)}):
        with pytest.raises(TableError, match="cannot be compared"):
            aggregate({"a": usual, "b": measure_slide(slide, MPP, outlines, **other)})
    with pytest.raises(SlideSageError, match="cannot be 200"):
        measure_slide(slide, MPP, outlines, STANDARD, LAB.thresholds)


@pytest.mark.parametrize("count", [0, 3])
def test_measurements_are_stored(cortex, tmp_path, count):
    table = measure_slide(cortex[0], MPP, replace(cortex[1], objects=cortex[1].objects[:count]))
    save_objects(table, tmp_path / "objects.npz")
    loaded = load_objects(tmp_path / "objects.npz")
    assert object_rows({"a": loaded}) == object_rows({"a": table})
    assert (loaded.thresholds, loaded.classes) == (STANDARD.thresholds, KIDNEY_CLASSES)


def test_pictures_show_the_compartment_that_is_measured():
    crop = reference_case()
    plain, preview = plain_picture(crop, 60), compartment_picture(crop, side_px=60)
    for name, at in {"nuclei": (15, 15), "pas": (35, 30), "lumen": (20, 42)}.items():
        assert preview[at] == pytest.approx(0.3 * plain[at] + 0.7 * np.array(COLOURS[name]), abs=1)
    lumen = feature_picture(crop, STANDARD.features[NAMES.index("lumen_area_um2")], side_px=60)
    assert (lumen != plain).any(axis=2).sum() == 300
    for definition in (STANDARD, LAB):
        assert all((feature_picture(crop, f, definition, side_px=60) != plain).any() for f in definition.features)


def test_pictures_follow_the_slides_profile_and_measurements_its_stored_colours(tmp_path):
    stored = np.full((512, 512, 3), (200, 120, 60), np.uint8)
    slide = Slide(write_svs(tmp_path / "a.svs", stored, iccprofile=swapping_profile()))
    crop = crop_of(slide, 0.5, Outline("one", "tubules", shapely.box(100, 100, 200, 200)))
    assert crop.pixels[50, 50].tolist() == pytest.approx([200, 120, 60], abs=8)
    assert plain_picture(crop)[160, 160].tolist() == pytest.approx([60, 120, 200], abs=8)


def test_morphometry_recovers_what_is_planted_in_structures_and_not_what_is_between_them(tmp_path):
    planted = simulate_biopsies(tmp_path, patients=10, side_um=320)
    tables = {
        name: measure_slide(Slide(tmp_path / f"slides/{name}.tiff"), MPP, load_outlines(outlines))
        for name, outlines in zip(planted, sorted((tmp_path / "outlines").iterdir()), strict=True)
    }
    rows = slide_rows(aggregate(tables))
    for trait, column in {"nuclear_density": "tubules.nuclei_fraction", "lumen_size": "tubules.lumen_fraction"}.items():
        assert np.corrcoef([getattr(own, trait) for own in planted.values()], [r[column] for r in rows])[0, 1] > 0.95

    calm, inflamed = (draw_cortex(Traits(interstitium=level), np.random.default_rng(0), 320) for level in (0, 1))
    assert calm[0].mean() - inflamed[0].mean() > 10
    measured = [
        measure_slide(lossless(tmp_path / f"{number}.tiff", pixels), MPP, outlines).values
        for number, (pixels, outlines) in enumerate((calm, inflamed))
    ]
    np.testing.assert_allclose(*(np.nanmean(values, axis=0) for values in measured), rtol=0.03)
