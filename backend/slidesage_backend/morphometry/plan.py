"""The steps from a cohort's outlines to its table of handcrafted features."""

import uuid
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel
from sqlalchemy.orm import Session

from slidesage.errors import CohortError
from slidesage.morphometry.definitions import DEFINITIONS
from slidesage.outcomes.roster import LeftOut
from slidesage.outlines.classes import classes_of
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.artifacts.morphometry_steps import (
    CorrectOutlines,
    FindOutlines,
    FitOutlines,
    MeasureSlide,
    TabulateSlides,
)
from slidesage_backend.artifacts.summaries import summaries
from slidesage_backend.errors import ConflictError
from slidesage_backend.jobs.service import rejections
from slidesage_backend.morphometry.settings import MeasurementSettings
from slidesage_backend.outlines.service import on_slide, outlined, outlines_of
from slidesage_backend.regions.frozen import FrozenCorrections
from slidesage_backend.regions.service import corrections_in
from slidesage_backend.runs.plans import Phase
from slidesage_backend.segmenters.tables import SavedSegmenter


class Recipe(BaseModel):
    settings: MeasurementSettings
    scans: dict[str, Scan]
    """By name, as are the others."""
    fits: dict[str, FitOutlines]
    segmenter: str | None
    left_out: list[LeftOut]
    corrections: dict[str, FrozenCorrections] = {}

    @property
    def reads(self) -> list[str]:
        fitted = (key for step in self.fits.values() for key in (step.key, *step.inputs))
        return [*(scan.survey for scan in self.scans.values()), *fitted, *filter(None, [self.segmenter])]


class MeasuredSlide(BaseModel):
    id: uuid.UUID
    name: str
    outlines: str
    objects: str


class Result(BaseModel):
    recipe: Recipe
    table: str
    slides: list[MeasuredSlide]
    left_out: list[LeftOut]


def freeze(db: Session, cohort_id: uuid.UUID, settings: MeasurementSettings) -> Recipe:
    """Raises for whatever can be seen to fail."""
    (cohort := outlines_of(db, cohort_id)).require_ready()
    segmenter = db.get(SavedSegmenter, settings.segmenter) if settings.segmenter else None
    if settings.segmenter and segmenter is None:
        raise ConflictError("The segmenter has been deleted. Restore it from the bin, or choose another.")
    if segmenter and segmenter.card is None:
        raise ConflictError(f"The segmenter '{segmenter.name}' is not ready. Wait for it, or choose another.")
    fits = {} if segmenter and settings.predict_everywhere else cohort.fits
    unread = {cohort.slide_of[file.id]: file.check_error for file in cohort.files if file.check_error}
    made = corrections_in(db, cohort_id)
    scans, left_out = {}, []
    for slide in cohort.slides:
        if isinstance(scan := cohort.scans[slide.id], str):
            left_out.append(LeftOut(slide.name, scan))
        elif slide in unread and not (segmenter and settings.predict_everywhere):
            left_out.append(LeftOut(slide.name, unread[slide]))
        elif segmenter or slide.id in fits or (slide.id in made and made[slide.id].drawn):
            scans[slide.name] = scan
        else:
            left_out.append(LeftOut(slide.name, "It has no outlines."))
    if not scans:
        why = f" For example, '{left_out[0].name}': {left_out[0].reason}" if left_out else ""
        raise CohortError(f"No slide can be measured. Add slides with their outlines, or choose a segmenter.{why}")
    named = {step.name: step for step in fits.values() if step.name in scans}
    key = segmenter.check_key if segmenter else None
    corrections = {name: made[scan.id] for name, scan in scans.items() if scan.id in made}
    return Recipe(settings=settings, scans=scans, fits=named, segmenter=key, left_out=left_out, corrections=corrections)


