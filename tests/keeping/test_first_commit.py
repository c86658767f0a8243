"""The first commit that had migrations stores a finished analysis, with its own code, and today's opens it."""

import csv
import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from slidesage_backend.backups.taking import take_backup
from slidesage_cli.opening import open_site
from tests.support.everything import PATIENTS, write_slides
from tests.support.in_process import api_of
from tests.support.jobs import attempts

FIRST = "3a71a1f"
RUN_ON_EACH = """
import json, sys
from slidesage_cli import main, opening, run

arguments, sites = json.loads(sys.argv[1])
for data_dir, url in sites:
    run.open_output = lambda *_: opening.open_site(data_dir=data_dir, database_url=url)
    main.app([*arguments, "--out", f"{data_dir}-out"], standalone_mode=False)
"""


def numbers(rows):
    """Each patient's prediction."""
    return {row["patient"]: round(float(row["prognostic_score"]), 3) for row in rows}


def test_what_the_first_commit_stored_opens_with_the_same_predictions(new_site, tiny_clip, tiles, tmp_path):
    archive = subprocess.run(["git", "archive", FIRST], cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip("This checkout does not have the first commits")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(code := tmp_path / "first", filter="data")
    write_slides(tmp_path / "slides")
    rows = [f"{name},{n + 3},{int(n % 3 > 0)}" for n, name in enumerate(PATIENTS)]
    (tmp_path / "t.csv").write_text("\n".join(["patient,months,died", *rows]))
    (tmp_path / "terms.txt").write_text(f"{tiles.adverse}\n{tiles.favourable}")
    databases = ["sqlite", "postgres"][: 1 + ("SLIDESAGE_TEST_POSTGRES_URL" in os.environ)]
    sites = [(str(site.root), site.settings.database_url) for site in map(new_site, databases)]
    arguments = ["run", "slides", "--outcomes", "t.csv", "--concepts", "terms.txt", "--encoder", str(tiny_clip)]
    arguments += ["--patch-px", "128", "--quick", "--time", "months", "--event", "died", "--event-value", "1"]
    packages = os.pathsep.join(str(code / part) for part in ("core", "backend", "worker", "cli"))
    command = [sys.executable, "-c", RUN_ON_EACH, json.dumps([arguments, sites])]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": packages}, check=True)

    for data_dir, url in sites:
        with api_of(site := open_site(data_dir=data_dir, database_url=url)) as api:
            (cohort,) = api.get("/cohorts")
            (analysis,) = (one["id"] for one in api.get(f"/cohorts/{cohort['id']}/analyses"))
            api.results(analysis)
            assert (attempts(site, "features"), attempts(site, "model")) == (0, 0)
            then = json.loads(Path(f"{data_dir}-out/summary.json").read_text())["c_index"]["folds"]
            assert api.download(analysis, "summary.json").json()["c_index"]["folds"] == then
            with Path(f"{data_dir}-out/predictions.csv").open() as file:
                scores = numbers(csv.DictReader(file))
            assert numbers(api.table(analysis, "predictions")) == scores
            slide = api.get(f"/cohorts/{cohort['id']}/slides")[0]["id"]
            api.get(f"/analyses/{analysis}/slides/{slide}/map", layer="contribution")
            api.download(analysis, "report.html")
        assert take_backup(site, Path(f"{data_dir}-backups")).lost == []
