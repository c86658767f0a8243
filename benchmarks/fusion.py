"""Fusion: `python -m benchmarks.fusion speed | real DATA | shuffled DATA | intervals DATA | planted | apart`."""

import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from slidesage.figures.fusion import metrics_rows
from slidesage.figures.spreadsheets import as_csv
from slidesage.morphometry.correlation import Cutoffs, correlate, top_dimensions
from slidesage.morphometry.fusion import Cases, compare, cross_validate, repeated_folds
from slidesage.morphometry.importing.tables import import_features
from slidesage.morphometry.metrics import AUROC_INFLATION, fold_aurocs, interval
from slidesage.simulation.biopsies import LABEL, Effects, simulate_biopsies
from slidesage.simulation.cortex import Traits

SHUFFLES = 50
PATIENTS = 150


def speed() -> None:
    """With a fifth of the patients lacking one structure."""
    random = np.random.default_rng(0)
    for patients in (56, 1000):
        embeddings, handcrafted = (random.standard_normal((patients, width)) for width in (1536, 288))
        handcrafted[::5, :72] = np.nan
        started = time.process_time()
        found = correlate(embeddings, handcrafted)
        top_dimensions(found.sparse(Cutoffs()), 288)
        selected = time.process_time()
        print(f"{patients} patients: {selected - started:.3f} s, and {found.p.size:,} p-values", end=" ")
        print(f"in {time.process_time() - selected:.3f} s more")


def real(data: str) -> None:
    print(as_csv(metrics_rows(compare(_patients(data), Cutoffs()))).decode())


def shuffled(data: str) -> None:
    cases, random = _patients(data), np.random.default_rng(0)
    found: dict[str, list[float]] = defaultdict(list)
    for seed in range(SHUFFLES):
        positive = random.permutation(cases.positive)
        noise = Cases({"Random columns": random.standard_normal((len(positive), 1536))}, cases.handcrafted, positive)
        folds = repeated_folds(positive, seed)
        for probe, probabilities in cross_validate(noise, folds, Cutoffs()).probabilities.items():
            found[", ".join(probe)].append(fold_aurocs(positive, probabilities, folds).mean())
    for name, aurocs in found.items():
        print(f"{name}: mean AUROC {np.mean(aurocs):.3f}")


def intervals(data: str = "", shuffles: str = "400") -> None:
    """How often an interval lies above 0.5 with the labels shuffled. It should in 2.5%.

    Without the real patients, each cohort is 100 new ones with five random features.
    """
    real, random, above = _patients(data) if data else None, np.random.default_rng(1), Counter[tuple[str, float]]()
    for seed in range(int(shuffles)):
        cases = real or Cases({}, random.normal(size=(100, 5)), np.arange(100) < 50)
        folds = repeated_folds(positive := random.permutation(cases.positive), seed)
        found = cross_validate(Cases({}, cases.handcrafted, positive), folds, Cutoffs()).probabilities
        for (_, classifier), probabilities in found.items():
            for inflation in (1, AUROC_INFLATION):
                above[classifier, inflation] += (
                    interval(fold_aurocs(positive, probabilities, folds), inflation).low > 0.5
                )
    for (name, inflation), count in above.items():
        print(f"{name}, with {inflation:g} times the variance: above 0.5 in {count} of {shuffles}")


def planted() -> None:
    """Drawn biopsies through both commands. The outcome follows lumen size, and the unmeasured interstitium."""
    with tempfile.TemporaryDirectory() as name:
        _measured_biopsies(folder := Path(name), PATIENTS)
        _fuse(folder, "--slides", folder / "slides", "--encoder", "resnet18", "--tiling", "paper")
        with (folder / "dimensions.csv").open() as file:
            print("The top 20 go most with:", Counter(row["feature"] for row in list(csv.DictReader(file))[:20]))


def apart() -> None:
    """The same outcome, with a made-up embedding that sees the interstitium and the nuclei, but not the lumen."""
    with tempfile.TemporaryDirectory() as name:
        folder, random = Path(name), np.random.default_rng(0)
        truth, mixing = _measured_biopsies(folder, 2 * PATIENTS), random.standard_normal((2, 512))
        (folder / "made-up").mkdir()
        for patient, traits in truth.items():
            seen = [traits.interstitium, traits.nuclear_density] @ mixing
            np.save(folder / "made-up" / f"{patient}.npy", seen + random.standard_normal((16, 512)))
        _fuse(folder, "--features", folder / "made-up")


def _measured_biopsies(folder: Path, patients: int) -> dict[str, Traits]:
    truth = simulate_biopsies(folder, patients, Effects(nuclear_density=0, lumen_size=2, interstitium=2), side_um=448)
    _slidesage("morphometry", folder / "slides", "--outlines", folder / "outlines", "--out", folder / "measured")
    return truth


def _fuse(folder: Path, *embeddings: object) -> None:
    tables = "--morphometry", folder / "measured/slides.csv", "--outcomes", folder / "outcomes.csv", "--label", LABEL
    _slidesage("fuse", *embeddings, *tables, "--out", folder)


def _patients(data: str) -> Cases:
    """Tervaert's classes 4 and 5 of the file against 1 to 3."""
    folder = Path(data, "kidney/glomerular_features")
    table = import_features({"features.txt": (folder / "Tervaert_Patient_level.txt").read_bytes()})
    labels = np.loadtxt(folder / "Tervaert_Patient_level_labels.txt", delimiter=",")
    return Cases({}, table.values, labels >= 4)


def _slidesage(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "slidesage_cli", *map(str, arguments)], check=True)


if __name__ == "__main__":
    parts: list[Callable[..., None]] = [speed, real, shuffled, intervals, planted, apart]
    {part.__name__: part for part in parts}[sys.argv[1]](*sys.argv[2:])
