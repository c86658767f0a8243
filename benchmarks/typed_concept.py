"""How long a typed concept takes on a real server with 1,000 patients, idle and while slides are being embedded.

Usage: typed_concept.py [FOLDER]. A folder keeps the cohort, which takes minutes to make, for the next run.
The text tower is BERT-base's size, with random weights. Predictions and attention are random, so nothing is trained.
"""

import secrets
import string
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import numpy as np

from benchmarks.serving import DIMENSIONS, call, explain_given_model, serving, write_encoder
from slidesage.concepts.named import SHIPPED
from slidesage.figures.spreadsheets import as_csv
from slidesage.simulation.drawing import draw_tile
from slidesage.simulation.slide_files import write_slide

PATIENTS, PATCHES = 1000, 640
"""640 patches fill the 64 that are kept of each patient, so more would change nothing."""
TERMS = iter(np.random.default_rng().permutation(SHIPPED["renal"].terms).tolist())


def write_cohort(folder: Path) -> None:
    random, names = np.random.default_rng(0), [f"P{number:04}" for number in range(PATIENTS)]
    for part in ("slides", "features", "model/attention"):
        (folder / part).mkdir(parents=True)
    write_slide(folder / "slide.tiff", np.tile(draw_tile("tumour", random), (5, 5, 1)), 0.5)
    for name in names:
        (folder / f"slides/{name}.tiff").write_bytes((folder / "slide.tiff").read_bytes() + name.encode())
        np.save(folder / f"features/{name}.npy", random.normal(size=(PATCHES, DIMENSIONS)).astype(np.float16))
        np.save(folder / f"features/{name}_coords.npy", np.indices((20, 32)).reshape(2, -1).T * 24)
        np.save(folder / f"model/attention/{name}.npy", random.dirichlet(np.ones(PATCHES)))
    predictions = [{"patient": name, "risk": random.normal(), "fold": n % 5} for n, name in enumerate(names)]
    outcomes = [{"patient": name, "months": random.exponential(40), "died": n % 2} for n, name in enumerate(names)]
    (folder / "model/predictions.csv").write_bytes(as_csv(predictions))
    (folder / "outcomes.csv").write_bytes(as_csv(outcomes))


def timed(http: httpx2.Client, analysis: str) -> tuple[float, float]:
    """Seconds until r, its interval and p, and until the gallery's last image. A browser loads six at once."""
    # The letter makes it one that no earlier run has left in the cache.
    term, started = f"{next(TERMS)} {secrets.choice(string.ascii_lowercase)}", time.perf_counter()
    tried = call(http, "POST", f"/analyses/{analysis}/tries", json={"name": term}, params={"wait_s": 30})
    answered = time.perf_counter() - started
    gallery = call(http, "GET", f"/analyses/{analysis}/concept", params={"name": term})["gallery"]
    with ThreadPoolExecutor(6) as browser:
        images = list(browser.map(lambda patch: http.get(patch["image_url"]).raise_for_status(), gallery))
    shown = time.perf_counter() - started
    assert (tried["state"], len(images)) == ("done", 12)
    call(http, "DELETE", f"/analyses/{analysis}/tries/{tried['id']}")
    return answered, shown


def report(title: str, http: httpx2.Client, analysis: str) -> None:
    answered, shown = np.transpose([timed(http, analysis) for _ in range(10)])
    spans = (f"{np.median(seconds):.2f} s (slowest {seconds.max():.2f})" for seconds in (answered, shown))
    print("{}: r, interval and p in {}; the gallery in {}".format(title, *spans), flush=True)


def main(folder: Path) -> None:
    encoder = folder / "models/base"
    if not (folder / "out/report.html").exists():
        if not encoder.exists():
            write_encoder(encoder)
            write_cohort(folder)
        explain_given_model(folder, encoder, 224, "--outcomes", "outcomes.csv")
    with serving(folder) as http:
        analyses = f"/cohorts/{call(http, 'GET', '/cohorts')[0]['id']}/analyses"
        analysis = call(http, "GET", analyses)[0]
        print(f"The first term, which loads the encoder: {timed(http, analysis['id'])[0]:.1f} s")
        report("Idle", http, analysis["id"])

        settings = {"encoder": str(encoder), "patch_px": 100 + secrets.randbelow(20), "terms": []}
        body = {"name": "Load", "outcome_set_id": analysis["outcome_set_id"], "settings": settings}
        load = f"/analyses/{call(http, 'POST', analyses, json=body)['id']}"
        call(http, "POST", f"{load}/start")
        while not any(s["title"] == "Embedding patches" and s["progress"] for s in call(http, "GET", load)["stages"]):
            time.sleep(2)
        report("While embedding", http, analysis["id"])
        assert call(http, "GET", load)["state"] == "running"
        call(http, "DELETE", load)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())
