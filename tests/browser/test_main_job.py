"""From slides and a table to an explained model and its report, by the interface alone."""

import csv
import json
import re
import shutil

from playwright.sync_api import expect

from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button, choose, click_in_chart, marks, new_cohort, pick_files, saved_by
from tests.browser.linked import select_patients
from tests.conftest import TEST_DATA
from tests.support.slides import write_bad_slides

REAL_SLIDE = "SIM-001_CMU-1-Small-Region"
"""Named so that it is a patient's second slide."""
LIKE_THESE = "<i>like these"
"""It is markup, and must stay text."""
RUN_MS = 180_000


def test_the_main_job(start_server, open_page, cohort_files, tiles, tiny_clip, tmp_path, request):
    files = sorted((cohort_files / "slides").iterdir())
    uploads, on_server = [*files[:4], *write_bad_slides(tmp_path / "bad")], tmp_path / "archive"
    shutil.copytree(cohort_files / "slides", on_server / "colon", ignore=lambda *_: [path.name for path in files[:4]])
    second = request.getfixturevalue("data") / "slides/CMU-1-Small-Region.svs" if TEST_DATA else None
    if second:
        uploads.append(shutil.copy(second, tmp_path / f"{REAL_SLIDE}.svs"))
    table = tmp_path / "follow-up.csv"
    table.write_bytes((cohort_files / "outcomes.csv").read_bytes() + b"unscaled,10,1\nblank,20,0\nnobody,30,1\n")
    examples = tmp_path / "examples"
    shutil.copytree(cohort_files / "concepts" / tiles.adverse, examples / LIKE_THESE)

    server = start_server("--slides", on_server)
    page = open_page(server)
    page.goto(server.link)
    new_cohort(page, "Colon")

    add_slides(page, uploads, on_server, usable=41 + bool(second))
    add_outcomes(page, table)
    start_analysis(page, tiny_clip, tiles, examples)
    cancel_and_resume(page)
    read_the_dashboard(page, tiles)
    look_at_tissue(page, tiles)
    select_patients(page)
    if second:
        switch_to_the_real_slide(page)
    fit_every_screen_size(page)
    see_it_go_out_of_date(page, server)
    download(page, tmp_path)


def add_slides(page, uploads, on_server, usable):
    pick_files(page, "Choose slides", uploads)
    button(page, "Add from the server").click()
    button(page, str(on_server)).click()
    expect(button(page, "colon").last).to_be_visible()
    button(page, "Add all in this folder").click()

    for name, status in {"unreadable": "Unreadable", "unscaled": "Needs a scale", "blank": "No tissue"}.items():
        expect(page.get_by_role("article", name=name).get_by_text(status, exact=True)).to_be_visible(timeout=RUN_MS)
    button(page, "Enter the scale").click()
    page.get_by_label("Microns per pixel").fill("0.5")
    button(page, "Save").click()
    expect(page.get_by_role("article", name="unscaled")).to_contain_text("20× · 0.5 µm/px (typed)")
    expect(page.get_by_text(f"{usable} ready · 2 not usable")).to_be_visible()
    check_accessibility(page)


def add_outcomes(page, table):
    page.get_by_role("link", name=re.compile("Outcomes.*Next step")).click()
    pick_files(page, "Choose a table", table)
    expect(page.get_by_role("checkbox", name=re.compile(r"^1 "))).to_be_checked()
    expect(page.get_by_role("checkbox", name=re.compile(r"^0 "))).not_to_be_checked()
    expect(button(page, "41 patients matched")).to_be_visible()
    expect(page.get_by_role("img", name="Kaplan–Meier curve").locator(".trace .js-line")).to_be_visible()
    button(page, "2 patients left out").click()
    expect(page.get_by_role("row", name="nobody")).to_contain_text("No slide matches")
    button(page, "2 slides left out").click()
    expect(page.get_by_role("row", name="unreadable")).to_contain_text("No row of the table matches")
    check_accessibility(page)
    page.get_by_label("Name of this outcome").fill("Overall survival")
    button(page, "Confirm outcome").click()


def start_analysis(page, encoder, tiles, examples):
    page.get_by_role("link", name=re.compile("Analyses.*Next step")).click()
    page.get_by_role("link", name="New analysis").click()
    page.get_by_role("radio", name=encoder.name).click()
    page.get_by_label("Terms", exact=True).fill(f"{tiles.adverse}\n{tiles.favourable}\n")
    pick_files(page, "Choose a folder", examples)
    expect(page.get_by_role("checkbox", name=LIKE_THESE)).to_be_checked()
    choose(page, "Leave a slide out", "unscaled")
    page.get_by_label("Reason").fill("A control block")
    button(page, "Leave out").click()
    button(page, "Advanced").click()
    page.get_by_label("Patch size").fill(str(tiles.side_px))
    page.get_by_label("Quick training").check()
    expect(page.get_by_role("region", name="Before you start")).to_contain_text(re.compile("40 patients.*Disk space"))
    check_accessibility(page)
    button(page, "Start").click()


def cancel_and_resume(page):
    button(page, "Cancel").click()
    expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("link", name="Analyses").click()
    page.reload()
    expect(page.get_by_role("navigation", name="Steps")).to_contain_text("Next: Resume “Overall survival”")
    check_accessibility(page)
    page.get_by_role("link", name="Go there").click()
    button(page, "Resume").click()
    running = page.get_by_role("region", name="Running")
    expect(running.get_by_role("progressbar", name="Embedding patches")).to_be_visible()
    expect(running).to_be_hidden(timeout=RUN_MS)


