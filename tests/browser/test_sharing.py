import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import check_accessibility, check_dialog
from tests.browser.viewing import drag, pane, visit
from tests.support.in_process import serving
from tests.support.regions import draw, square
from tests.support.server import wait_for
from tests.support.viewed import Viewed, write_analysis


@pytest.fixture
def team(tiles, tiny_clip, tmp_path, monkeypatch):
    """The analysis of `viewed` on a server with accounts, whose first administrator owns it."""
    data_dir = write_analysis(tmp_path, tiny_clip, tiles.kinds[:3])
    monkeypatch.setenv("SLIDESAGE_ALLOWED_HOSTS", "slides.example.org")
    with serving(data_dir) as server:
        yield Viewed(server, tmp_path)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_a_colleague_views_then_edits_then_loses_access_and_the_log_tells(team, open_page, complaints):
    owner, colleague = team.server.api, team.server.api.as_person("Colleague")
    home, slide = f"{team.server.url}/cohorts/{team.cohort}", team.slides["P00"]
    draw(owner, slide, square(2000, 1500, 900), label="Margin")
    page = open_page(team.server)

    def visit_as(person, address=f"{home}/analyses"):
        page.goto("about:blank")  # An open page would load itself anew on finding someone else signed in.
        person.sign_in(page)
        page.goto(address)

    def open_sharing():
        visit_as(owner)
        button(page, "Share").click()

    open_sharing()
    page.get_by_role("textbox", name="Add a colleague").fill("colleague@")
    page.get_by_role("option", name="Colleague").click()
    button(page, "Add").click()
    expect(page.get_by_label("Role of Colleague")).to_have_value("viewer")
    expect(button(page, "Leave")).to_have_count(0)
    check_dialog(page)

    visit_as(colleague, team.server.url)
    page.get_by_role("link", name="Shared · Viewer").click()
    expect(page.get_by_text("Next: Read the results")).to_be_visible()
    expect(page.get_by_role("link", name="New analysis")).to_have_count(0)
    page.get_by_role("link", name="Slides or features").click()
    expect(page.get_by_role("article")).to_have_count(12)
    expect(
        page.get_by_role("checkbox").or_(page.get_by_role("button", name=re.compile("More for|Choose")))
    ).to_have_count(0)
    check_accessibility(page)
    page.get_by_role("link", name="Go there").click()
    patch = page.get_by_role("link", name="Patch from P00").first
    expect(patch).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Try it|Mark example|Right|More for"))).to_have_count(0)
    patch.click()
    expect(pane(page)).to_have_attribute("aria-busy", "false")
    expect(page.get_by_label("A term to map").or_(button(page, "Polygon"))).to_have_count(0)
    page.get_by_role("tab", name="Regions").click()
    page.get_by_role("button", name="Margin").click()
    expect(page.get_by_role("region", name="Selected")).to_contain_text("Margin")
    drag(page, (0, 0), (60, 40))
    page.keyboard.press("Delete")
    expect(page.get_by_label("Saving")).to_be_empty()
    expect(page.get_by_role("button", name="Margin")).to_be_visible()
    page.goto(f"{home}/analyses/new")
    expect(page.get_by_text("Your role in this cohort is viewer. Admin can change that.")).to_be_visible()
    assert complaints == []

    open_sharing()
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.get_by_label("Role of Colleague").select_option("editor")
    visit_as(colleague)
    button(page, "More for this cohort").click()
    expect(page.get_by_role("menuitem", name="Rename")).to_be_visible()
    expect(page.get_by_role("menuitem", name=re.compile("Audit log|Delete"))).to_have_count(0)

    # The page is open when the access ends, and must not go on showing what it has.
    owner.request("DELETE", f"/cohorts/{team.cohort}/members/{colleague.me['id']}")
    page.get_by_role("link", name="Done Outcomes").click()
    expect(page.get_by_role("navigation", name="Steps")).to_be_hidden()
    page.get_by_role("link", name="All cohorts").click()
    expect(page.get_by_text("No cohorts yet")).to_be_visible()
    assert all("404" in complaint for complaint in complaints)
    complaints.clear()

    visit_as(owner)
    button(page, "More for this cohort").click()
    page.get_by_role("menuitem", name="Audit log").click()
    told = page.locator("tbody td:nth-child(3)")
    expect(told.filter(has_text="Colleague viewed the slide “P00”.")).to_be_visible()
    check_accessibility(page)
    page.get_by_label("Action").select_option("changed")
    page.reload()
    changes = ["ended the access of Colleague", "made Colleague an editor", "made Colleague a viewer"]
    expect(told.filter(has_text="Colleague")).to_have_text([f"Admin {change}." for change in changes])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["action"] for row in csv.DictReader(file)] == ["changed"] * told.count()


def test_what_one_person_could_not_save_is_neither_shown_to_the_next_nor_lost(team, open_page, complaints):
    owner, colleague, slide = team.server.api, team.server.api.as_person("Colleague"), team.slides["P00"]
    owner.share(team.cohort, colleague, "editor")
    draw(owner, slide, square(2000, 1500, 900), label="Margin")
    page, margin = open_page(team.server), re.compile("^Margin")
    page.on("dialog", lambda leaving: leaving.accept())

    def regions_as(person):
        page.goto("about:blank")
        page.unroute_all()
        person.sign_in(page)
        visit(page, f"{team.server.url}/cohorts/{team.cohort}/slides/{slide}")
        page.get_by_role("tab", name="Regions").click()

    regions_as(owner)
    page.route("**/regions", lambda route: route.abort() if route.request.method == "PATCH" else route.fallback())
    page.get_by_role("button", name=margin).click()
    page.keyboard.press("Delete")
    expect(page.get_by_text("Some regions are not saved")).to_be_visible()

    colleague.sign_in(page)  # As in another tab, while this one goes on trying.
    page.unroute_all()
    for _ in range(2):
        page.wait_for_event("response", lambda response: response.url.endswith("/api/v1/session"))
    regions_as(colleague)
    expect(page.get_by_role("button", name=margin)).to_be_visible()
    assert len(owner.get(f"/slides/{slide}/regions")) == 1
    regions_as(owner)
    wait_for(lambda: owner.get(f"/slides/{slide}/regions") == [])
    assert all("ERR_FAILED" in complaint for complaint in complaints)
    complaints.clear()


def test_a_request_whose_answer_is_lost_is_sent_again_and_takes_effect_once(open_page, complaints, tmp_path):
    with serving(tmp_path) as server:
        page, sent = open_page(server), []
        server.api.sign_in(page)
        page.goto(server.url)
        button(page, "New cohort").click()
        page.get_by_label("Name").fill("Colon")

        def lose_the_first_answer(route):
            if route.request.method == "POST":
                sent.append(route.request)
                if len(sent) == 1:
                    assert route.fetch().ok
                    return route.abort()
            return route.fallback()

        page.route("**/api/v1/cohorts", lose_the_first_answer)
        button(page, "Create").click()
        expect(page.get_by_role("heading", name="Colon")).to_be_visible()
        assert (len(sent), len(server.api.get("/cohorts"))) == (2, 1)
        assert ["ERR_FAILED" in complaint for complaint in complaints] == [True]
        complaints.clear()
        page.close()
