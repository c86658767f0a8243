import json
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import binary_erosion

from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button, choose, saved_by
from tests.browser.viewing import (
    box_of,
    comes_to,
    drag,
    from_middle,
    pane,
    pixels_of,
    position,
    signed_in,
    visit,
    where,
)
from tests.support.viewed import CORNERS, MARKER, MPP, ORIGIN_PX, SIDE_PX, TWIN, X_PX, Y_PX

HOTTEST, TISSUE = (253, 231, 37), (0, 199, 140)
MIDDLE = f"{X_PX + SIDE_PX // 2}_{Y_PX + SIDE_PX // 2}"


@pytest.fixture
def page(open_page, viewed):
    return signed_in(open_page, viewed.server)


def legend(page):
    return page.get_by_role("region", name="Legend", exact=True)


def assert_aligned(page):
    """The hot patch covers the marker to within two pixels, in shape as well as in place."""
    expect(page.get_by_role("img", name="Overlay")).to_be_visible()

    def aligned():
        hot = where(page, HOTTEST)
        page.keyboard.down("h")
        marker = where(page, MARKER)
        page.keyboard.up("h")
        return bool(hot.any() and marker.any() and not binary_erosion(hot ^ marker, np.ones((3, 3))).any())

    comes_to(aligned, True)


def test_a_hot_patch_lies_on_its_tissue_at_every_zoom_and_turn(page, viewed):
    """Of a slide with a bounds offset. The view is off centre, with one corner in it at the highest zooms."""
    for scale, degrees in ((0.06, 0), (0.21, 30), (0.5, 0), (1, 247), (4, 0), (2.7, 135)):
        visit(page, f"{viewed.address()}&opacity=100&at={X_PX + 20}_{Y_PX + 30}_{scale}_{degrees}")
        assert_aligned(page)
        bar = page.get_by_role("img", name="Scale bar")
        length, unit = bar.locator("..").inner_text().split()
        assert bar.bounding_box()["width"] == pytest.approx(
            float(length) * {"µm": 1, "mm": 1000}[unit] / MPP * scale, abs=1
        )
        assert float(page.get_by_title("Magnification").inner_text().rstrip("×")) == pytest.approx(40 * scale, abs=0.5)
        if not degrees:
            size = pane(page).bounding_box()
            corner = size["width"] / 2 - 20 * scale, size["height"] / 2 - 30 * scale
            assert box_of(page, HOTTEST)[:2] == pytest.approx(corner, abs=2)

    # By buttons and keys, in a resized window, and restored from the address.
    page.set_viewport_size({"width": 1441, "height": 867})
    button(page, "10×").click()
    page.keyboard.press("t")
    comes_to(lambda: position(page)[2:], [0.25, 225])
    assert_aligned(page)
    before = box_of(page, HOTTEST)
    page.reload()
    comes_to(lambda: box_of(page, HOTTEST), pytest.approx(before, abs=1))


def test_layers_change_their_look_without_a_request(page, viewed, tiles, tmp_path):
    visit(page, f"{viewed.address()}&at={MIDDLE}_0.2")
    expect(legend(page)).to_contain_text(re.compile("Attention.*By percentile within this slide"))
    expect(page.get_by_text("Weight is not direction")).to_be_visible()
    check_accessibility(page)
    page.wait_for_load_state("networkidle")
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def painted():
        image = "c.getContext('2d').getImageData(0, 0, c.width, c.height)"
        counted = f"c => new Uint32Array({image}.data.buffer).filter(Boolean).length"
        return page.get_by_role("img", name="Overlay").evaluate(counted)

    side = 0.2 * SIDE_PX
    assert painted() > 5 * side**2
    page.get_by_role("slider", name="Opacity").press("End")
    expect(page.get_by_role("img", name="Overlay")).to_have_css("opacity", "1")
    page.get_by_role("slider", name="Threshold").press("End")
    comes_to(painted, pytest.approx(side**2, rel=0.05))
    page.get_by_text("Across the cohort", exact=True).click()
    expect(legend(page)).to_contain_text(re.compile(r"One scale for the cohort: 0 to [\d.]+× an even share"))
    blocky = where(page, HOTTEST)
    page.get_by_label("Smooth").click()
    comes_to(lambda: (where(page, HOTTEST) ^ blocky).any(), True)
    assert requests == []

    (tile,) = json.loads(saved_by(page, "Save", "The map as shown", tmp_path).read_text())["features"]
    assert tile["geometry"]["coordinates"][0][0] == [X_PX - ORIGIN_PX[0], Y_PX - ORIGIN_PX[1]]
    assert tile["properties"]["measurements"] == {"Attention": pytest.approx(0.5)}

    page.get_by_role("slider", name="Threshold").press("Home")
    comes_to(lambda: painted() > 5 * side**2, True)
    assert_snapshot(np.asarray(Image.open(saved_by(page, "Save", "Snapshot", tmp_path)).convert("RGB"), int), page)

    choose(page, "Layer", tiles.kinds[0])
    page.get_by_label("Weigh by attention").click()
    expect(legend(page)).to_contain_text(f"{tiles.kinds[0]} × attention")
    choose(page, "Layer", "Leading concept")
    expect(legend(page)).to_contain_text("Leading concept")
    choose(page, "Layer", "Embedding dimension")
    page.get_by_role("textbox", name="Dimension").fill("63")
    expect(legend(page)).to_contain_text("Dimension 63")
    page.get_by_label("A term to map").fill("glass")
    page.keyboard.press("Enter")
    expect(legend(page)).to_contain_text(re.compile("^glass"), timeout=90_000)
    (tried,) = viewed.server.api.get(f"/analyses/{viewed.analysis}/results")["tries"]
    viewed.server.api.request("DELETE", f"/analyses/{viewed.analysis}/tries/{tried['id']}")

    visit(
        page,
        f"{viewed.address(model=False)}&layer=tissue&opacity=100&at={ORIGIN_PX[0] + 1024}_{ORIGIN_PX[1] + 1024}_0.2",
    )
    size = pane(page).bounding_box()
    x, y, half = size["width"] / 2, size["height"] / 2, 0.2 * 512
    comes_to(lambda: box_of(page, TISSUE), pytest.approx((x - half, y - half, x + half, y + half), abs=12))


