"""Three cohorts with different planted effects and two encoders, from one form to every figure of the paper."""

import io
import re
import shutil
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from slidesage.simulation.cohort import simulate_cohort
from slidesage.slides.reader import resized
from tests.browser.accessibility import check_accessibility, check_tabs
from tests.browser.gestures import button, choose, drawn, saved_by
from tests.support.tiny_clip import sibling_of

RUN_MS = 600_000


@pytest.fixture
def planted(tiles):
    """Each cohort's adverse and favourable tissue."""
    third = next(kind for kind in tiles.kinds if kind in ("adipose", "glands"))
    return {
        "Colon": (tiles.adverse, tiles.favourable),
        "Rectum": (tiles.favourable, third),
        "Stomach": (third, tiles.adverse),
    }


@pytest.fixture
def kind_of(tiles, planted, tmp_path):
    """Writes the cohorts, and tells what a patch really is by the tile that it was made of."""
    kinds, thumbnails = [], []

    def remembered(kind, random):
        tile = tiles.for_slide(kind, random)
        kinds.append(kind)
        thumbnails.append(resized(np.ascontiguousarray(tile), 8, 8).astype(int))
        return tile

    three = replace(tiles, kinds=sorted({kind for pair in planted.values() for kind in pair}), for_slide=remembered)
    for seed, (name, effect) in enumerate(planted.items()):
        simulate_cohort(tmp_path / "cohorts" / name, three, patients=40, patches=12, seed=seed, effect=effect)
    return lambda pixels: kinds[np.abs(np.array(thumbnails) - resized(pixels, 8, 8)).sum(axis=(1, 2, 3)).argmin()]


def test_a_study_shows_what_was_planted(start_server, open_page, planted, kind_of, tiles, tiny_clip, tmp_path):
    shutil.copytree(tiny_clip, tmp_path / "models/first")
    sibling_of(tiny_clip, tmp_path / "models/second")
    server = start_server("--slides", tmp_path / "cohorts", models_dir=tmp_path / "models")
    for name in planted:
        server.api.import_cohort(tmp_path / "cohorts" / name, name)
    page, terms = open_page(server), sorted({kind for pair in planted.values() for kind in pair})
    page.goto(server.link)

    run_the_study(page, planted, terms, tiles)
    read_the_figures(page, planted, kind_of)
    take_it_away(page, tmp_path)
    check_tabs(page, "Analyses")
    page.get_by_role("row", name="Colon").get_by_role("link", name="Gut: first", exact=True).click()
    type_a_term_and_judge_it(page, planted, kind_of)
    mark_patches(page)
    ask_the_clinic_and_open_a_patient(page)


def run_the_study(page, planted, terms, tiles):
    page.get_by_role("link", name="New study").click()
    for cohort in planted:
        page.get_by_label(cohort).check()
    for encoder in ("first", "second"):
        choose(page, "Encoders", encoder)
        page.keyboard.press("Tab")
    page.get_by_label("Quick training").check()
    page.get_by_label("Terms", exact=True).fill("\n".join(terms))
    button(page, "Advanced").click()
    page.get_by_label("Patch size").fill(str(tiles.side_px))
    page.get_by_label("Name of this study").fill("Gut")
    expect(page.get_by_role("region", name="Before you start")).to_contain_text("Models to train12")
    check_accessibility(page)
    button(page, "Run the study").click()
    expect(page.get_by_role("region", name="Running")).to_be_visible()
    check_accessibility(page)
    expect(page.get_by_role("region", name="Running")).to_be_hidden(timeout=RUN_MS)


def read_the_figures(page, planted, kind_of):
    table = page.get_by_role("region", name="C-index by cohort and model")
    expect(table.get_by_role("columnheader")).to_have_text(
        ["Cohort", "Patients", "first", "first, text-only", "second", "second, text-only"]
    )
    for cohort in planted:
        expect(table.get_by_role("row", name=cohort).get_by_role("cell")).to_have_text(
            [cohort, "40", *[re.compile(r"^0\.[6-9]\d+ ± [\d.]+$")] * 4]
        )

    for model in ("second", "first"):
        choose(page, "Model", model)
        (cells,), layout, _ = drawn(page, f"Concepts by cohort: {model}")
        names = layout["yaxis"]["ticktext"]
        assert layout["xaxis"]["ticktext"] == list(planted)
        for r, (adverse, favourable) in zip(np.transpose(cells["z"]), planted.values(), strict=True):
            assert r[names.index(adverse)] < -0.3 < 0.3 < r[names.index(favourable)]

    check_accessibility(page)
    check_tabs(page, "Example patches")
    for column, effect in enumerate(planted.values()):
        images = [page.get_by_role("row", name=kind).get_by_role("img").nth(column) for kind in effect]
        assert tuple(kind_of(pixels_of(page, image)) for image in images) == effect

    check_tabs(page, "What attention adds")
    for cohort, (adverse, favourable) in planted.items():
        traces, _, _ = drawn(page, f"Attention against uniform: {cohort}")
        for r in (dict(zip(trace["customdata"], trace["x"], strict=True)) for trace in traces):
            assert r[adverse] < -0.3 < 0.3 < r[favourable]

    check_tabs(page, "Models compared")
    for cohort in planted:
        expect(page.get_by_role("row", name=re.compile(rf"^{cohort} first second \+(0.50|1.00) 3$"))).to_be_visible()
    traces, _, _ = drawn(page, "Patch-level agreement: first and second")
    assert ([trace["name"] for trace in traces], min(r for trace in traces for r in trace["x"]) > 0.2) == (
        list(planted),
        True,
    )


