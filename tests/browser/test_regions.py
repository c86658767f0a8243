"""Drawing and editing regions, on a slide with a bounds offset."""

import json
import re

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect
from shapely import affinity
from shapely.geometry import shape

from tests.browser.accessibility import check_accessibility
from tests.browser.drawing import card, click, saved, tool
from tests.browser.gestures import button, choose, saved_by
from tests.browser.viewing import drag, from_middle, signed_in, visit
from tests.support.regions import draw, square
from tests.support.viewed import MPP, ORIGIN_PX, SIDE_PX, TWIN, X_PX, Y_PX

MIDDLE = X_PX + SIDE_PX // 2, Y_PX + SIDE_PX // 2
SCALE, DEGREES = 0.5, 30
VIEW = f"&at={MIDDLE[0]}_{MIDDLE[1]}_{SCALE}_{DEGREES}"


@pytest.fixture
def page(open_page, viewed):
    yield (page := signed_in(open_page, viewed.server))
    page.close()
    api, path = viewed.server.api, f"/slides/{viewed.slides['P00']}/regions"
    api.request("PATCH", path, json={"delete": [region["id"] for region in api.get(path)]})


@pytest.fixture
def regions(page, viewed):
    return lambda: saved(page, viewed.server.api, viewed.slides["P00"])


def assert_lies_at(region, on_screen, within_px=1.5):
    """`on_screen` counts from the pane's middle."""
    turned = affinity.rotate(affinity.scale(on_screen, 1 / SCALE, 1 / SCALE, origin=(0, 0)), -DEGREES, origin=(0, 0))
    drawn = shapely.Polygon(region["polygons"][0][0])
    assert drawn.hausdorff_distance(affinity.translate(turned, *MIDDLE)) * SCALE < within_px


def test_each_tool_draws_where_the_pointer_was_on_a_turned_slide(page, viewed, regions, tmp_path):
    visit(page, viewed.address(model=False) + VIEW)
    tool(page, "Rectangle")
    drag(page, (-200, -200), (-100, -120))
    assert_lies_at(*regions(), shapely.box(-200, -200, -100, -120))
    expect(card(page)).to_contain_text(f"Area{100 * 80 * (MPP / SCALE) ** 2:,.0f} µm²")
    choose(page, "Use", "Exclude")
    page.get_by_label("Label").fill("<b>Fold</b>")
    page.get_by_label("Comment").fill("Ask for a recut.\nUrgent")
    check_accessibility(page)

    tool(page, "Ellipse")
    drag(page, (0, -200), (160, -100))
    tool(page, "Freehand")
    drag(page, *(traced := [(-200, 0), (-100, 10), (-90, 100), (-180, 80)]))
    tool(page, "Polygon")
    for corner in (corners := [(0, 0), (120, 0), (60, 90)]):
        click(page, *corner)
    click(page, 10, 150)
    page.keyboard.press("Backspace")
    click(page, 0, 0)
    fold, ellipse, freehand, polygon = regions()
    assert_lies_at(ellipse, affinity.scale(shapely.Point(80, -150).buffer(1), 80, 50))
    assert_lies_at(freehand, shapely.Polygon(traced))
    assert_lies_at(polygon, shapely.Polygon(corners))
    assert (fold["label"], fold["comment"], polygon["role"]) == ("<b>Fold</b>", "Ask for a recut.\nUrgent", "exclude")
    expect(page.get_by_role("group", name="Regions of this slide")).to_contain_text("<b>Fold</b>")

    features = json.loads(saved_by(page, "Save", "Regions, for QuPath", tmp_path).read_text())["features"]
    for region, feature in zip(regions(), features, strict=True):
        in_qupath = shapely.Polygon(np.subtract(region["polygons"][0][0], ORIGIN_PX))
        assert shape(feature["geometry"]).hausdorff_distance(in_qupath) < 0.01
    assert features[0]["properties"]["name"] == "<b>Fold</b>"


def test_every_edit_is_saved_at_once_and_can_be_undone(page, viewed, regions):
    visit(page, viewed.address(model=False) + VIEW)
    page.keyboard.press("g")
    for corner in (first := [(-100, -100), (100, -100), (0, 100)]):
        click(page, *corner)
    page.keyboard.press("Enter")
    page.keyboard.press("v")
    states = [first]

    def becomes(*corners):
        assert_lies_at(*regions(), shapely.Polygon(corners))
        states.append(corners)

    drag(page, (0, 100), (0, 150))
    becomes((-100, -100), (100, -100), (0, 150))
    drag(page, (0, -100), (0, -160))
    becomes((-100, -100), (0, -160), (100, -100), (0, 150))
    page.mouse.dblclick(*from_middle(page, -100, -100))
    becomes((0, -160), (100, -100), (0, 150))
    drag(page, (30, -60), (80, -40))
    becomes((50, -140), (150, -80), (50, 170))
    page.keyboard.press("Control+ArrowLeft")
    becomes((45, -140), (145, -80), (45, 170))
    page.keyboard.press("Delete")
    assert regions() == []

    for corners in reversed(states):
        page.keyboard.press("Control+z")
        assert_lies_at(*regions(), shapely.Polygon(corners))
    tool(page, "Redo")
    assert_lies_at(*regions(), shapely.Polygon(states[1]))


def test_a_region_drawn_while_the_server_is_away_outlives_the_page(page, viewed, regions, complaints):
    visit(page, viewed.address(model=False) + VIEW + "&tab=regions")
    page.route("**/regions", lambda route: route.abort() if route.request.method == "PATCH" else route.fallback())
    tool(page, "Rectangle")
    drag(page, (0, 0), (100, 100))
    expect(page.get_by_text("Some regions are not saved")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{viewed.server.url}/api/v1/health")
    page.unroute("**/regions")
    assert viewed.server.api.get(f"/slides/{viewed.slides['P00']}/regions") == []
    assert all("ERR_FAILED" in complaint for complaint in complaints)
    complaints.clear()

    visit(page, viewed.address(model=False) + "&tab=regions")
    assert_lies_at(*regions(), shapely.box(0, 0, 100, 100))


def test_a_region_has_its_own_scores_and_can_be_an_example(page, viewed):
    api, slide = viewed.server.api, viewed.slides["P00"]
    draw(api, slide, square(X_PX, Y_PX, SIDE_PX), label="Red")
    visit(page, viewed.address() + "&tab=regions")
    button(page, re.compile("^Red 12,544 µm²")).click()
    expect(card(page)).to_contain_text("Attention50% of the slide's")

    rows = page.get_by_role("table", name="Concept scores").locator("tbody tr")
    expect(rows).to_have_count(5)
    for name, here, of_slide in (row.replace("−", "-").split("\t") for row in rows.all_inner_texts()):
        found = api.get(f"/analyses/{viewed.analysis}/slides/{slide}/map", concept=name)
        own = list(zip(found["x_px"], found["y_px"], strict=True)).index((X_PX, Y_PX))
        expected = found["values"][own], np.mean(found["values"])
        assert (float(here), float(of_slide)) == pytest.approx(expected, abs=1e-3)
    check_accessibility(page)

    button(page, "Use as an example").click()
    button(page, "See similar patches").click()
    expect(page.get_by_label("What do these patches show?")).to_have_value("Red")
    expect(page.get_by_role("list", name="Marked").get_by_role("listitem")).to_have_text(["P00"])
    expect(page.get_by_role("list", name="Similar").get_by_role("listitem").first).to_have_text(TWIN)
