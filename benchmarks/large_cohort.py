"""A cohort larger than memory, through the worker's own tasks under a cap of 6 GB: one epoch, and all that follows it.

Each patient has 10,000 × 512 random features, as a link to one of 50 files. They are in the system's cache after the
first reading, so the times leave out a slow disk. The cap is Linux's limit on a process's data.
"""

import argparse
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.bags import random_survival, timed, write_bag
from slidesage.arrays import unit
from slidesage.concepts.attended import Attended
from slidesage.concepts.evidence import examine
from slidesage.concepts.ranking import Ranking
from slidesage.mil.protocol import GRID, QUICK
from slidesage.outcomes.targets import Observed
from slidesage.progress import unwatched
from slidesage_backend.artifacts import files, steps
from slidesage_backend.results.stored import MEASURED
from slidesage_backend.site import Site
from slidesage_cli.opening import open_output
from slidesage_worker.tasks import concepts, explanation, models
from slidesage_worker.work import Made, Work

CAP_BYTES, FILES, BAG, TERMS = 6_000_000_000, 50, (10_000, 512), 25


def write_cohort(site: Site, patients: int) -> list[list[str]]:
    random = np.random.default_rng(0)
    for number in range(patients):
        site.artifact(str(number)).mkdir(parents=True)
        path = site.artifact(str(number)) / files.FEATURES
        if number < FILES:
            write_bag(path, random.random(BAG, np.float32) - random.random(BAG[1], np.float32))
        else:
            path.hardlink_to(site.artifact(str(number % FILES)) / files.FEATURES)
    site.artifact("terms").mkdir()
    np.save(site.artifact("terms") / files.VECTORS, unit(random.standard_normal((TERMS, 1, BAG[1]), np.float32)))
    return [[str(number)] for number in range(patients)]


def measure(site: Site, patients: int, grid: bool, patches_per_step: int | None) -> None:
    def run(title: str, task: Callable[[Any, Work], Made], step: steps.Step) -> str:
        site.artifact(step.key).mkdir()
        Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
        _, seconds = timed(lambda: task(step, Work(site, site.artifact(step.key), site.scratch(step.key), unwatched)))
        peak_kb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
        print(f"{title}: {seconds:.1f} s, at most {peak_kb * 1024 / 1e9:.2f} GB (cap 6)", flush=True)
        return step.key

    bags, settings = write_cohort(site, patients), list(GRID if grid else QUICK)
    observed = [Observed(time, True) for time in random_survival(patients).time]
    print(f"{patients:,} patients, {patients * np.prod(BAG) * 4 / 1e9:.1f} GB of features")
    training = steps.TrainModel(
        bags=bags,
        observed=observed,
        settings=settings,
        seed=0,
        patches_per_step=patches_per_step,
        sites=[],
        prompts=None,
        projection=None,
        repeat=None,
    )
    with patch("slidesage.mil.trainees.MOST_EPOCHS", 1):
        model = run(f"One epoch of {5 * len(settings)} models", models.train, training)
    predictions = run("Prediction", models.predict, steps.PredictHeldOut(bags=bags, model=model))
    gathering = steps.GatherAttended(
        bags=bags, predictions=predictions, concept_bags=bags, slide_mpp=[[None]] * patients, projection=None
    )
    attended = run("Gathering", explanation.gather, gathering)
    run("The index", concepts.index_patches, steps.IndexPatches(bags=bags, projection=None))
    explaining = steps.ExplainModel(
        predictions=predictions,
        attended=attended,
        terms="terms",
        artefacts=None,
        examples=None,
        names=[*map(str, range(TERMS))],
        observed=observed,
        classes=[],
        explained_class=None,
        was_in_training=[],
        scores_are_percentiles=False,
        by_chance=[],
        seed=0,
        views=[[steps.View(features=key, slide_mpp=None, files=[])] for (key,) in bags],
    )
    profile = run("The profile, without images", explanation.explain, explaining)

    found = MEASURED.validate_json((site.artifact(profile) / files.MEASURED).read_bytes()).assessment
    ranking, stored = Ranking(found.score, np.array(found.fold)), Attended.load(site.artifact(attended))
    _, seconds = timed(lambda: examine(["new"], unit(stored.weighted[:1]), stored, ranking, found.endpoint(observed)))
    print(f"A further concept's statistics: {seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=320, help="320 are just over the cap; the target is for 1,000")
    parser.add_argument("--grid", action="store_true", help="nine settings instead of one")
    parser.add_argument("--patches-per-step", type=int)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    with tempfile.TemporaryDirectory() as temporary:
        measure(open_output(Path(temporary), "cpu"), options.patients, options.grid, options.patches_per_step)


if __name__ == "__main__":
    main()