def assert_snapshot(picture, page):
    height, width, _ = pixels_of(page).shape
    assert tuple(picture[height // 2, width // 2]) == HOTTEST
    assert (np.abs(picture[height - 100 : height, :380] - HOTTEST).max(axis=2) < 30).any(), "the legend"
    bar = page.get_by_role("img", name="Scale bar").bounding_box()["width"]
    assert (picture[height - 60 : height, -200:].max(axis=2) < 40).sum(axis=1).max() == pytest.approx(bar, abs=2)


def test_pointing_and_finding_similar_patches(page, viewed):
    visit(page, viewed.address())
    button(page, re.compile("^Region 1$")).click()
    comes_to(lambda: position(page) and position(page)[:2], [X_PX + SIDE_PX // 2, Y_PX + SIDE_PX // 2])
    chosen = page.get_by_role("region", name="Chosen patch")
    expect(chosen).to_contain_text(f"Attention: {len(CORNERS) / 2:g}× an even share")
    button(page, "Let the patch go").click()
    page.mouse.move(*from_middle(page))
    expect(page.get_by_role("region", name="Patch under the pointer")).to_contain_text("Looks most like")
    pane(page).click()

    button(chosen, "This slide").click()
    expect(legend(page)).to_contain_text("Similar to the patch")
    button(chosen, "Cohort").click()
    first = page.get_by_role("list", name="Similar patches").get_by_role("listitem").first
    expect(first).to_contain_text(f"{TWIN} · 1.00")
    check_accessibility(page)
    first.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(TWIN)


def test_ruler_touch_full_screen_and_the_next_slide(page, viewed):
    visit(page, f"{viewed.address(model=False)}&search=P0&at={MIDDLE}_0.5_30")
    measured = page.get_by_role("status", name="Measured")
    page.keyboard.press("m")
    drag(page, (-60, -80), (60, 80))
    expect(measured).to_have_text("100 µm")
    button(page, "Measure an area").click()
    drag(page, (0, 0), (200, 0), (200, 100), (0, 100))
    expect(measured).to_have_text("5,000 µm²")
    drag(page, (0, 0), (200, 100), (200, 0), (0, 100))
    expect(measured).to_have_text("2,500 µm²")
    assert position(page)[:2] == [X_PX + SIDE_PX // 2, Y_PX + SIDE_PX // 2], "the slide has stayed where it was"

    page.keyboard.press("Escape")
    touch, (x, y) = page.context.new_cdp_session(page), from_middle(page)
    for kind, reach in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", 0)):
        fingers = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    comes_to(lambda: position(page)[2], pytest.approx(1, rel=0.02))

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next slide")
    check_accessibility(page)
    page.keyboard.press("Escape")
    button(page, "Full screen").click()
    comes_to(lambda: page.get_by_role("toolbar").bounding_box()["y"], 0)
    page.keyboard.press("n")
    expect(page.get_by_role("heading", level=1)).to_have_text("P01")
    expect(page.get_by_label("Go to a slide").first).to_have_attribute("placeholder", "2 of 10")
    page.keyboard.press("f")
    page.get_by_role("link", name="Slides", exact=True).click()
    page.wait_for_url(re.compile(r"/slides\?search=P0$"))


def test_panes_move_together_or_show_other_patients(page, viewed):
    visit(page, f"{viewed.address()}&opacity=100&at={MIDDLE}_0.25")
    button(page, "Panes").click()
    page.get_by_role("menuitem", name="Two panes").click()
    expect(pane(page, 1)).to_be_visible()
    drag(page, (0, 0), (40, 70))
    page.keyboard.press(".")
    comes_to(lambda: position(page, "at2") and position(page, "at2")[3], 15)
    assert position(page)[:2] != [X_PX + SIDE_PX // 2, Y_PX + SIDE_PX // 2]
    comes_to(lambda: box_of(page, MARKER, 1), pytest.approx(box_of(page, HOTTEST), abs=3))

    pane(page, 1).click()
    page.keyboard.press("n")
    expect(pane(page, 1)).to_have_accessible_name("Slide P01")
    expect(pane(page, 0)).to_have_accessible_name("Slide P00")
    button(page, "5×").click()
    expect(page.get_by_title("Magnification")).to_have_text(["5×", "5×"])
    check_accessibility(page)
