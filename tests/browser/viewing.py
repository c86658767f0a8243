"""The viewer, by what is on the screen. The fixture `viewed` has a slide to try it on."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.support.server import wait_for

BARE = ".navigator, [class*=card], [class*=legends], [class*=outline] { visibility: hidden }"


def signed_in(open_page, server):
    page = open_page(server)
    page.request.post(f"{server.url}/api/v1/session", data={"token": server.api.token}, fail_on_status_code=True)
    return page


def pane(page, number=0):
    return page.get_by_role("application").nth(number)


def visit(page, address):
    page.goto(address)
    expect(pane(page)).to_have_attribute("aria-busy", "false")


def pixels_of(page, number=0):
    style = page.add_style_tag(content=BARE)  # The page's policy would block the screenshot's own `style`.
    picture = pane(page, number).screenshot()
    style.evaluate("style => style.remove()")
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int)


def where(page, colour, number=0):
    """True for the pane's pixels of about this colour, with all that floats over it hidden."""
    return np.abs(pixels_of(page, number) - colour).max(axis=2) < 90


def box_of(page, colour, number=0):
    """Left, top, right and bottom of those pixels."""
    rows, columns = np.nonzero(where(page, colour, number))
    return rows.size and tuple(map(int, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)))


def from_middle(page, right=0, down=0, number=0):
    box = pane(page, number).bounding_box()
    return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down


def drag(page, *points):
    """Each is so many pixels right of and below the pane's middle."""
    page.mouse.move(*from_middle(page, *points[0]))
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*from_middle(page, *point), steps=2)
    page.mouse.up()


def position(page, parameter="at"):
    """x, y, scale and degrees, as the address has them."""
    written = page.evaluate("name => new URLSearchParams(location.search).get(name)", parameter)
    return written and [*map(float, written.split("_")), 0][:4]


def comes_to(observe, expected):
    """Waits for an animation, or for the sharp tiles."""
    seen = []
    try:
        wait_for(lambda: seen.append(observe()) or seen[-1] == expected, timeout_s=20)
    finally:
        assert seen[-1] == expected
