"""Outlines in the viewer, on a slide with a bounds offset."""

import json
import re
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.ndimage import binary_erosion
from scipy.spatial.distance import directed_hausdorff
from shapely.geometry import shape

from tests.browser.accessibility import check_accessibility
from tests.browser.drawing import card, click, saved, tool
from tests.browser.gestures import button, choose, saved_by
from tests.browser.viewing import comes_to, drag, pixels_of, signed_in, visit, where
from tests.support.morphometry import download, upload_outlines
from tests.support.regions import draw, geojson, square
from tests.support.server import wait_for
from tests.support.viewed import MARKER, MPP, ORIGIN_PX, SIDE_PX, X_PX, Y_PX

ARTERY, INCLUDED, HIGHEST = (0, 229, 255), (57, 255, 122), (253, 231, 37)
LEFT, TOP = X_PX - ORIGIN_PX[0], Y_PX - ORIGIN_PX[1]
"""Of the marker, in QuPath."""
TUBULES = [
    *(square(LEFT + 56 + 32 * i, TOP + 56 + 32 * j, 16) for i in range(11) for j in range(11)),
    *(square(600 + 64 * i, 600 + 64 * j, 48) for i in range(12) for j in range(12)),
]
"""Small ones within the marker, too many to be drawn in every frame, and larger ones on the tissue."""
ON_TUBULES = f"&at={ORIGIN_PX[0] + 944}_{ORIGIN_PX[1] + 944}_1"
"""One is in the middle, and the next are 64 pixels away."""


class Outlined:
    """A cohort of its own, whose slide has predicted tubules, and an artery that is the marker."""

    def __init__(self, viewed):
        self.server, api = viewed.server, viewed.server.api
        self.cohort = api.new_cohort("Outlined")
        self.slide = api.upload(self.cohort, viewed.folder / "slides/P00.scn")
        drawn = json.loads(geojson(*(("tubules", one) for one in TUBULES), ("arteries", square(LEFT, TOP, SIDE_PX))))
        for feature in drawn["features"][:-1]:
            feature["properties"]["metadata"] = {"source": "predicted"}
        upload_outlines(api, self.cohort, "P00.geojson", json.dumps(drawn).encode())
        wait_for(lambda: api.get(f"/cohorts/{self.cohort}/slides/{self.slide}/outlines")["key"])
        self.address = f"{self.server.url}/cohorts/{self.cohort}/slides/{self.slide}?"


@pytest.fixture(scope="module")
def outlined(viewed):
    yield (outlined := Outlined(viewed))
    viewed.server.api.request("DELETE", f"/cohorts/{outlined.cohort}")


@pytest.fixture
def page(open_page, outlined):
    yield signed_in(open_page, outlined.server)
    api, path = outlined.server.api, f"/slides/{outlined.slide}/regions"
    api.request("PATCH", path, json={"delete": [region["id"] for region in api.get(path)]})


def layer(page, name="Outlines"):
    return page.get_by_role("img", name=name, exact=True, include_hidden=True)


def strays(page, scale):
    """Whether the region's line and the outline's leave the marker's edge by over 3 pixels and half a slide pixel."""
    region = where(page, INCLUDED)
    layer(page, "Regions").evaluate("canvas => canvas.style.display = 'none'")
    outline = where(page, ARTERY)
    layer(page, "Regions").evaluate("canvas => canvas.style.display = ''")
    page.keyboard.down("h")
    marker = where(page, MARKER)
    page.keyboard.up("h")
    edge = marker ^ binary_erosion(marker, border_value=1)
    most_px = 3 + scale / 2

    def apart(one, other):
        return not (one.any() and other.any()) or directed_hausdorff(*map(np.argwhere, (one, other)))[0] > most_px

    return [bool(apart(line, edge) or apart(edge, line)) for line in (region, outline)]


def test_regions_and_outlines_lie_on_their_tissue_at_every_zoom_and_turn(page, outlined):
    draw(outlined.server.api, outlined.slide, square(X_PX, Y_PX, SIDE_PX), role="include")
    for scale, degrees in ((0.11, 0), (0.21, 30), (1, 247), (4, 135)):
        visit(page, f"{outlined.address}outlines=class&at={X_PX + 20}_{Y_PX + 30}_{scale}_{degrees}")
        comes_to(partial(strays, page, scale), [False, False])
    # The picture of the many is made for one view, and must follow into others.
    tool(page, "20×")
    page.keyboard.press("t")
    drag(page, (200, 100), (100, 50))
    comes_to(partial(strays, page, 0.5), [False, False])


