"""Imported features, labels, frozen models and the hub's token, by the interface alone."""

import csv
import re
import statistics

from playwright.sync_api import expect

from tests.browser.gestures import button, choose, new_cohort, pick_files

RUN_MS = 120_000
TOKEN = "hf_not_a_real_token"


def test_a_classifier_from_imported_features_applies_to_a_new_cohort(
    start_server, open_page, cohort_files, embedded, tiny_clip, tmp_path
):
    server = start_server("--slides", embedded)
    page = open_page(server)
    page.goto(server.link)

    new_cohort(page, "Training")
    page.get_by_role("tab", name="Features from elsewhere").click()
    button(page, "Add from the server").click()
    button(page, str(embedded)).click()
    button(page, "Add all in this folder").click()
    expect(page.get_by_text("40 files ready: 40 with coordinates, and 0 with a slide")).to_be_visible(timeout=RUN_MS)
    confirm_encoder(page, tiny_clip)
    add_labels(page, write_labels(cohort_files / "outcomes.csv", tmp_path / "labels.csv"))
    train_and_keep(page)

    page.get_by_role("link", name="SlideSage").click()
    new_cohort(page, "New patient")
    upload_features(page, embedded / "SIM-001.h5", tmp_path / "damaged.h5")
    confirm_encoder(page, tiny_clip)
    apply_the_model(page)


def confirm_encoder(page, encoder):
    question = page.get_by_text("Which encoder made these features?")
    expect(question).to_be_visible()
    choose(page, "Made with", encoder.name)
    expect(question).to_be_hidden()


def write_labels(outcomes, path):
    months = {row["patient"]: float(row["months"]) for row in csv.DictReader(outcomes.read_text().splitlines())}
    median = statistics.median(months.values())
    rows = (f"{patient},{'short' if time < median else 'long'}\n" for patient, time in months.items())
    path.write_text("patient,course\n" + "".join(rows))
    return path


def add_labels(page, table):
    page.get_by_role("link", name=re.compile("Outcomes.*Next step")).click()
    pick_files(page, "Choose a table", table)
    page.get_by_text("A label", exact=True).click()
    choose(page, "Label", "course")
    expect(page.get_by_role("table", name="Patients by class")).to_contain_text(re.compile(r"long.*short.*patients"))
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
    choose(page, "Class to explain", "long")
    expect(button(page, "Probability of long")).to_be_visible()
    button(page, "Keep this model").click()
    expect(button(page, "Model kept")).to_be_visible()


def upload_features(page, good, damaged):
    damaged.write_text("not features")
    page.get_by_role("tab", name="Features from elsewhere").click()
    pick_files(page, "Choose feature files", [good, damaged])
    expect(page.get_by_role("row", name="damaged")).to_contain_text("Refused")
    button(page, "Remove damaged").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("1 feature file", exact=True)).to_be_visible()


def apply_the_model(page):
    page.get_by_role("link", name="Analyses").click()
    page.get_by_role("link", name="New analysis").click()
    page.get_by_text("Apply a trained model", exact=True).click()
    choose(page, "Trained model", "course (Training)")
    button(page, "Start").click()

    expect(page.get_by_role("region", name="Performance")).to_contain_text("not tested", timeout=RUN_MS)
    patients = page.get_by_role("region", name="Patients")
    expect(patients.get_by_role("row", name="SIM-001")).to_contain_text(re.compile(r"Was in training\d+%(long|short)"))
    expect(patients).not_to_contain_text("Held out")
    expect(patients.get_by_role("link")).to_have_text(["Why?"])


def test_the_token_is_stored_never_shown_and_forgotten(start_server, open_page):
    server = start_server()
    page = open_page(server)
    page.goto(server.link)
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