def read_the_dashboard(page, tiles):
    expect(page.get_by_role("region", name="Performance")).to_contain_text(re.compile(r"C-index0\.\d\d.*than chance"))
    expect(page.get_by_role("img", name="Survival by risk group").locator(".trace .js-line")).to_have_count(3)
    bars, chosen = page.locator(".barlayer .point"), page.get_by_role("region", name="Chosen concept")
    expect(bars).to_have_count(3)

    choose(page, "Concept", LIKE_THESE)
    expect(chosen).to_contain_text(re.compile("r = −.*relative to this cohort's average tissue"))
    expect(page.get_by_role("img", name="Concept profile").locator(".ytick", has_text=LIKE_THESE)).to_be_visible()
    click_in_chart(page, bars.first)
    expect(chosen.get_by_role("heading", level=2)).to_have_text(tiles.favourable)
    expect(chosen).to_contain_text("r = +")

    for key in ("End", "Enter"):
        marks(page, "Concept profile").press(key)
    expect(chosen).to_contain_text("r = −")
    marks(page, "Concept profile").press("Home")
    expect(page.locator(".hovertext")).to_contain_text(tiles.favourable)
    page.keyboard.press("Enter")
    expect(chosen).to_contain_text("r = +")

    page.get_by_role("tab", name="Methods").click()
    button(page, "3 slides left out").click()
    expect(page.get_by_role("row", name="unscaled A control block")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("tab", name="Profile", exact=True).click()


def look_at_tissue(page, tiles):
    back = page.get_by_role("link", name="Overall survival")
    patch = page.get_by_role("link", name="Patch from").first
    patient = patch.locator("img").get_attribute("title")
    expect(patch.locator("img")).not_to_have_js_property("naturalWidth", 0)
    patch.click()
    expect(page.get_by_role("complementary")).to_contain_text(re.compile(f"Patient{patient}.*Fold \\d of 5"))
    expect(page.get_by_role("img", name="The chosen patch")).to_be_in_viewport()
    expect(page.get_by_role("img", name="Scale bar")).to_be_visible()
    expect(page.get_by_role("region", name="Legend")).to_contain_text(tiles.favourable)

    choose(page, "Layer", "Attention")
    expect(page.get_by_role("region", name="Legend")).to_contain_text("Attention")
    expect(page.get_by_role("complementary")).to_contain_text("Weight is not direction")
    page.get_by_role("slider", name="Opacity").press("End")
    expect(page.get_by_role("img", name="Overlay")).to_have_css("opacity", "1")
    back.click()

    click_in_chart(page, page.get_by_role("region", name="Chosen concept").locator(".scatterlayer .point").last)
    expect(page.get_by_role("img", name="Overlay")).to_be_visible()
    back.click()


def switch_to_the_real_slide(page):
    page.get_by_label("Search patients").fill("sim-001")
    page.get_by_role("link", name="SIM-001", exact=True).click()
    with page.expect_response(re.compile("/map")):
        choose(page, "The patient's 2 slides", REAL_SLIDE)
    expect(page.get_by_role("application", name=REAL_SLIDE)).to_be_visible()
    expect(page.get_by_role("img", name="Overlay")).to_be_visible()
    page.get_by_role("link", name="Overall survival").click()


def fit_every_screen_size(page):
    for width, height, text_px in ((3840, 2160, 26), (1920, 1080, 16), (1280, 800, 16)):
        page.set_viewport_size({"width": width, "height": height})
        plot = page.get_by_role("img", name="Survival by risk group")
        expect(plot).to_have_css("height", f"{360 * text_px / 16:g}px")
        assert plot.bounding_box()["width"] > 0.35 * width
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")


def see_it_go_out_of_date(page, server):
    steps = page.get_by_role("navigation", name="Steps")
    page.get_by_role("link", name="Analyses").click()
    expect(steps).to_contain_text("Next: Read the results of “Overall survival”")
    server.api.request("PATCH", f"/cohorts/{server.api.get('/cohorts')[0]['id']}", json={"stain": "PAS"})
    page.get_by_role("link", name="Outcomes").first.click()
    page.reload()
    expect(steps).to_contain_text(re.compile("1 out of date.*Next: Update “Overall survival”"))
    check_accessibility(page)
    page.get_by_role("link", name="Go there").click()
    expect(button(page, "Update")).to_be_visible()


def download(page, folder):
    for label in ("Report", "Patients and predictions", "Concept profile", "Summary"):
        saved_by(page, "Download", label, folder)
    for name, rows in {"predictions.csv": 40, "concepts.csv": 3}.items():
        assert len(list(csv.DictReader((folder / name).read_text().splitlines()))) == rows
    c_index = f"{json.loads((folder / 'summary.json').read_text())['c_index']['mean']:.2f}"

    page.context.set_offline(True)
    page.goto((folder / "report.html").as_uri())
    expect(page.locator(".headline")).to_contain_text(c_index)
    expect(page.locator(".chart").first.locator(".barlayer .point")).to_have_count(3)
    expect(page.locator(".concept .chart:has(.trace)")).to_have_count(3)
    expect(page.locator(".chart:not(:has(.cartesianlayer))")).to_have_count(0)
    expect(page.locator(".chart").first.locator(".ytick", has_text=LIKE_THESE)).to_be_visible()
    expect(page.get_by_role("heading", name=LIKE_THESE)).to_be_visible()
    expect(page.locator(".patches img").first).not_to_have_js_property("naturalWidth", 0)
    check_accessibility(page)
