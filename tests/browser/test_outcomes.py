import re

from playwright.sync_api import expect

from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button, choose, pick_files
from tests.support.slides import write_bad_slides
from tests.support.tables import workbook

TABLE = """Registry export

Patient;Site;Surgery date;Last contact;Status
001;North;01/02/2020;01/03/2020;Dead
002;North;01/02/2020;01/04/2021;Alive
003;North;01/02/2020;01/05/2021;Moved
004;South;01/02/2020;01/06/2021;Alive
"""


def test_dates_a_third_value_a_filter_and_a_match_by_hand(start_server, open_page, complaints, tmp_path):
    server = start_server("--no-workers")
    cohort = server.api.new_cohort()
    server.api.upload(cohort, write_bad_slides(tmp_path / "bad")[0], "1_HE.svs")
    (table := tmp_path / "registry.csv").write_text(TABLE)
    (page := open_page(server)).goto(server.link)
    page.goto(f"{server.url}/cohorts/{cohort}/outcomes")
    pick_files(page, "Choose a table", table)

    happened, censored = (page.get_by_role("group", name=name) for name in ("event happened?", "ended without it?"))
    happened.get_by_label("Dead").check()
    expect(page.get_by_role("alert")).to_contain_text("could be 1 February 2020 or 2 January 2020")
    expect(button(page, "Confirm outcome")).to_be_disabled()
    assert all(re.search("4(00|22)", complaint) for complaint in complaints)
    choose(page, "Order of dates", "Day first: 01/02/20 is 1 February")
    expect(page.get_by_text("an outcome for 3 patients with 1 event")).to_be_visible()
    complaints.clear()
    expect(censored.get_by_label("Moved")).not_to_be_checked()
    censored.get_by_label("Moved").check()
    expect(page.get_by_text("an outcome for 4 patients")).to_be_visible()

    button(page, "Use only some rows").click()
    choose(page, "Only rows where", "Site")
    choose(page, "is one of", "North")
    page.keyboard.press("Escape")
    expect(page.get_by_text("an outcome for 3 patients")).to_be_visible()
    choose(page, "Patient of 1_HE", "001")
    expect(button(page, "1 patient matched")).to_be_visible()
    check_accessibility(page)
    button(page, "Confirm outcome").click()

    page.get_by_role("link", name="Review").click()
    expect(censored.get_by_label("Moved")).to_be_checked()
    expect(page.get_by_role("textbox", name="Patient of 1_HE")).to_have_value("001")
    expect(page.get_by_text("an outcome for 3 patients")).to_be_visible()

    rows = [["id", "time", "<b>event</b>"], ["<img src=x>", 3, 1]]
    (table := tmp_path / "book.xlsx").write_bytes(workbook([["Read me"]], rows))
    page.get_by_role("link", name="Outcomes").click()
    expect(page.get_by_text("Drop a follow-up table here")).to_be_visible()
    check_accessibility(page)
    pick_files(page, "Choose a table", table)
    choose(page, "Sheet", "Sheet")
    expect(page.get_by_text("The sheet 'Sheet' holds no table")).to_be_visible()
    expect(page.get_by_role("cell", name="<img src=x>")).to_be_visible()
    assert all("422" in complaint for complaint in complaints)
    complaints.clear()
