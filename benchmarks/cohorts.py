"""Cohorts of thousands of slides in seconds."""

import hashlib
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from slidesage_backend.accounts.service import owner_id
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.service import create_cohort
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.service import add_in_place
from slidesage_backend.slides.tables import Slide
from slidesage_cli.in_process import run_jobs


@dataclass(frozen=True)
class Copies:
    cohort_id: uuid.UUID
    slide_ids: list[uuid.UUID]
    names: list[str]


def register_checked(site: Site, source: Path) -> Copies:
    with site.writing() as db:
        cohort = create_cohort(db, owner_id(db), source.stem)
        (slide,) = add_in_place(db, cohort, [look_at(site, source)])
    run_jobs(site)
    return Copies(cohort.id, [slide.id], [slide.name])


def register_copies(site: Site, source: Path, sizes: Mapping[str, int], *, varied: bool = False) -> dict[str, Copies]:
    """A cohort of each name and size. The source is checked, and links to it are given its results as their own.

    Where `varied`, they are given scales and areas that differ, to filter and order by.
    """
    (first_id,), random, made = register_checked(site, source).slide_ids, np.random.default_rng(0), {}
    for name, size in sizes.items():
        (folder := source.with_name(name)).mkdir()
        paths = [folder / f"TCGA-{number % 97:02}-{number:04}-01Z-00-DX1{source.suffix}" for number in range(size)]
        for path in paths:
            path.hardlink_to(source)
        with site.writing() as db:
            first, cohort = db.get_one(Slide, first_id), create_cohort(db, owner_id(db), name)
            summary, slides = vars(first.survey), add_in_place(db, cohort, [look_at(site, path) for path in paths])
            for job in jobs_by_key(db, (slide.check_key for slide in slides)).values():
                job.state = "done"
            for slide in slides:
                slide.sha256 = hashlib.sha256(slide.id.bytes).hexdigest()
                own = {"mpp": random.choice([0.25, 0.5]), "tissue_mm2": random.uniform(5, 400)} if varied else {}
                own["sha256"] = slide.sha256
                db.add(Artifact(key=slide.check_key, kind="survey", summary=summary | own, seconds=0))
                site.artifact(slide.check_key).symlink_to(site.artifact(first.check_key))
        made[name] = Copies(cohort.id, [slide.id for slide in slides], [slide.name for slide in slides])
    return made