@dataclass(frozen=True)
class MeasurementPlan:
    db: Session
    recipe: Recipe

    @property
    def phases(self) -> list[Phase]:
        finding = Phase("Predicting outlines", lambda: list(self._finding.values()), of_slides=True)
        correcting = Phase("Applying corrections", lambda: list(self._correcting.values()), of_slides=True)
        return [
            Phase("Placing outlines", lambda: list(self.recipe.fits.values()), of_slides=True),
            *([finding] if self.recipe.segmenter else []),
            *([correcting] if self.recipe.corrections else []),
            Phase("Measuring", lambda: list(self._measuring.values()), of_slides=True),
            Phase("Making the tables", lambda: [self._table]),
        ]

    def result(self) -> Result:
        slides = [
            MeasuredSlide(id=self.recipe.scans[name].id, name=name, outlines=self._outlines[name], objects=key)
            for name, key in self._table.objects.items()
        ]
        return Result(recipe=self.recipe, table=self._table.key, slides=slides, left_out=self.left_out)

    @property
    def left_out(self) -> list[LeftOut]:
        problems = self._problems(self._outlines) | self._problems(self._objects)
        return [*self.recipe.left_out, *(LeftOut(name, problem) for name, problem in problems.items())]

    @cached_property
    def _finding(self) -> dict[str, FindOutlines]:
        """Outlines without a complete region are taken to be all that there is to measure on their slide."""
        if (segmenter := self.recipe.segmenter) is None:
            return {}
        given = {name: step.key for name, step in self.recipe.fits.items()}
        fitted = outlined(self.db, list(given.values()))
        usable = {name for name, key in given.items() if key in fitted and not fitted[key].problem}
        marked = {name for name, made in self.recipe.corrections.items() if made.complete and name in usable}
        marked |= {name for name, key in given.items() if key in fitted and fitted[key].complete_regions}
        return {
            name: FindOutlines(
                tissue=scan.segmenter,
                segmenter=segmenter,
                given=given.get(name),
                owner=scan.features_of,
                **on_slide(name, scan),
            )
            for name, scan in self.recipe.scans.items()
            if name not in given or name in marked
        }

    @cached_property
    def _uncorrected(self) -> dict[str, str]:
        return {name: step.key for name, step in {**self.recipe.fits, **self._finding}.items()}

    @cached_property
    def _correcting(self) -> dict[str, CorrectOutlines]:
        """A slide that is outlined in the viewer alone has been searched for all the classes of the cohort."""
        recipe, unusable = self.recipe, self._problems(self._uncorrected)
        drawn = {one.structure: one.structure for made in recipe.corrections.values() for one in made.drawn}
        imported = next((step.classes for step in recipe.fits.values()), {})
        classes = list(dict.fromkeys([*classes_of(imported), *classes_of(drawn)]))
        return {
            name: CorrectOutlines(
                outlines=self._uncorrected.get(name),
                classes=[] if name in self._uncorrected else classes,
                corrections=corrections,
                **on_slide(name, recipe.scans[name]),
            )
            for name, corrections in recipe.corrections.items()
            if name not in unusable
        }

    @cached_property
    def _outlines(self) -> dict[str, str]:
        keys = self._uncorrected | {name: step.key for name, step in self._correcting.items()}
        return {name: keys[name] for name in self.recipe.scans}

    @cached_property
    def _measuring(self) -> dict[str, MeasureSlide]:
        settings, unusable = self.recipe.settings, self._problems(self._outlines)
        return {
            name: MeasureSlide(
                outlines=self._outlines[name],
                definition=settings.definition,
                definition_version=DEFINITIONS[settings.definition].version,
                thresholds=settings.checked_thresholds(),
                **on_slide(name, scan),
            )
            for name, scan in self.recipe.scans.items()
            if name not in unusable
        }

    @cached_property
    def _objects(self) -> dict[str, str]:
        return {name: step.key for name, step in self._measuring.items()}

    @cached_property
    def _table(self) -> TabulateSlides:
        unusable = self._problems(self._objects)
        objects = {name: key for name, key in self._objects.items() if name not in unusable}
        why = "" if objects else f"'{self.left_out[-1].name}': {self.left_out[-1].reason}"
        return TabulateSlides(objects=objects, statistic=self.recipe.settings.statistic, why_none=why)

    def _problems(self, keys: dict[str, str]) -> dict[str, str]:
        found = {key: summary.get("problem") for key, summary in summaries(self.db, keys.values()).items()}
        why = rejections(self.db) | found
        return {name: problem for name, key in keys.items() if (problem := why[key])}
