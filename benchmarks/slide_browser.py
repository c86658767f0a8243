"""The list of slides in Chromium, with 5,000 of them."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect

from benchmarks.cohorts import register_copies
from benchmarks.serving import browsing, call, open_laptop, serving
from slidesage.simulation.drawing import draw_tile
from slidesage.simulation.slide_files import write_slide

SLIDES = 5000

WATCH = """
    window.tasks = [];
    new PerformanceObserver((seen) => tasks.push(...seen.getEntries().map(({ duration }) => duration)))
        .observe({ type: "longtask" });
    for (const type of ["click", "input"]) addEventListener(type, ({ timeStamp }) => (window.acted = timeStamp), true);
    window.changed = () => new Promise((done) => {
        const shown = () => document.querySelector("[data-slide]")?.parentElement.innerHTML, before = shown();
        const observer = new MutationObserver(() => {
            if (shown() === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now())));
        });
        observer.observe(document, { subtree: true, childList: true, attributes: true });
    });
    window.first = changed();
"""


def write_cohort(folder: Path) -> None:
    random, site = np.random.default_rng(0), open_laptop(folder)
    tissue = np.vstack([np.hstack([draw_tile("tumour", random) for _ in range(6)]) for _ in range(4)])
    write_slide(source := folder / "first.tiff", np.pad(tissue, ((200,), (200,), (0,)), constant_values=243), 0.25)
    register_copies(site, source, {"Large": SLIDES}, varied=True)


def answer_ms(page: Page, act: Callable[[], object]) -> float:
    """From the click or the key to the frame that shows the first slides of the changed list."""
    page.wait_for_timeout(700)
    page.evaluate("void (window.next = changed())")
    act()
    return float(page.evaluate("async () => (await next) - acted"))


def browse(page: Page, address: str) -> None:
    page.add_init_script(WATCH)
    page.goto(address)
    print(f"First slides on the screen: {page.evaluate('first'):.0f} ms")
    search = page.get_by_role("searchbox")
    acts: dict[str, Callable[[], object]] = {
        "Next page": page.get_by_role("button", name="next page").click,
        "Search": lambda: search.fill("-42"),
        "Clear the search": search.clear,
        "Filter by scale": lambda: page.get_by_role("combobox", name="Scale").select_option("40"),
        "Order by tissue": lambda: page.get_by_role("combobox", name="Order").select_option("tissue"),
        "Select one": page.get_by_role("article").first.get_by_role("checkbox").click,
        "Select none": page.get_by_role("checkbox", name="Select all").click,
        "Select all": page.get_by_role("checkbox", name="Select all").click,
        "Table": page.get_by_text("Table", exact=True).click,
        "Tissue masks": page.get_by_text("Tissue masks").click,
    }
    for name, act in acts.items():
        print(f"{name}: {answer_ms(page, act):.0f} ms")
    page.wait_for_timeout(700)
    page.evaluate("tasks.length = 0")
    for _ in range(30):
        page.mouse.wheel(0, 100)
        page.wait_for_timeout(30)
    print(f"Scrolling: {page.evaluate('tasks.length')} tasks over 50 ms")

    page.get_by_role("button", name="Set the scale").click()
    page.get_by_label("Microns per pixel").fill("0.26")
    selected, started = page.get_by_role("dialog").get_by_role("heading").inner_text(), time.perf_counter()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden(timeout=120_000)
    print(f"{selected}, until their checks are queued: {time.perf_counter() - started:.1f} s")
    page.evaluate("tasks.length = 0")
    page.wait_for_timeout(5000)
    print(f"Longest task in 5 s of checking: {page.evaluate('Math.max(0, ...tasks)'):.0f} ms (0 is under 50)")


def main(folder: Path) -> None:
    write_cohort(folder)
    with serving(folder) as http, browsing(http) as page:
        time.sleep(10)  # The workers start.
        browse(page, f"/cohorts/{call(http, 'GET', '/cohorts')[0]['id']}/slides")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