def test_outlines_are_coloured_by_a_feature_and_change_their_look_without_a_request(page, outlined):
    page.goto(f"{outlined.server.url}/cohorts/{outlined.cohort}/morphometry?view=outlines")
    page.get_by_role("link", name="P00", exact=True).click()
    legend = page.get_by_role("region", name="Legend")
    expect(legend).to_contain_text("Arteries and arteriolesTubulesDashed outlines are predicted")
    button(page, "Measure the cohort").click()
    expect(page.get_by_text("Once the slide is measured")).to_be_hidden(timeout=120_000)

    visit(page, f"{outlined.address}tab=outlines&outline-opacity=100&at={X_PX + 224}_{Y_PX + 224}_1")
    choose(page, "Colour", "Whole structure: area")
    expect(legend).to_contain_text(re.compile("16.*12,500.*By percentile within this slide"))
    check_accessibility(page)
    page.wait_for_load_state("networkidle")
    requests = []
    page.on("request", lambda request: "/api/" in request.url and requests.append(request.url))

    def pixels(colour):
        return int((np.abs(pixels_of(page) - colour).max(axis=2) < 10).sum())

    # The artery is the largest, and the tubules in it are the smallest.
    comes_to(lambda: pixels(HIGHEST), pytest.approx(SIDE_PX**2 - 121 * 18**2, rel=0.05))
    page.get_by_role("slider", name="Threshold").press("End")
    comes_to(lambda: pixels(HIGHEST), pytest.approx(SIDE_PX**2, rel=0.03))
    page.get_by_role("slider", name="Opacity").press("Home")
    comes_to(lambda: pixels(HIGHEST), 0)
    assert requests == []


def test_predictions_are_corrected_reclassified_and_rejected(page, outlined, complaints, tmp_path):
    api, run = outlined.server.api, f"/cohorts/{outlined.cohort}/measurement"
    visit(page, f"{outlined.address}tab=regions{ON_TUBULES}")
    expect(layer(page)).to_have_attribute("aria-busy", "false")
    tool(page, "Select and edit")
    click(page)
    expect(card(page)).to_contain_text(f"Predicted outlineArea{(48 * MPP) ** 2:.0f} µm²")
    drag(page, (24, 24), (0, 0))
    expect(card(page)).to_contain_text("Corrected outlineArea72 µm²")
    button(page, "Redraw").click()
    drag(page, (-20, -20), (20, -20), (20, 20), (-20, 20))
    expect(card(page)).to_contain_text("Corrected outlineArea100 µm²")
    click(page, 64)
    choose(page, "Class", "Arteries and arterioles")
    click(page, 128)
    button(card(page), "Reject").click()
    click(page, 192)
    page.keyboard.press("Delete")
    click(page, 192)
    button(page, "Restore the original").click()
    regions = saved(page, api, outlined.slide)
    assert [(one["role"], one["structure"]) for one in regions] == [
        ("outline", "tubules"),
        ("outline", "arteries"),
        ("rejected", "tubules"),
    ]

    features = json.loads(saved_by(page, "Save", "Regions and outlines", tmp_path).read_text())["features"]
    arteries = [shape(one["geometry"]).bounds for one in features if "arteries" in str(one["properties"])]
    assert arteries == [(LEFT, TOP, LEFT + SIDE_PX, TOP + SIDE_PX), (984, 920, 1032, 968)]
    assert len(features) == len(TUBULES)

    button(page, re.compile("^Measure (again|the cohort)")).click()
    wait_for(lambda: (now := api.get(run))["state"] == "done" and not now["out_of_date"])
    areas = [(row["class"], float(row["object_area_um2"])) for row in download(api, run, "objects.csv")]
    assert (areas.count(("tubules", 144)), areas.count(("arteries", 144)), len(areas)) == (141, 1, len(TUBULES))

    button(page, "Train a segmenter").click()
    page.get_by_role("dialog").get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("No region is marked complete")
    check_accessibility(page)
    assert "422" in complaints.pop()
    button(page, "Cancel").click()

    choose(page, "The next region", "Complete region")
    tool(page, "Rectangle")
    drag(page, (-160, -160), (-32, -32))
    expect(page.get_by_text("4 predicted outlines in the complete region now count as drawn")).to_be_visible()
    assert [one["role"] for one in saved(page, api, outlined.slide)[3:]].count("outline") == 4
