from playwright.sync_api import expect

from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button, pick_files
from tests.support.slides import write_bad_slides

MARKUP = "<img src=x onerror=alert(1)><b>bold"
LIGHT, DARK = "rgb(246, 247, 247)", "rgb(20, 24, 27)"


def test_sign_in_names_as_text_themes_and_keyboard(start_server, open_page, complaints, tmp_path):
    server = start_server()
    cohort = server.api.new_cohort(MARKUP)
    server.api.upload(cohort, write_bad_slides(tmp_path / "bad")[0], f"{MARKUP}.svs")
    server.api.checked_slides(cohort)
    page = open_page(server)

    page.goto(f"{server.url}/cohorts/{cohort}/slides")
    expect(page.get_by_text("slidesage serve")).to_be_visible()
    page.get_by_label("Link or token").fill("not the token")
    button(page, "Sign in").click()
    expect(page.get_by_text("This link is not valid here.")).to_be_visible()
    check_accessibility(page)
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
    check_accessibility(page)
    choose_a_theme(page)
    go_by_keyboard(page)
    page.goto(f"{server.url}/api/docs")
    page.get_by_text("Get Session").click()
    expect(button(page, "Try it out")).to_be_visible()
    page.goto(f"{server.url}/nowhere")
    expect(page.get_by_text("There is nothing at this address")).to_be_visible()
    check_accessibility(page)

    page.get_by_role("link", name="SlideSage").click()
    button(page, "Try the example").click()
    expect(page.get_by_role("progressbar", name="Drawing the slides")).to_be_visible()
    check_accessibility(page)


def choose_a_theme(page):
    def ground_is(colour):
        expect(page.locator("body")).to_have_css("background-color", colour)

    ground_is(LIGHT)
    page.emulate_media(color_scheme="dark")
    ground_is(DARK)
    page.emulate_media(color_scheme="light")
    button(page, "Theme").click()
    page.get_by_role("menuitem", name="Dark").click()
    ground_is(DARK)

    # Without the program itself, the page stays as it is first painted.
    page.route("**/assets/index-*.js", lambda route: route.fulfill(content_type="text/javascript", body=""), times=1)
    page.reload()
    expect(page.locator("#root")).to_be_empty()
    ground_is(DARK)
    page.reload()


def go_by_keyboard(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    cohort = page.get_by_role("link", name=MARKUP)
    cohort.wait_for()
    press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    press("Enter", "Tab", "Tab", "Tab")
    expect(cohort).to_be_focused()
    expect(cohort).to_have_css("outline-style", "solid")
    press("Enter")
    expect(page.get_by_role("navigation", name="Steps")).to_contain_text("Next: See why no file can be used")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.get_by_role("article")).to_be_visible()
    expect(page.get_by_role("main")).to_be_focused()

    button(page, "More for this cohort").press("Enter")
    expect(page.get_by_role("menuitem", name="Rename")).to_be_focused()
    press("Enter")
    check_accessibility(page)
    expect(page.get_by_role("dialog").get_by_label("Name")).to_be_focused()
    press("Escape")
    expect(button(page, "More for this cohort")).to_be_focused()
