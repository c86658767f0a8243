"""What a user does to a page."""


def button(page, name):
    return page.get_by_role("button", name=name)


def new_cohort(page, name):
    button(page, "New cohort").click()
    page.get_by_label("Name").fill(name)
    button(page, "Create").click()


def pick_files(page, label, files):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files(files)


def choose(page, label, option):
    page.get_by_role("textbox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def click_in_chart(page, mark):
    """Plotly takes clicks on a layer over its marks, and picks the one that the pointer has come to rest on."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.locator(".hovertext").first.wait_for()
    page.mouse.down()
    page.mouse.up()
