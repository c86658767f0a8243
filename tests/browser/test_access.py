from playwright.sync_api import expect

from tests.browser.gestures import button, pick_files
from tests.support.slides import write_bad_slides

MARKUP = "<img src=x onerror=alert(1)><b>bold"


def test_a_visitor_signs_in_and_names_stay_text(start_server, open_page, complaints, tmp_path):
    server = start_server()
    cohort = server.api.new_cohort(MARKUP)
    server.api.upload(cohort, write_bad_slides(tmp_path / "bad")[0], f"{MARKUP}.svs")
    page = open_page(server)

    page.goto(f"{server.url}/cohorts/{cohort}/slides")
    expect(page.get_by_text("slidesage serve")).to_be_visible()
    page.get_by_label("Link or token").fill("not the token")
    button(page, "Sign in").click()
    expect(page.get_by_text("This link is not valid here.")).to_be_visible()
    page.get_by_label("Link or token").fill(server.link)
    button(page, "Sign in").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert all("401" in complaint for complaint in complaints)
    complaints.clear()

    expect(page.get_by_role("article")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Outcomes").click()
    (table := tmp_path / "table.csv").write_text(f"patient,months,died,{MARKUP}\n{MARKUP},1,1,a\nother,2,0,b\n")
    pick_files(page, "Choose a table", table)
    expect(page.get_by_role("columnheader", name=MARKUP)).to_be_visible()
    expect(page.get_by_role("table", name="The first rows").get_by_role("cell", name=MARKUP)).to_be_visible()
    expect(page.locator("img[src=x], b:text-is('bold')")).to_have_count(0)

    page.context.clear_cookies()
    page.goto(server.link)
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    assert page.url == f"{server.url}/"