def take_it_away(page, folder):
    menu = "Save “Patch-level agreement"
    svg = saved_by(page, menu, "SVG", folder).read_text()
    assert all(text in svg for text in ("<svg", "Patch-level agreement: first and second", "Gut", "Stomach"))
    assert Image.open(saved_by(page, menu, "PNG", folder)).width == 2700
    workbook = openpyxl.load_workbook(saved_by(page, "Download", "Excel", folder))
    assert {sheet.title: sheet.max_row - 1 for sheet in workbook} == {
        "performance": 12,
        "concepts": 36,
        "rank_agreement": 18,
        "patch_agreement": 9,
    }
    assert saved_by(page, "Download", "Report", folder).read_text().count("We analysed 40 slides") == 12


def type_a_term_and_judge_it(page, planted, kind_of):
    term, chosen = f"dense {planted['Colon'][1]}", page.get_by_role("region", name="Chosen concept")
    page.get_by_label("A term to try").fill(term)
    button(page, "Try it").click()
    expect(chosen).to_contain_text(re.compile(rf"^{term}.*r = \+.*Holm p", re.DOTALL))
    assert kind_of(pixels_of(page, chosen.get_by_role("img", name="Patch from").first)) == planted["Colon"][1]
    chosen.get_by_role("button", name="Right").first.click()
    expect(page.get_by_role("img", name="Concept profile")).to_contain_text(f"{term} (tried) ✓1 ✗0")
    check_accessibility(page)
    button(page, "Remove from the profile").click()
    expect(page.get_by_role("img", name="Concept profile")).not_to_contain_text(term)
    choose(page, "Concept", planted["Colon"][0])


def mark_patches(page):
    bar, chosen = (
        page.get_by_role("region", name="Marking a concept"),
        page.get_by_role("region", name="Chosen concept"),
    )
    button(page, "Mark example patches").click()
    for rank in (1, 2):
        chosen.get_by_role("button", name="An example").nth(rank).click()
    chosen.get_by_role("link", name="Patch from").first.click()
    expect(page.get_by_role("img", name="Overlay")).to_be_visible()
    page.wait_for_url(re.compile("at="))
    page.get_by_role("application").click()
    expect(bar).to_contain_text("3 examples, 0 counter-examples")
    assert (
        page.get_by_role("img", name="An example").bounding_box()
        == page.get_by_role("img", name="The chosen patch").bounding_box()
    )

    button(page, "See similar patches").click()
    page.get_by_role("list", name="Similar").get_by_role("button", name="An example").first.click()
    expect(page.get_by_role("list", name="Marked").get_by_role("listitem")).to_have_count(4)
    check_accessibility(page)
    page.get_by_label("What do these patches show?").fill("<b>mine</b>")
    button(page, "Add to the profile").click()
    expect(chosen).to_contain_text(re.compile(r"^<b>mine</b>.*r = −.*every try so far \(2\)", re.DOTALL))
    expect(bar).to_be_hidden()


def ask_the_clinic_and_open_a_patient(page):
    page.get_by_role("tab", name="Beside the clinic").click()
    choose(page, "Does the model add to what the clinic knows?", "age")
    expect(page.get_by_role("region", name="The model adds")).to_contain_text("age, per 10")
    check_accessibility(page)
    page.get_by_role("tab", name="Shortcuts and calibration").click()
    expect(page.get_by_role("row", name="site")).to_contain_text("No sign of one")
    drawn(page, "Calibration")
    page.get_by_role("tab", name="Behind the profile").click()
    expect(page.get_by_role("heading", name=re.compile(r"The dictionary explains [6-9]\d%"))).to_be_visible()
    check_accessibility(page)

    page.get_by_role("tab", name="Profile", exact=True).click()
    page.get_by_role("link", name="Why this for").first.click()
    drawn(page, "Predicted curve")
    page.get_by_role("region", name="Patches that raise the risk most").get_by_role("link").first.click()
    expect(page.get_by_role("region", name="Legend")).to_contain_text("Raises it")
    expect(page.get_by_role("img", name="Overlay")).to_be_visible()


def pixels_of(page, image):
    return np.asarray(Image.open(io.BytesIO(page.request.get(image.evaluate("image => image.src")).body())))
