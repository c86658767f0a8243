"""What `morphometry` and `fuse` share: their cohort, running its jobs with progress, and saying what was left out."""

import uuid
from collections.abc import Callable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.outcomes.roster import LeftOut
from slidesage.wording import counted
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.analyses.status import Stage
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.runs import service
from slidesage_backend.runs.plans import Plan
from slidesage_backend.runs.tables import Run
from slidesage_backend.site import Site
from slidesage_cli.display import console
from slidesage_cli.in_process import run_showing
from slidesage_cli.registering import found_or_new


def own_cohort(db: Session, name: str) -> Cohort:
    db.add(cohort := found_or_new(db, Cohort, owner_id=owner_id(db), name=name, simulation_key=None))
    db.flush()
    return cohort


def finish(
    site: Site, table: type[service.Kind], run_id: uuid.UUID, plan_of: Callable[[Session, service.Kind], Plan]
) -> None:
    """Take a run that was started to its end, and raise unless that is a result."""
    run_showing(site, lambda db: service.status(db, db.get_one(table, run_id), plan_of)["stages"])
    with site.reading() as db:
        run: Run = db.get_one(table, run_id)
    if run.state != "done":
        raise SlideSageError(run.error or "It was cancelled. Run the command again to resume it.")


def name_left_out(noun: str, entries: Sequence[LeftOut], most: int | None = None) -> None:
    if entries:
        console.print(f"Left out {counted(len(entries), noun)}:")
        console.print("\n".join(f"  {entry.name}: {entry.reason}" for entry in entries[:most]))
    if most and len(entries) > most:
        console.print("  All are listed in summary.json.")


def checking(db: Session) -> list[Stage]:
    """How far the checks of the inputs have got."""
    states = db.scalars(select(Job.state).where(Job.queue == "checks")).all()
    over = sum(state not in UNDER_WAY for state in states)
    return [Stage("Checking the inputs", "running", over / max(1, len(states)), None, None)]
