"""A cohort's outlines as they stand: the class of each layer, the slide of each file, and the steps that fit them."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel
from sqlalchemy.orm import Session

from slidesage.outcomes.matching import possible_ids
from slidesage.outlines.classes import suggest_mapping
from slidesage.outlines.reading import outlined_name
from slidesage_backend.analyses.sources import Scan, of_slide
from slidesage_backend.artifacts.morphometry_steps import Drawn, FitOutlines
from slidesage_backend.artifacts.summaries import summaries
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.database import Json
from slidesage_backend.errors import ConflictError
from slidesage_backend.jobs import service as jobs
from slidesage_backend.outlines.tables import LayerChoice, OutlineFile
from slidesage_backend.site import Site
from slidesage_backend.slides.service import slides_of
from slidesage_backend.slides.tables import Slide


class Outlined(BaseModel):
    """The summary of an artifact that holds a slide's outlines."""

    slide_sha256: str
    problem: str | None = None
    counts: dict[str, int] = {}
    """By class."""
    predicted: int = 0
    complete_regions: int = 0
    notes: list[str] = []
    samples: list[str] = []
    """The class of each object that is kept apart for previews."""
    corrects: str | None = None
    """The key of the outlines as they were imported or predicted."""


@dataclass(frozen=True)
class CohortOutlines:
    files: Sequence[OutlineFile]
    slides: Sequence[Slide]
    chosen: dict[str, str | None]

    @property
    def is_busy(self) -> bool:
        return any(file.is_being_read for file in self.files) or any(s.survey.status == "checking" for s in self.slides)

    def require_ready(self) -> None:
        if self.is_busy:
            raise ConflictError("Some slides or outlines are still being checked. Try again once they are through.")

    @cached_property
    def layers(self) -> dict[str, int]:
        """How many outlines each has. A file without a slide has no say, or it would add empty columns."""
        counts = Counter[str]()
        for file in self.files:
            counts.update(file.layers if self.slide_of[file.id] else {})
        return dict(sorted(counts.items()))

    @cached_property
    def classes(self) -> dict[str, str | None]:
        return {layer: self.chosen.get(layer, suggested) for layer, suggested in suggest_mapping(self.layers).items()}

    @cached_property
    def slide_of(self) -> dict[uuid.UUID, Slide | None]:
        """For each file, the slide with the longest name that its own starts with."""
        named = {slide.name.casefold(): slide for slide in self.slides}
        starts = {file.id: possible_ids(outlined_name(file.name).casefold()) for file in self.files}
        return {id_: next((named[start] for start in own if start in named), None) for id_, own in starts.items()}

    @cached_property
    def scans(self) -> dict[uuid.UUID, Scan | str]:
        """For each slide that is through its check: the slide, or why it cannot be used."""
        names, found = Counter(slide.name.casefold() for slide in self.slides), dict[uuid.UUID, Scan | str]()
        for slide in self.slides:
            candidate, source = of_slide(slide, [])
            if names[slide.name.casefold()] > 1:
                found[slide.id] = "Another slide has the same name, so it is not clear which is outlined. Remove one."
            elif scan_or_problem := source.scan if source else candidate.problem:
                found[slide.id] = scan_or_problem
        return found

    @cached_property
    def fits(self) -> dict[uuid.UUID, FitOutlines]:
        """By slide. There are none while a file is being read, whose layers may change what the others mean."""
        drawn: dict[Slide, list[Drawn]] = defaultdict(list)
        for file in [] if any(file.is_being_read for file in self.files) else self.files:
            if file.check_result and (slide := self.slide_of[file.id]):
                drawn[slide].append(Drawn(name=file.name, drawing=file.check_key, scale=file.scale))
        return {
            slide.id: FitOutlines(drawn=files, classes=self.classes, **on_slide(slide.name, scan))
            for slide, files in drawn.items()
            if isinstance(scan := self.scans.get(slide.id), Scan)
        }


def outlines_of(db: Session, cohort_id: uuid.UUID) -> CohortOutlines:
    chosen = {choice.layer: choice.structure for choice in all_within(db, cohort_id, LayerChoice)}
    return CohortOutlines(all_within(db, cohort_id, OutlineFile), slides_of(db, cohort_id), chosen)


def on_slide(name: str, scan: Scan) -> Json:
    """The fields of an `OnSlide` step."""
    return {
        "slide_sha256": scan.sha256,
        "slide_mpp": scan.mpp,
        "survey": scan.survey,
        "files": scan.files,
        "name": name,
    }


def outlined(db: Session, keys: Sequence[str]) -> dict[str, Outlined]:
    return {key: Outlined(**summary) for key, summary in summaries(db, keys).items()}


def request_fits(site: Site, cohort_id: uuid.UUID) -> None:
    """Fitting follows from the files, the classes and the slides, so it is asked for when someone looks."""

    def missing(db: Session) -> list[FitOutlines]:
        steps = {step.key: step for step in outlines_of(db, cohort_id).fits.values()}
        found = jobs.jobs_by_key(db, steps)
        return [step for key, step in steps.items() if key not in found or found[key].state == "cancelled"]

    with site.reading() as db:
        if not missing(db):
            return
    with site.writing() as db:
        for step in missing(db):
            jobs.ensure(db, step, cohort_id)


def choose_classes(db: Session, cohort_id: uuid.UUID, classes: dict[str, str | None]) -> None:
    choices = {choice.layer: choice for choice in all_within(db, cohort_id, LayerChoice)}
    for layer, structure in classes.items():
        db.add(choice := choices.get(layer) or LayerChoice(cohort_id=cohort_id, layer=layer))
        choice.structure = structure
