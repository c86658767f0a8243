"""The viewer in Chromium, on a slide of 100,000 × 80,000 px with 50,000 patches and 20,000 outlines.

Usage: viewer.py [FOLDER]. A folder keeps the cohort, which takes minutes to make and 4 GB, for the next run.
Every tile is one JPEG, which is decoded anew each time. Features and attention are random.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import httpx2
import numpy as np
import psutil
from playwright.sync_api import Page, expect

from benchmarks.large_slides import write_repeated_tiles
from benchmarks.serving import DIMENSIONS, browsing, call, explain_given_model, serving, write_encoder
from slidesage.figures.spreadsheets import as_csv

WIDTH_PX, HEIGHT_PX, SIDE_PX, OUTLINES, SLIDES = 100_000, 80_000, 400, 20_000, 51

WATCH = """
    window.tasks = [];
    new PerformanceObserver((seen) => tasks.push(...seen.getEntries().map(({ duration }) => duration)))
        .observe({ type: "longtask" });
    window.onScreen = () =>
        new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    addEventListener("click", ({ timeStamp }) => (window.clicked = timeStamp), true);
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
        if (this.canvas.closest?.(".openseadragon-canvas") && !this.canvas.closest(".navigator, [role=img]"))
            window.tissue ??= onScreen();
        drawImage.apply(this, given);
    };
