"""A cohort of slides alone, with no outcomes and no model."""

import re
import shutil

from playwright.sync_api import expect

from slidesage.simulation.slide_files import write_slide
from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button, pick_files
from tests.support.scenes import write_contradictory, write_faint_and_inked
from tests.support.slides import block_of_tissue


def test_slides_are_browsed_corrected_and_found_again(start_server, open_page, tmp_path):
    (scans := tmp_path / "archive/scans").mkdir(parents=True)
    for seed, (name, mpp) in enumerate({"S1": 0.5, "S2": 0.5, "S10": 0.5, "u1": None, "u2": None, "u3": None}.items()):
        write_slide(scans / f"{name}.tiff", block_of_tissue(512, seed), mpp)
    write_contradictory(scans / "odd.svs")
    write_faint_and_inked(scans / "faint.tiff")
    shutil.copy(scans / "S1.tiff", scans / "twin.tiff")
    (table := tmp_path / "scales.csv").write_text("File;MPP\nu1.tiff;0,46\nu2.tiff;353\n")
    server = start_server("--slides", scans.parent)
    cohort = server.api.new_cohort()
    server.api.post(f"/cohorts/{cohort}/slides", paths=[str(scans)])
    server.api.checked_slides(cohort)
    (scans.parent / "moved").mkdir()
    (scans / "S2.tiff").rename(scans.parent / "moved/renamed.tiff")
    page = open_page(server)
    page.goto(server.link.replace("/#", f"/cohorts/{cohort}/slides#"))

    point_to_the_moved_file(page)
    confirm_scales(page, table)
    adjust_tissue(page)
    view_in_the_lists_order(page)
    remove_the_copy(page)


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def finish(page, verb):
    button(page.get_by_role("dialog"), verb).click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def point_to_the_moved_file(page):
    expect(card(page, "S2")).to_contain_text("File missing")
    check_accessibility(page)
    button(page, "Point to the new folder").click()
    button(page.get_by_role("dialog"), "archive").click()
    finish(page, "Look in this folder")
    expect(card(page, "S2")).to_contain_text("Ready")
    expect(card(page, "S2")).not_to_contain_text("Comparing")


def confirm_scales(page, table):
    button(card(page, "odd"), "Choose the scale").click()
    expect(button(page, "Save")).to_be_disabled()
    page.get_by_role("radio", name="The objective in the file").check()
    check_accessibility(page)
    finish(page, "Save")
    expect(card(page, "odd")).to_contain_text("20× · 0.5 µm/px")

    pick_files(page, "Scales from a table", table)
    expect(page.get_by_role("row", name="u2")).to_contain_text("'353' is not a scale")
    check_accessibility(page)
    finish(page, "Set 1 scale")
    expect(card(page, "u1")).to_contain_text("0.46 µm/px")

    page.get_by_role("combobox", name="State").select_option(label="Needs a scale (2)")
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_role("checkbox", name="Select all in the list").check()
    button(page, "Set the scale").click()
    page.get_by_label("Microns per pixel").fill("0,49")
    finish(page, "Save")
    button(page, "Show all slides").click()
    expect(page.get_by_role("article").filter(has_text="0.49 µm/px")).to_have_count(2)
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)
    expect(card(page, "faint")).to_contain_text("Unusual scale")


def adjust_tissue(page):
    page.get_by_text("Tissue masks").click()
    expect(card(page, "faint")).to_contain_text(re.compile(r"0\.3\d? mm² of tissue · .* of pen left out"))
    check_accessibility(page)
    button(page, "Adjust the tissue of faint").click()
    picture = page.get_by_role("dialog").get_by_role("img", name="tissue outlined")
    before = picture.get_attribute("src")
    page.get_by_role("dialog").get_by_text("Highest").click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text(re.compile(r"0\.9\d? mm² of tissue"))
    expect(picture).not_to_have_attribute("src", before)
    check_accessibility(page)
    finish(page, "Done")
    expect(card(page, "faint")).to_contain_text("Highest sensitivity")


def view_in_the_lists_order(page):
    page.get_by_text("Table", exact=True).click()
    expect(page.get_by_role("row")).to_have_count(10)
    check_accessibility(page)
    page.get_by_role("searchbox").fill("s")
    button(page, "Reverse the order").click()
    names = page.get_by_role("table").get_by_role("link")
    expect(names).to_have_text(["S10", "S2", "S1"])
    names.first.click()
    for name in ("S10", "S2", "S1"):
        slide = page.get_by_role("application", name=f"Slide {name}", exact=True)
        expect(slide).to_have_attribute("aria-busy", "false")
        page.keyboard.press("n")
    expect(button(page, "Next slide")).to_be_disabled()
    page.get_by_role("link", name=re.compile("Slides$")).click()
    expect(names).to_have_text(["S10", "S2", "S1"])


def remove_the_copy(page):
    button(page.get_by_role("note").filter(has_text="the same content"), "Show").click()
    expect(page.get_by_role("table").get_by_role("link")).to_have_text(["twin", "S1"])
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.get_by_role("checkbox", name="Select S1").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Space")
    button(page, "Remove").click()
    expect(page.get_by_role("dialog", name="Remove “twin”?")).to_be_visible()
    finish(page, "Remove")
    expect(page.get_by_text("0 of 8 slides")).to_be_visible()
