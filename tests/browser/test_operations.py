from playwright.sync_api import expect

from tests.browser.accessibility import check_accessibility
from tests.support.in_process import serving
from tests.support.operations import NAME, keep_busy


def test_the_operator_watches_the_server(open_page, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    with serving(tmp_path / "data", inbox) as server:
        server.api.sign_in(page := open_page(server))
        page.goto(server.url)
        page.get_by_role("button", name="User menu").click()
        page.get_by_role("menuitem", name="Server").click()
        expect(page.get_by_text("No job has failed.")).to_be_visible()

        keep_busy(server.api.as_person("Ada"), inbox)
        for shown in ("Checking a slide, 40%", "Silent since", "A queue has no worker.", "are free where"):
            expect(page.get_by_text(shown)).to_be_visible()
        expect(page.get_by_role("region", name="Failures")).to_contain_text("Ada")
        assert NAME not in page.content()
        check_accessibility(page)
        page.close()