"""
AWAIT_LEGEND = """(title) => void (window.shown = new Promise((done) => {
    const observer = new MutationObserver(() => {
        const titles = [...document.querySelectorAll("[aria-label=Legend] p")].map((one) => one.textContent);
        if (titles.includes(title)) observer.disconnect(), done(onScreen());
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
}))"""


def write_cohort(folder: Path) -> None:
    """The first slide is the large one. The others have a hundredth of its area."""
    random, names = np.random.default_rng(0), [f"P{number:02}" for number in range(SLIDES)]
    for part in ("slides", "features", "model/attention"):
        (folder / part).mkdir(parents=True)
    for number, name in enumerate(names):
        width, height = (WIDTH_PX // 10 + 16 * number, HEIGHT_PX // 10) if number else (WIDTH_PX, HEIGHT_PX)
        write_repeated_tiles(folder / f"slides/{name}.tiff", width, height, (1, 4, 16, 64))
        corners = np.indices((width // SIDE_PX, height // SIDE_PX)).reshape(2, -1).T * SIDE_PX
        np.save(folder / f"features/{name}.npy", random.normal(size=(len(corners), DIMENSIONS)).astype(np.float16))
        np.save(folder / f"features/{name}_coords.npy", corners)
        np.save(folder / f"model/attention/{name}.npy", random.dirichlet(np.ones(len(corners))))
    (folder / "model/predictions.csv").write_bytes(as_csv([{"patient": n, "risk": random.normal()} for n in names]))


def outlines() -> bytes:
    """Of 64 vertices each, and the size of a tubule."""
    random, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 64, endpoint=False)
    centres = random.uniform((500, 500), (WIDTH_PX - 500, HEIGHT_PX - 500), (OUTLINES, 1, 2))
    rings = centres + random.uniform(110, 130, (OUTLINES, 64, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Polygon", "coordinates": [[*ring, ring[0]]]},
            "properties": {"classification": {"name": "tubules" if number % 10 else "arteries"}},
        }
        for number, ring in enumerate(rings.round().tolist())
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def settle(page: Page) -> None:
    expect(page.get_by_role("img", name="Overlay")).to_be_visible(timeout=60_000)
    page.wait_for_timeout(700)
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=60_000)
    page.wait_for_timeout(500)


def first_tissue_ms(page: Page, address: str) -> float:
    page.goto(address)
    while not page.evaluate("'tissue' in window"):
        page.wait_for_timeout(200)
    return float(page.evaluate("tissue"))


def switch_ms(page: Page, option: str, title: str) -> float:
    """From the click to the frame that shows the layer."""
    page.get_by_role("textbox", name="Layer", exact=True).click()
    page.evaluate(AWAIT_LEGEND, title)
    page.get_by_role("option", name=option, exact=True).click()
    waited = float(page.evaluate("async () => (await shown) - clicked"))
    settle(page)
    return waited


def requests_for_looks(page: Page) -> int:
    with_them: list[str] = []
    page.on("request", lambda request: with_them.append(request.url))
    for name in ("Opacity", "Threshold"):
        for key in ("End", "Home", *["ArrowRight"] * 20):
            page.get_by_role("slider", name=name).press(key)
    settle(page)
    return len(with_them)


def tasks_while_panning(page: Page, zoom: str) -> list[float]:
    """Those over 50 ms, in eight drags across the pane."""
    page.get_by_role("button", name=zoom, exact=True).click()
    settle(page)
    page.evaluate("tasks.length = 0")
    for right, down in [(900, 300)] * 2 + [(-900, 300)] * 2 + [(-900, -300)] * 2 + [(900, -300)] * 2:
        page.mouse.move(1100 - right / 2, 550 - down / 2)
        page.mouse.down()
        page.mouse.move(1100 + right / 2, 550 + down / 2, steps=20)
        page.mouse.up()
    settle(page)
    return list(page.evaluate("tasks"))


def memory(page: Page) -> str:
    """Once garbage is collected. Canvases and images lie outside the heap, so the process is measured too."""
    devtools = page.context.new_cdp_session(page)
    for _ in range(2):
        devtools.send("HeapProfiler.collectGarbage")
    heap, nodes = devtools.send("Runtime.getHeapUsage")["usedSize"], devtools.send("Memory.getDOMCounters")["nodes"]
    renderers = [
        one for one in psutil.Process().children(recursive=True) if "--type=renderer" in " ".join(one.cmdline())
    ]
    resident = max(one.memory_full_info().uss for one in renderers)
    return f"heap {heap / 1e6:.1f} MB, {nodes:,} nodes, process {resident / 1e6:.0f} MB"


def prepare(http: httpx2.Client) -> tuple[str, list[str]]:
    """Gives the large slide's address, and the concepts."""
    cohort = f"/cohorts/{call(http, 'GET', '/cohorts')[0]['id']}"
    analysis = call(http, "GET", f"{cohort}/analyses")[0]["id"]
    results = call(http, "GET", f"/analyses/{analysis}/results")
    slide = f"{cohort}/slides/{results['patients'][0]['slides'][0]['id']}"
    if not call(http, "GET", f"{slide}/outlines")["key"]:
        call(http, "POST", f"{cohort}/outlines/upload", params={"name": "P00.geojson"}, content=outlines())
    while not call(http, "GET", f"{slide}/outlines")["key"]:
        time.sleep(1)
    concepts = [one["association"]["concept"] for one in results["concepts"]]
    return f"{slide}?analysis={analysis}&outlines=class&sort=patient", concepts


def main(folder: Path) -> None:
    if not (folder / "out/report.html").exists():
        write_encoder(folder / "models/small", layers=1)
        write_cohort(folder)
        explain_given_model(folder, folder / "models/small", SIDE_PX)
    with serving(folder) as http, browsing(http) as page:
        address, concepts = prepare(http)
        time.sleep(15)  # The workers start.
        page.add_init_script(WATCH)
        print(f"First tissue, with empty caches: {first_tissue_ms(page, address):.0f} ms")
        settle(page)
        print(f"First tissue, on loading the page again: {first_tissue_ms(page, address):.0f} ms")
        settle(page)
        titles = {name: name for name in (*concepts[:3], "Leading concept", "Tissue mask", "Attention")}
        for option, title in ({"Embedding dimension": "Dimension 0"} | titles).items():
            print(f"Switch to {option}: {switch_ms(page, option, title):.0f} ms")
        print(f"Requests on changes of opacity and threshold: {requests_for_looks(page)}")
        for zoom in ("Whole slide", "2×", "10×", "40×"):
            tasks = tasks_while_panning(page, zoom)
            print(f"Panning at {zoom}: {len(tasks)} tasks over 50 ms, the longest {max(tasks, default=0):.0f} ms")
        for seen in range(1, SLIDES):
            page.get_by_role("button", name="Next slide").click()
            settle(page)
            if seen % 10 == 0:
                print(f"After {seen} more slides: {memory(page)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())
