"""The whole job over REST, against real processes, in both sizes."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from lifelines.utils import concordance_index

from slidesage.concepts.dictionary import TERMS
from slidesage.simulation.cohort import MAPPING
from tests.conftest import TEST_DATA
from tests.support.slides import write_bad_slides


def test_from_slides_and_a_table_to_an_explained_model(
    size, start_server, cohort_files, tiles, tiny_clip, tmp_path, request
):
    api = start_server("--slides", cohort_files, **size).api
    cohort = api.new_cohort()
    files = sorted((cohort_files / "slides").iterdir())
    bad = write_bad_slides(tmp_path / "bad")
    for path in (*files[:5], *bad):
        api.upload(cohort, path)
    api.post(f"/cohorts/{cohort}/slides", paths=[str(path) for path in files[5:]])
    real = [request.getfixturevalue("data") / "slides/CMU-1-Small-Region.svs"] if TEST_DATA else []
    for path in real:
        api.upload(cohort, path, "SIM-001_real.svs")
    slides = api.checked_slides(cohort)
    assert [slides[path.stem]["status"] for path in bad] == ["unreadable", "needs_scale", "no_tissue"]
    api.put(f"/slides/{slides['unscaled']['id']}/scale", mpp=0.5)

    extra_rows = b"unscaled,10,1\nblank,20,0\nnobody,30,1\n"
    table = api.upload_table(cohort, (cohort_files / "outcomes.csv").read_bytes() + extra_rows)
    suggested = [table["suggestion"][part] for part in ("patient", "time", "event", "slide")]
    assert suggested == ["patient", "months", "died", None]
    source = {"table_id": table["id"], "mapping": asdict(MAPPING)}
    matched = api.post(f"/cohorts/{cohort}/outcome-sets/preview", **source)["matched"]
    assert (matched["patients"], matched["slides"]) == (41, 41 + len(real))
    assert {entry["name"] for entry in matched["patients_left_out"]} == {"blank", "nobody"}
    assert {entry["name"] for entry in matched["slides_left_out"]} == {"blank", "unreadable"}
    outcome_set = api.post(f"/cohorts/{cohort}/outcome-sets", name="Survival", **source)["id"]

    examples = api.add_concept(cohort, "like these", sorted((cohort_files / "concepts" / tiles.adverse).iterdir()))
    assert str(tiny_clip) in [encoder["name"] for encoder in api.get("/encoders")["encoders"]]
    settings = {"encoder": str(tiny_clip), "patch_px": tiles.side_px, "terms": [tiles.adverse, tiles.favourable]}
    analysis = api.start_analysis(cohort, outcome_set, **settings, example_concepts=[examples], quick=True)
    results = api.results(analysis)
    r = {concept["association"]["concept"]: concept["association"]["r"] for concept in results["concepts"]}
    assert max(r[tiles.adverse], r["like these"]) < 0 < r[tiles.favourable]
    assert list(r.values()) == sorted(r.values(), reverse=True)

    patch = api.first_concept(analysis)["gallery"][0]
    for image in (patch["image_url"], f"/slides/{patch['slide_id']}/tiles/9/0/0"):
        assert api.request("GET", image).content.startswith(b"\xff\xd8")
    assert patch["x_px"] in api.get(f"/analyses/{analysis}/slides/{patch['slide_id']}/map")["x_px"]

    downloads = {name: api.download(analysis, name).text for name in results["downloads"]}
    assert results["verdict"] in downloads["report.html"]
    rows = list(csv.DictReader(io.StringIO(downloads["predictions.csv"])))
    by_fold = [
        concordance_index(
            *([float(row[c]) for row in rows if row["fold"] == fold] for c in ("time", "prognostic_score", "event"))
        )
        for fold in "01234"
    ]
    assert json.loads(downloads["summary.json"])["c_index"]["folds"] == pytest.approx(by_fold)

    api.request("DELETE", f"/cohorts/{cohort}")
    assert api.get("/cohorts") == []


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="the walk-through needs curl and jq")
def test_the_walk_throughs_in_the_docs_run_as_printed(start_server, cohort_files, tiny_clip):
    repository = Path(__file__).parents[2]
    scripts = dict(re.findall(r"```(sh|python)\n(.*?)```", (repository / "docs/rest.md").read_text(), re.DOTALL))
    server = start_server()
    given = {"URL": server.url, "TOKEN": server.api.token, "ENCODER": str(tiny_clip), "no_proxy": "127.0.0.1"}
    given |= {"SLIDES": str(cohort_files / "slides"), "TABLE": str(cohort_files / "outcomes.csv")}

    def printed_by(*command):
        environment = os.environ | given | {"PYTHONPATH": str(repository / "client")}
        finished = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    by_curl = {
        row["concept"]: row["r"] for row in csv.DictReader(io.StringIO(printed_by("bash", "-ec", scripts["sh"])))
    }
    assert by_curl.keys() == set(TERMS)
    _verdict, *lines = printed_by(sys.executable, "-c", scripts["python"]).splitlines()
    assert dict(line.split("\t") for line in lines) == by_curl
