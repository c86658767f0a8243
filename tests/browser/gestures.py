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


def saved_by(page, menu, item, folder):
    """The file that an item of a menu downloads."""
    button(page, menu).click()
    with page.expect_download() as saved:
        page.get_by_role("menuitem", name=item).click()
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    page.get_by_role("menu").wait_for(state="hidden")
    return path


def drawn(scope, title):
    """The traces and the layout of a chart on the screen, and the chart itself."""
    chart = scope.get_by_role("img", name=title, exact=True)
    chart.locator(".cartesianlayer").wait_for(state="attached")
    return *chart.evaluate("plot => [plot.data, plot.layout]"), chart


def click_in_chart(page, mark):
    """Plotly takes clicks on a layer over its marks, and picks the one that the pointer has come to rest on."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.locator(".hovertext").first.wait_for()
    page.mouse.down()
    page.mouse.up()


def drag_in_chart(page, chart, *corners):
    """Through corners that are shares of the plot's width and height. Gives them in whole pixels of the page."""
    area = chart.locator(".nsewdrag")
    area.evaluate("area => area.scrollIntoView({block: 'center'})")
    box = area.bounding_box()
    first, *rest = path = [
        (round(box["x"] + x * box["width"]), round(box["y"] + y * box["height"])) for x, y in corners
    ]
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner)
    page.mouse.up()
    return path


def marks(scope, title=""):
    """What takes the keyboard in a chart."""
    return scope.get_by_role("application", name=f"Marks of “{title}")
