"""Selecting patients on the dashboard of a survival analysis, as steps of the main job."""

import re

from playwright.sync_api import expect
from shapely import Point, Polygon, box

from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button, drag_in_chart, drawn, marks

_CENTRES = """points => points.map(point => point.getBoundingClientRect())
    .map(({x, y, width, height}) => [x + width / 2, y + height / 2])"""
_LIT = """(plot, names) => plot.data.flatMap(trace => trace.selectedpoints?.map(i => names[trace.customdata[i]]) ?? [])
    .sort().join()"""


class Dashboard:
    def __init__(self, page):
        self.page = page
        self.bar, self.table, self.concept = (
            page.get_by_role("region", name=name) for name in ("Selection", "Patients", "Chosen concept")
        )
        self.scatter = self.concept.locator(".js-plotly-plot")
        self.scatter.locator(".point").first.wait_for()
        self.names, self.x = self.scatter.evaluate("plot => [plot.data[0].text, plot.data[0].x]")

    def within(self, shape):
        centres = self.scatter.locator(".point").evaluate_all(_CENTRES)
        return {name for name, centre in zip(self.names, centres, strict=True) if shape.contains(Point(centre))}

    def lights_up(self, title, patients):
        chart = drawn(self.page, title)[2].element_handle()
        lit = f"([plot, names, wanted]) => ({_LIT})(plot, names) === wanted"
        self.page.wait_for_function(lit, arg=[chart, self.names, ",".join(sorted(patients))])

    def follows(self, patients):
        """The table must be sorted by name."""
        assert 0 < len(patients) < len(self.names)
        expect(self.bar).to_contain_text(f"{len(patients)} of {len(self.names)} patients selected")
        expect(self.table.get_by_role("link", name=re.compile("^SIM"))).to_have_text(sorted(patients)[:15])
        self.lights_up("Survival by risk group", patients)
        self.lights_up(self.scatter.get_attribute("aria-label"), patients)
        theirs = re.compile(f"^({'|'.join(patients)})$")
        expect(self.concept.get_by_role("button", name="Select SIM").filter(has_not_text=theirs)).to_have_count(0)


def select_patients(page):
    shown = Dashboard(page)
    shown.table.get_by_role("button", name="Patient", exact=True).click()
    statistics = [page.get_by_role("region", name=name) for name in ("Performance", "Concept profile")]
    before = [region.inner_text() for region in statistics]

    corner, opposite = drag_in_chart(page, shown.scatter, (0.99, 0.01), (0.5, 0.99))
    shown.follows(boxed := shown.within(box(*corner, *opposite)))
    expect(shown.concept.get_by_role("img", name="Patch from").first).to_be_visible()
    assert [region.inner_text() for region in statistics] == before
    check_accessibility(page)

    page.get_by_role("tab", name="Shortcuts and calibration").click()
    page.reload()
    shown.lights_up("The prediction by Tissue area (mm²)", boxed)
    check_accessibility(page)
    page.get_by_role("tab", name="Profile", exact=True).click()
    shown.follows(boxed)

    button(page, "Draw round patients").click()
    shown.follows(shown.within(Polygon(drag_in_chart(page, shown.scatter, (0.01, 0.01), (0.01, 0.99), (0.9, 0.01)))))
    by_keyboard(page, shown)
    by_table_and_gallery(page, shown)


def by_keyboard(page, shown):
    for key in ("End", "Enter"):
        marks(page, "Survival by risk group").press(key)
    high = re.search(r"High risk \((\d+);", drawn(page, "Survival by risk group")[2].text_content())[1]
    expect(shown.bar).to_contain_text(f"{high} of")
    expect(shown.table.get_by_role("cell", name=re.compile("^(Low|Intermediate|High)$"))).to_have_text(
        ["High"] * int(high)
    )
    button(page, "Clear").click()
    expect(shown.bar).to_be_hidden()

    for key in ("End", "Shift+ArrowLeft", "Shift+ArrowLeft"):
        marks(shown.concept).press(key)
    shown.follows({name for _, name in sorted(zip(shown.x, shown.names, strict=True))[-3:]})
    button(page, "Clear").click()


def by_table_and_gallery(page, shown):
    ticked = {"SIM-003", "SIM-012"}
    for name in ticked:
        shown.table.get_by_label(f"Select {name}").click()
    expect(shown.table).to_contain_text("1–15 of 40")
    page.get_by_role("switch", name="Only the selected").press("Space")
    shown.follows(ticked)
    expect(page.get_by_role("link", name="View their slides")).to_have_attribute(
        "href", re.compile("selected=.*only=1")
    )

    shown.table.get_by_role("link", name="Why this for SIM-003").click()
    button(page, "Next patient").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("SIM-012")
    expect(button(page, "Next patient")).to_be_disabled()
    check_accessibility(page)
    page.get_by_role("link", name="Overall survival").click()
    button(page, "Clear").click()

    expect(shown.concept).to_contain_text("each from another patient")
    expect(shown.bar).to_be_hidden()
    caption = shown.concept.get_by_role("button", name="Select SIM").first
    name = caption.inner_text()
    caption.click()
    shown.follows({name})
    caption.click()
    expect(shown.bar).to_be_hidden()
