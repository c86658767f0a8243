"""A simulated cohort of PAS biopsies as a user would bring it: slides, outlines and an outcome table."""

from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import numpy as np

from slidesage.figures.spreadsheets import as_csv
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outlines.storage import save_outlines
from slidesage.progress import Progress, tracked, unwatched
from slidesage.simulation.cortex import Traits, draw_cortex
from slidesage.simulation.slide_files import write_slide

MPP = 0.5
SIDE_UM = 512
MAPPING = ColumnMapping("patient", "months", "eskd", ("1",), time_unit="months")
LABEL = "eskd_in_2_years"

_HORIZON_MONTHS = 24
_FOLLOW_UP_MONTHS = (30, 96)


@dataclass(frozen=True)
class Effects:
    """The change in log hazard for one standard deviation of each of `Traits`."""

    nuclear_density: float = 2.0
    lumen_size: float = 0.0
    interstitium: float = 2.0
    sclerosis: float = 0.0


def simulate_biopsies(
    folder: Path,
    patients: int = 56,
    effects: Effects = Effects(),
    side_um: float = SIDE_UM,
    seed: int = 0,
    progress: Progress = unwatched,
) -> dict[str, Traits]:
    """Write `slides/`, `outlines/`, `outcomes.csv` and `truth.csv`. Returns what was planted in each patient."""
    random = np.random.default_rng(seed)
    traits = random.uniform(0, 1, (patients, len(astuple(effects))))
    log_hazard = (traits - 0.5) * np.sqrt(12) @ astuple(effects)
    event_months = random.exponential(2 * _HORIZON_MONTHS * np.exp(-log_hazard))
    follow_up_months = random.uniform(*_FOLLOW_UP_MONTHS, patients)
    planted = {f"BX-{number:03}": Traits(*row) for number, row in enumerate(traits.round(3).tolist(), 1)}

    (folder / "slides").mkdir(parents=True)
    for name in tracked(list(planted), progress):
        pixels, outlines = draw_cortex(planted[name], random, side_um, MPP)
        write_slide(folder / "slides" / f"{name}.tiff", pixels, MPP)
        save_outlines(outlines, folder / "outlines" / f"{name}.geojson")
    outcomes = [
        {
            "patient": name,
            "months": max(0.01, round(min(event, follow_up), 2)),
            "eskd": int(event <= follow_up),
            LABEL: int(event <= _HORIZON_MONTHS),
        }
        for name, event, follow_up in zip(planted, event_months.tolist(), follow_up_months.tolist(), strict=True)
    ]
    (folder / "outcomes.csv").write_bytes(as_csv(outcomes))
    (folder / "truth.csv").write_bytes(as_csv([{"patient": name, **asdict(own)} for name, own in planted.items()]))
    progress(1.0)
    return planted
