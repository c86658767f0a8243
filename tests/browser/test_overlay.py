"""The overlay against a marker in the slide's own pixels, by what is on the screen."""

import io
import re
import uuid

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from slidesage.simulation.slide_files import write_slide
from tests.browser.gestures import button
from tests.support.server import wait_for
from tests.support.slides import glass

WIDTH_PX, HEIGHT_PX, MPP = 9001, 6703, 0.25
X_PX, Y_PX, SIDE_PX = 7013, 5189, 448
"""Far from the origin, where a wrong scale would show most, and on no lattice of patches or tiles."""
MARKER, HOTTEST = (200, 0, 0), (253, 231, 37)
TOLERANCE_PX = 2


@pytest.fixture
def viewer(start_server, open_page, tmp_path):
    """A page, and the address at which it shows the marked slide under a map whose one hot patch is the marker."""
    pixels = glass(WIDTH_PX, HEIGHT_PX)
    pixels[Y_PX : Y_PX + SIDE_PX, X_PX : X_PX + SIDE_PX] = MARKER
    write_slide(tmp_path / "marked.tiff", pixels, MPP, downsamples=(1, 4, 16))
    server = start_server()
    cohort, analysis = server.api.new_cohort(), uuid.uuid4()
    slide = server.api.upload(cohort, tmp_path / "marked.tiff")
    assert server.api.checked_slides(cohort)["marked"]["magnification"] == pytest.approx(40)

    corners = [(X_PX + i * SIDE_PX, Y_PX + j * SIDE_PX) for i in range(-15, 4) for j in range(-11, 3)]
    x_px, y_px = zip(*corners, strict=True)
    answers = {
        "": {"id": str(analysis), "name": "Marked", "state": "done", "result_key": "key"},
        "/results": {"concepts": [], "artefacts": [], "tries": [], "patients": []},
        f"/slides/{slide}/map*": {
            "side_px": SIDE_PX,
            "x_px": x_px,
            "y_px": y_px,
            "values": [float(corner == (X_PX, Y_PX)) for corner in corners],
        },
    }
    page = open_page(server)
    for path, answer in answers.items():
        page.route(f"**/api/v1/analyses/{analysis}{path}", lambda route, _, answer=answer: route.fulfill(json=answer))
    page.goto(server.link)
    expect(button(page, "New cohort")).to_be_visible()
    return page, f"{server.url}/cohorts/{cohort}/slides/{slide}?analysis={analysis}"


def test_a_hot_patch_lies_on_its_tissue_at_every_zoom(viewer):
    page, address = viewer
    page.goto(address)
    assert_aligned(page)

    # Off centre, with one corner in view at the highest zooms.
    for scale in (0.06, 0.125, 0.21, 0.5, 1, 2.7, 4):
        page.goto(f"{address}&at={X_PX + 20}_{Y_PX + 30}_{scale}")
        left, top, right, _ = assert_aligned(page)
        stage = page.get_by_role("application").bounding_box()
        expected = stage["width"] / 2 - 20 * scale, stage["height"] / 2 - 30 * scale
        assert (left, top) == pytest.approx(expected, abs=TOLERANCE_PX)
        if scale <= 1:
            assert right - left == pytest.approx(SIDE_PX * scale, abs=TOLERANCE_PX)
        assert_scale_bar(page, scale)

    # Flown to, moved by hand, in a resized window, and restored from the address.
    page.goto(f"{address}&patch={X_PX}_{Y_PX}_{SIDE_PX}")
    page.wait_for_url(re.compile("at="))
    assert_aligned(page)
    page.set_viewport_size({"width": 1441, "height": 867})
    with page.expect_event("framenavigated"):
        button(page, "Zoom out").click()
    before = assert_aligned(page)
    page.reload()
    assert assert_aligned(page) == pytest.approx(before, abs=1)


def assert_aligned(page):
    """The hot patch's box, once the marker under it has the same. Coarse tiles blur it until the sharp ones are in."""
    slider, overlay = page.get_by_role("slider", name="Opacity"), page.get_by_role("img", name="Overlay")

    def box_at(key, opacity, colour):
        slider.press(key)
        expect(overlay).to_have_css("opacity", opacity)
        return box_of(page, colour)

    def aligned():
        hot, marker = box_at("End", "1", HOTTEST), box_at("Home", "0", MARKER)
        print(f"hot patch {hot}, marker {marker}")
        return hot and marker and np.abs(np.subtract(hot, marker)).max() <= TOLERANCE_PX and hot

    return wait_for(aligned, timeout_s=15)


def box_of(page, colour):
    """Left, top, right and bottom of the pixels of about this colour, with the overview map hidden."""
    shot = page.get_by_role("application").screenshot(style=".navigator { visibility: hidden }")
    pixels = np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)
    rows, columns = np.nonzero(np.abs(pixels - colour).max(axis=2) < 90)
    return rows.size and tuple(map(int, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)))


def assert_scale_bar(page, scale):
    bar = page.get_by_role("img", name="Scale bar")
    length, unit = bar.locator("..").inner_text().split()
    length_um = float(length) * {"µm": 1, "mm": 1000}[unit]
    assert bar.bounding_box()["width"] == pytest.approx(length_um / MPP * scale, abs=1)
    assert float(page.get_by_title("Magnification").inner_text().rstrip("×")) == pytest.approx(40 * scale, abs=0.5)
