"""Choosing a limit by looking at the tissue that it keeps."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import choose
from tests.browser.viewing import comes_to, pixels_of, signed_in, visit
from tests.support.regions import draw, square
from tests.support.viewed import CORNERS, MARKER, SIDE_PX, X_PX, Y_PX

VEILED_MARKER = 0.3 * np.array(MARKER) + 0.7 * np.array((30, 74, 82))


@pytest.fixture
def excluded(viewed):
    """An area to exclude, which covers a sixth of the red square and no other patch."""
    api, slide = viewed.server.api, viewed.slides["P00"]
    region = draw(api, slide, square(X_PX + 99, Y_PX + 99, 0.4 * SIDE_PX), role="exclude")
    yield
    api.request("PATCH", f"/slides/{slide}/regions", json={"delete": [region["id"]]})


def extent(page, colour):
    """The columns and the rows at which this colour starts and ends. A few stray pixels do not count."""
    near = np.abs(pixels_of(page) - colour).max(axis=2) < 25
    return [int(end) for axis in (0, 1) for end in np.flatnonzero(np.diff(near.sum(axis) > 20))]


def test_a_limit_is_previewed_on_the_tissue_and_taken_to_the_form(open_page, viewed, tiles, excluded):
    page, patches = signed_in(open_page, viewed.server), len(CORNERS)
    visit(page, f"{viewed.address()}&at={X_PX}_{Y_PX}_0.4_0")
    page.get_by_role("switch", name="Preview a limit").click()
    kept = page.get_by_role("status").filter(has_text="Keeps")
    expect(kept).to_contain_text(f"Keeps {patches - 1} of this slide's {patches} patches")
    comes_to(lambda: len(extent(page, VEILED_MARKER)), 4)
    veiled = extent(page, VEILED_MARKER)
    page.get_by_role("tab", name="Regions").click()
    page.get_by_role("switch", name="Preview a limit").wait_for(state="detached")
    expect(page.get_by_role("region", name="Legend")).to_contain_text("Left out: 1 of")
    page.get_by_role("tab", name="Layers").click()

    choose(page, "Areas drawn to include or exclude", "Ignore them")
    expect(kept).to_contain_text(f"Keeps {patches} of")
    comes_to(lambda: extent(page, MARKER), pytest.approx(veiled, abs=2))

    concept, asked = tiles.kinds[0], []
    with page.expect_response("**/limit") as answer:
        choose(page, "Only patches past a threshold for", concept)
    preview = answer.value.json()
    page.on("request", lambda request: request.url.endswith("/limit") and asked.append(request))
    page.get_by_role("slider", name="Percentile of the cohort").press("End")
    below = sum(score < preview["percentiles"][99] for score in preview["scores"])
    expect(kept).to_contain_text(f"Keeps {patches - below} of")
    page.get_by_text("Keep below").click()
    expect(kept).to_contain_text(f"Keeps {below} of")
    assert not asked
    page.reload()
    expect(kept).to_contain_text(f"Keeps {below} of")
    check_accessibility(page)

    page.get_by_role("link", name="Analyse with this limit").click()
    expect(page.get_by_label("Name of this analysis")).to_have_value(re.compile(", limited$"))
    threshold = page.get_by_label("Threshold", exact=True).input_value()
    assert float(threshold) == pytest.approx(preview["percentiles"][99], abs=1e-6)
    expect(page.get_by_role("textbox", name="Keep those that score")).to_have_value("Below the threshold")
    expect(page.get_by_text("Predictions from files were made on all patches")).to_be_visible()
