from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import affinity

from slidesage.errors import OutlineError
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.placing import Frame
from slidesage.outlines.raster import filled, smoothed, traced
from slidesage.outlines.reading import read_drawing
from slidesage.outlines.shapes import Drawing, Outline, Outlines, areas_only
from slidesage.outlines.storage import as_geojson, load_outlines, save_outlines
from slidesage.slides.reader import Box

MAPPING = {"Tubule": "tubules", "Done": "complete"}
TISSUE = np.pad(np.ones((4, 4), bool), ((5, 1), (5, 1)))
FRAME = Frame(10_000, 10_000, 0.5, tissue=TISSUE)
TUBULES = [shapely.Point(x, y).buffer(50) for x in range(5200, 9000, 900) for y in range(5200, 9000, 900)]


def drawing_of(shapes, scale=1.0, **fields):
    objects = (Outline(f"t{n}", "Tubule", affinity.scale(s, scale, scale, origin=(0, 0))) for n, s in enumerate(shapes))
    return Drawing("test", ("Tubule",), tuple(objects), **fields)


def test_filling_agrees_with_shapely():
    random = np.random.default_rng(0)
    x, y = np.meshgrid(3 + (np.arange(40) + 0.5) * 0.75, -2 + (np.arange(25) + 0.5) * 0.8)
    for _ in range(30):
        shape = areas_only(shapely.make_valid(shapely.Polygon(random.uniform(-10, 40, (12, 2)))))
        assert np.array_equal(filled(shape, Box(3, -2, 30, 20), 40, 25), shapely.contains_xy(shape, x, y))


def test_an_edge_through_pixel_centres_fills_alike_whichever_way_up():
    shape, box = shapely.Polygon([(0, 0), (9, 0), (20, 11), (20, 20), (4.5, 20), (4.5, 4.5)]), Box(0, 0, 20, 20)
    turned = shapely.transform(shape, lambda p: np.stack([p[:, 1], 20 - p[:, 0]], axis=1))
    assert np.array_equal(np.rot90(filled(shape, box, 20, 20)), filled(turned, box, 20, 20))


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_a_traced_mask_fills_the_same_pixels(share):
    mask = np.random.default_rng(0).random((24, 30)) < share
    squares = traced(mask, 7, 3)
    assert squares.area == mask.sum()
    assert smoothed(squares).is_valid
    assert np.array_equal(filled(smoothed(squares), Box(7, 3, 30, 24), 30, 24), mask)


def test_outlines_that_fit_need_no_note():
    outlines = fit_to_slide(drawing_of(TUBULES), MAPPING, FRAME)
    assert (len(outlines.of("tubules")), len(outlines.classes), outlines.notes) == (25, 4, ())


def test_outlines_at_and_beyond_the_edge_are_named():
    strays = [shapely.box(9950, 6000, 10_050, 6100), shapely.box(10_100, 0, 10_200, 100)]
    outlines = fit_to_slide(drawing_of([*strays, *TUBULES]), MAPPING, FRAME)
    assert (len(outlines.objects), outlines.objects[0].shape.area) == (26, 5000)
    assert outlines.notes == (
        "Left out as outside the slide (1 outline): 't1'.",
        "Cut at the slide's edge (1 outline): 't0'.",
    )


@pytest.mark.parametrize("drawn_at", [2, 4, 0.5, 0.25])
def test_a_wrong_scale_is_refused_with_the_one_that_fits(drawn_at):
    drawing = drawing_of(TUBULES, drawn_at)
    with pytest.raises(OutlineError, match=f"scale them by {1 / drawn_at:g},"):
        fit_to_slide(drawing, MAPPING, FRAME)
    assert fit_to_slide(drawing, MAPPING, FRAME, 1 / drawn_at).objects[0].shape.equals(TUBULES[0])


def test_a_doubtful_scale_is_noted_where_no_tissue_mask_can_settle_it():
    notes = fit_to_slide(drawing_of(TUBULES, 0.25, mpp=2.0), MAPPING, replace(FRAME, tissue=None)).notes
    for line, words in zip(notes, ("top left", "drawn at 2 µm/px", "typically 12 µm across"), strict=True):
        assert words in line


@pytest.mark.parametrize("from_scanned_corner", [True, False])
@pytest.mark.parametrize("offset", [0, -5000])
def test_the_scanned_areas_offset_is_added_once(from_scanned_corner, offset):
    drawn = [affinity.translate(shape, offset, offset) for shape in TUBULES]
    drawing = drawing_of(drawn, from_scanned_corner=from_scanned_corner)
    outlines = fit_to_slide(drawing, MAPPING, Frame(10_000, 10_000, 0.5, Box(5000, 5000, 4000, 4000)))
    assert outlines.objects[0].shape.bounds == pytest.approx(TUBULES[0].bounds)
    assert bool(outlines.notes) == (from_scanned_corner != bool(offset))


def test_a_mask_is_stretched_over_a_slide_of_its_shape():
    outlines = fit_to_slide(drawing_of(TUBULES, 0.1, extent_px=(1000, 1000)), MAPPING, FRAME)
    assert outlines.objects[0].shape.bounds == pytest.approx(TUBULES[0].bounds)
    with pytest.raises(OutlineError, match="not the shape of the slide"):
        fit_to_slide(drawing_of(TUBULES, 0.1, extent_px=(1000, 800)), MAPPING, FRAME)


def test_stored_outlines_come_back_and_exported_ones_land_in_place(tmp_path):
    objects = (Outline("ring", "tubules", TUBULES[0] - TUBULES[0].centroid.buffer(9), predicted=True),)
    outlines = Outlines(("tubules", "arteries"), objects, (shapely.box(5000, 5000, 6000, 6000),), ("A note.",))
    save_outlines(outlines, tmp_path / "stored.geojson")
    assert load_outlines(tmp_path / "stored.geojson") == outlines

    frame = Frame(10_000, 10_000, 0.5, Box(100, 200, 9000, 9000))
    (tmp_path / "qupath.geojson").write_bytes(as_geojson(outlines, frame.scanned))
    for name in ("stored.geojson", "qupath.geojson"):
        again = fit_to_slide(read_drawing(tmp_path / name), {"tubules": "tubules", "complete": "complete"}, frame)
        assert again.predicted
        assert again.complete == outlines.complete
        assert again.objects[0].shape.equals_exact(objects[0].shape, 1e-6)
