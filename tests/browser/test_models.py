"""Imported features, labels, frozen models and the hub's token, by the interface alone."""

import csv
import re
import statistics

from playwright.sync_api import expect
from safetensors.torch import save_file

from tests.browser.accessibility import check_accessibility, check_dialog, check_tabs
from tests.browser.gestures import button, choose, marks, new_cohort, pick_files
from tests.core.test_checkpoints import clam, tensors_of

RUN_MS = 120_000
LONG = "<b>long"
"""It is markup, and must stay text."""
TOKEN = "hf_not_a_real_token"


def test_a_classifier_from_imported_features_applies_to_a_new_cohort(
    start_server, open_page, cohort_files, embedded, tiny_clip, tmp_path
):
    server = start_server("--slides", embedded)
    page = open_page(server)
    page.goto(server.link)

    new_cohort(page, "Training")
    page.get_by_role("tab", name="Features from elsewhere").click()
    expect(page.get_by_text("No features yet")).to_be_visible()
    button(page, "Add from the server").click()
    button(page, str(embedded)).click()
    page.get_by_role("dialog").get_by_text("SIM-001").wait_for()
    check_accessibility(page, "[role=dialog]")
    button(page, "Add all in this folder").click()
    expect(page.get_by_text("40 files ready: 40 with coordinates, and 0 with a slide")).to_be_visible(timeout=RUN_MS)
    check_accessibility(page)
    confirm_encoder(page, tiny_clip)
    add_labels(page, write_labels(cohort_files / "outcomes.csv", tmp_path / "labels.csv"))
    train_and_keep(page)

    page.get_by_role("link", name="SlideSage").click()
    new_cohort(page, "New patient")
    upload_features(page, embedded / "SIM-001.h5", tmp_path / "damaged.h5")
    confirm_encoder(page, tiny_clip)
    apply_the_model(page)
    store_and_forget_a_token(page, server)
    look_through_the_models(page, tmp_path / "clam.safetensors")


def confirm_encoder(page, encoder):
    question = page.get_by_text("Which encoder made these features?")
    expect(question).to_be_visible()
    choose(page, "Made with", encoder.name)
    expect(question).to_be_hidden()


def write_labels(outcomes, path):
    months = {row["patient"]: float(row["months"]) for row in csv.DictReader(outcomes.read_text().splitlines())}
    median = statistics.median(months.values())
    rows = (f"{patient},{'short' if time < median else LONG}\n" for patient, time in months.items())
    path.write_text("patient,course\n" + "".join(rows))
    return path


def add_labels(page, table):
    page.get_by_role("link", name=re.compile("Outcomes.*Next step")).click()
    pick_files(page, "Choose a table", table)
    page.get_by_text("A label", exact=True).click()
    choose(page, "Label", "course")
    expect(page.get_by_role("table", name="Patients by class")).to_contain_text(re.compile(r"long.*short.*patients"))
    check_accessibility(page)
    button(page, "Confirm outcome").click()


def train_and_keep(page):
    page.get_by_role("link", name=re.compile("Analyses.*Next step")).click()
    page.get_by_role("link", name="New analysis").click()
    button(page, "Advanced").click()
    page.get_by_label("Quick training").check()
    button(page, "Start").click()

    expect(page.get_by_role("region", name="Performance")).to_contain_text(
        re.compile("AUROC.*Balanced"), timeout=RUN_MS
    )
    expect(page.get_by_role("img", name="Confusion matrix").locator(".heatmap-label")).to_have_count(4)
    expect(page.get_by_text("There are no patches to show")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("favourable|adverse|risk", re.IGNORECASE))
    choose(page, "Class to explain", LONG)
    expect(button(page, f"Probability of {LONG}")).to_be_visible()
    expect(page.locator(".xtitle").first).to_contain_text(f"not {LONG}")
    select_a_cell(page)
    button(page, "Keep this model").click()
    expect(button(page, "Model kept")).to_be_visible()


def select_a_cell(page):
    cells = page.get_by_role("img", name="Confusion matrix").locator(".heatmap-label")
    right = int(cells.first.text_content())
    for key in ("Home", "Enter"):
        marks(page, "Confusion matrix").press(key)
    expect(marks(page, "Confusion matrix")).to_contain_text(f"{LONG}, predicted as {LONG}, Patients: {right}")
    expect(page.get_by_role("region", name="Selection")).to_contain_text(f"{right} of 40 patients")
    expect(cells.first).to_have_text(f"{right} of {right}")
    listed = page.get_by_role("region", name="Patients").get_by_role("cell", name=re.compile("long|short"))
    expect(listed).to_have_text([LONG] * 2 * min(right, 15))
    check_accessibility(page)


def upload_features(page, good, damaged):
    damaged.write_text("not features")
    page.get_by_role("tab", name="Features from elsewhere").click()
    pick_files(page, "Choose feature files", [good, damaged])
    expect(page.get_by_role("row", name="damaged")).to_contain_text("Refused")
    check_accessibility(page)
    button(page, "Remove damaged").click()
    page.get_by_role("dialog").wait_for()
    check_accessibility(page, "[role=dialog]")
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("1 feature file", exact=True)).to_be_visible()


def apply_the_model(page):
    page.get_by_role("link", name="Analyses").click()
    page.get_by_role("link", name="New analysis").click()
    page.get_by_text("Apply a trained model", exact=True).click()
    choose(page, "Trained model", "course (Training)")
    check_accessibility(page)
    button(page, "Start").click()

    expect(page.get_by_role("region", name="Performance")).to_contain_text("not tested", timeout=RUN_MS)
    patients = page.get_by_role("region", name="Patients")
    expect(patients.get_by_role("row", name="SIM-001")).to_contain_text(
        re.compile(r"Was in training\d+%(<b>long|short)")
    )
    expect(patients).not_to_contain_text("Held out")
    expect(patients.get_by_role("link")).to_have_text(["Why?"])


def store_and_forget_a_token(page, server):
    page.get_by_role("link", name="Models").click()
    field, stored = page.get_by_label("Token", exact=True), page.get_by_text("A token is stored")
    expect(field).to_have_attribute("type", "password")
    field.fill(TOKEN)
    button(page, "Save").click()
    expect(stored).to_be_visible()
    expect(field).to_be_empty()

    page.reload()
    expect(stored).to_be_visible()
    assert TOKEN not in page.content()
    button(page, "Forget it").click()
    expect(stored).to_be_hidden()
    assert not server.api.get("/encoders")["has_token"]


def look_through_the_models(page, checkpoint):
    check_tabs(page, "Encoders", "Trained models")
    save_file(tensors_of(clam, "CLAM-SB"), checkpoint)
    pick_files(page, "Choose a model", checkpoint)
    button(page, "Say what they mean").click()
    check_dialog(page)
    check_tabs(page, "Dictionaries")
    button(page, "Write one").click()
    check_dialog(page)
