"""From biopsies and their outlines to a dimension's map, by the interface alone."""

import re

from playwright.sync_api import expect

from slidesage.simulation.biopsies import MAPPING
from tests.browser.accessibility import check_accessibility, check_dialog, check_tabs
from tests.browser.gestures import button, choose, click_in_chart, new_cohort, pick_files
from tests.support.morphometry import rows
from tests.support.server import wait_for

RUN_MS = 120_000
PATIENTS = 14


def link(page, name):
    return page.get_by_role("link", name=name)


def test_from_upload_to_a_dimensions_map(start_server, open_page, biopsies, tiny_encoder, tmp_path):
    slides, outlines = (sorted((biopsies / kind).iterdir())[:PATIENTS] for kind in ("slides", "outlines"))
    (damaged := tmp_path / "BX-099.xml").write_text("<Annotations><Annotation")
    server = start_server()
    page = open_page(server)
    page.goto(server.link)
    new_cohort(page, "Kidney")
    pick_files(page, "Choose slides", slides)
    expect(page.get_by_text(f"{PATIENTS} ready").first).to_be_visible(timeout=RUN_MS)
    server.api.add_outcomes(server.api.get("/cohorts")[0]["id"], (biopsies / "outcomes.csv").read_bytes(), MAPPING)

    link(page, "Morphometry").click()
    pick_files(page, "Choose outlines", [*outlines, damaged])
    expect(page.get_by_text(f"{PATIENTS} ready · 1 not usable")).to_be_visible(timeout=RUN_MS)
    expect(page.get_by_text("'BX-099.xml' cannot be read as outlines")).to_be_visible()
    choose(page, "arteries", "Leave out")
    check_accessibility(page)
    button(page, "More for BX-099").click()
    page.get_by_role("menuitem", name="Scale the outlines").click()
    check_dialog(page)
    measure(page)
    check_tabs(page, "Check a model", "Segmenters", "Imported tables", "Glossary", "2. Measurement")
    expect(page.get_by_role("navigation", name="Steps")).to_contain_text(re.compile("Measured.*Next: Set the features"))
    start_fusion(page, tiny_encoder)
    read_the_explanation(page)


def measure(page):
    link(page, "Next: measure").click()
    picture = page.get_by_role("img", name="Tubules, in compartments").first
    page.get_by_role("slider", name="Lumen").press("ArrowLeft")
    expect(button(page, "Back to the defaults")).to_be_visible()
    lumen = page.get_by_role("slider", name="Lumen").get_attribute("aria-valuenow")
    expect(picture).to_have_attribute("src", re.compile(f"lumen={lumen}"))
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    button(page, "Measure the slides").click()
    expect(page.get_by_text(f"{PATIENTS} slides, with 288 features each")).to_be_visible(timeout=RUN_MS)
    button(page, "Download").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Slides").click()
    assert {row["arteries.count"] for row in rows(download.value.path().read_bytes())} == {"0"}


def start_fusion(page, encoder):
    link(page, "Next: a fusion study").click()
    link(page, "New fusion study").wait_for()
    check_accessibility(page)
    link(page, "New fusion study").click()
    page.get_by_label("Embeddings", exact=True).first.press("Backspace")
    choose(page, "Embeddings", encoder.name)
    page.get_by_label("As in the paper").check()
    expect(page.get_by_text(re.compile(r"Event within 24 months: yes for \d+ patients"))).to_be_visible()
    check_accessibility(page)
    button(page, "Start the fusion study").click()


def read_the_explanation(page):
    passing = page.get_by_role("status").filter(has_text="by chance")
    expect(passing).to_be_visible(timeout=RUN_MS)
    at_first = passing.inner_text()
    choose(page, "Largest p", "0.01")
    expect(passing).not_to_have_text(at_first)
    check_accessibility(page)

    page.get_by_role("tab", name="Prediction and fusion").click()
    expect(page.get_by_role("img", name="ROC curves").locator(".trace .js-line")).to_have_count(4)
    check_accessibility(page)
    page.get_by_role("tab", name="What the dimensions measure").click()
    click_in_chart(page, page.get_by_role("img", name="Top dimensions by feature type").locator(".hm image"))
    title = page.get_by_role("dialog").get_by_role("heading").first.inner_text()
    expect(page.get_by_role("dialog").locator(".scatterlayer .point").first).to_be_visible()
    check_accessibility(page)
    link(page, re.compile("Highest tile of")).first.click()

    page.reload()
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.get_by_role("img", name="The chosen patch")).to_be_visible()
    # The view comes to rest on the tile where the dimension is highest, which has the last colour of the scale.
    overlay = page.get_by_role("img", name="Overlay").element_handle()
    middle = "c => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data.join() === '253,231,37,255'"
    wait_for(lambda: overlay.evaluate(middle), 30)
    check_accessibility(page)
    link(page, "Fusion study 1").click()
    expect(page.get_by_role("dialog", name=title)).to_be_visible()
