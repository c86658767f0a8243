"""The example is an ordinary cohort. A job draws its files, and they are then registered as a user's would be."""

import itertools
import uuid
from pathlib import Path

from sqlalchemy.orm import Session

from slidesage.concepts.examples import find_examples
from slidesage.encoders.catalogue import CATALOGUE
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.tables import read_table
from slidesage.simulation.cohort import MAPPING, PATIENTS
from slidesage.slides.finding import find_slides
from slidesage_backend.analyses import orchestration
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import SimulateCohort
from slidesage_backend.bin.service import restore
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.cohorts.service import create_cohort
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.concepts.service import concept_from_files
from slidesage_backend.database import seeing_bin
from slidesage_backend.encoders.service import require_weights
from slidesage_backend.jobs import service as jobs
from slidesage_backend.outcomes.service import confirm, store_table
from slidesage_backend.outcomes.tables import OutcomeSet
from slidesage_backend.sharing.service import role_in
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.service import add_in_place

ENCODER = "resnet18"


def open_example(
    site: Site, user_id: uuid.UUID, patients: int = PATIENTS, seed: int = 0, tiles: Path | None = None
) -> Cohort:
    """The user's example with these settings, which is begun if they have none, or taken from the bin."""
    require_weights(site, CATALOGUE[ENCODER])
    with site.writing() as db:
        for free in itertools.count(seed):  # One that they have given away is no longer theirs to open or restore.
            step = SimulateCohort(user_id=user_id, patients=patients, seed=free, tiles=str(tiles) if tiles else None)
            with seeing_bin(db):
                cohort = db.query(Cohort).filter_by(simulation_key=step.key).first()
            if cohort is None or role_in(db, user_id, cohort.id) == "owner":
                break
        if cohort and cohort.bin_id:
            restore(db, user_id, db.get_one(BinEntry, cohort.bin_id))
            db.refresh(cohort)
        elif cohort is None:
            cohort = create_cohort(db, user_id, "Example cohort")
            cohort.simulation_key = step.key
        jobs.ensure(db, step)
        return cohort


def register_example(db: Session, site: Site, step: SimulateCohort, patch_px: int) -> None:
    """Runs in the transaction that publishes the drawn files."""
    cohort, folder = db.query(Cohort).filter_by(simulation_key=step.key).one(), site.artifact(step.key)
    add_in_place(db, cohort, [look_at(site, path) for path in find_slides(folder / "slides").slides])
    content = (folder / "outcomes.csv").read_bytes()
    table = store_table(db, site, cohort.id, "outcomes.csv", content)
    outcome_set = OutcomeSet(cohort_id=cohort.id, name="Simulated survival")
    confirm(db, outcome_set, table, MAPPING, read_outcomes(read_table(content), MAPPING))
    examples = find_examples(folder / "concepts")
    concepts = [concept_from_files(db, site, cohort.id, name, images).id for name, images in examples.items()]

    analysis = Analysis(cohort_id=cohort.id, outcome_set_id=outcome_set.id, name="Planted effect")
    analysis.settings = AnalysisSettings(
        encoder=ENCODER, patch_px=patch_px, example_concepts=concepts, quick=True, seed=step.seed
    )
    db.add(analysis)
    orchestration.start(db, site, analysis)
