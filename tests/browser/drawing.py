"""Regions in the viewer, as a user sees them."""

from playwright.sync_api import expect

from tests.browser.viewing import from_middle


def tool(page, name):
    page.get_by_role("toolbar").get_by_role("button", name=name, exact=True).click()


def click(page, right=0, down=0):
    page.mouse.click(*from_middle(page, right, down))


def card(page):
    return page.get_by_role("region", name="Selected")


def saved(page, api, slide):
    """The server's regions, once the page says that it has them all."""
    expect(page.get_by_role("status", name="Saving", include_hidden=True)).not_to_contain_text("not saved")
    return api.get(f"/slides/{slide}/regions")
