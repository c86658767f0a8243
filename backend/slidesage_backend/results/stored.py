"""A finished analysis's artifacts. They never change, so what is read of them is kept."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from slidesage.arrays import Floats
from slidesage.concepts.attended import Attended
from slidesage.concepts.ranking import Ranking
from slidesage.errors import SlideSageError
from slidesage.features.store import count_patches
from slidesage.findings import GalleryPatch, Measured
from slidesage.outcomes.survival import Curve
from slidesage_backend.analyses.recipe import Result, views_of
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts import files
from slidesage_backend.caching import kept
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.results.patches import Places, patch_jpeg
from slidesage_backend.site import Site

MEASURED, CURVES = TypeAdapter(Measured), TypeAdapter(list[Curve])


class Stored:
    def __init__(self, site: Site, analysis_id: uuid.UUID, result: Result) -> None:
        self.site, self.analysis_id, self.result, self.recipe = site, analysis_id, result, result.recipe
        self.scored = Places(site, views_of(self.recipe, self.recipe.roster, result.concept_features))
        self.read = Places(site, views_of(self.recipe, self.recipe.roster, result.features))
        """The patches that the model reads, which differ from those scored where there is a second encoder."""
        scans = [[self.recipe.sources[slide.id].scan for slide in one.slides] for one in self.recipe.roster.members]
        self.slide_ids = [[scan.id if scan else None for scan in own] for own in scans]

    @property
    def measured(self) -> Measured:
        return _measured(self.site.artifact(self.result.profile))

    @cached_property
    def directions(self) -> dict[str, Floats]:
        """Of the run's own concepts and artefacts, by name."""
        with np.load(self.site.artifact(self.result.profile) / files.DIRECTIONS) as stored:
            return dict(zip(stored["names"].tolist(), stored["vectors"], strict=True))

    @property
    def projection(self) -> Floats | None:
        return stored_projection(self.site, self.result.projection)

    @property
    def attended(self) -> Attended:
        return _attended(self.site.artifact(self.result.attended))

    @property
    def ranking(self) -> Ranking:
        return _ranking(self.site.artifact(self.result.profile), self.recipe.settings.seed)

    def position(self, slide_id: uuid.UUID) -> tuple[int, int]:
        """Of the slide's patient, and of the slide among theirs."""
        for patient, own in enumerate(self.slide_ids):
            if slide_id in own:
                return patient, own.index(slide_id)
        raise NotFoundError("slide in this analysis")

    def scored_features(self, patient: int, slide: int) -> Path:
        return self.site.artifact(self.scored.views[patient][slide].features) / files.FEATURES

    def read_features(self, patient: int, slide: int) -> Path:
        return self.site.artifact(self.read.views[patient][slide].features) / files.FEATURES

    def patches_of(self, patient: int) -> int:
        """How many the model reads, over all their slides."""
        return sum(count_patches(self.read_features(patient, slide)) for slide in range(len(self.slide_ids[patient])))

    def attention(self, patient: int, slide: int) -> Floats:
        return self._of_each_patch(files.ATTENTION, patient, slide)

    @property
    def has_contributions(self) -> bool:
        return (self.site.artifact(self.result.predictions) / files.CONTRIBUTIONS).exists()

    def contributions(self, patient: int, slide: int) -> Floats:
        """To the risk, or to the probability of the class that is explained."""
        if not self.has_contributions:
            raise ConflictError("Signed contributions need a model that SlideSage trained. This one gives attention.")
        return self._of_each_patch(files.CONTRIBUTIONS, patient, slide)[:, self.measured.assessment.explained_output]

    def jpeg(self, patch: GalleryPatch) -> bytes:
        """The run's galleries are kept with it, so that its report outlives the slides. Others are read now."""
        image = self.site.artifact(self.result.profile) / files.gallery_image(patch)
        return image.read_bytes() if image.exists() else patch_jpeg(self.scored.open(patch.patient, patch.slide), patch)

    def jpeg_if_readable(self, patch: GalleryPatch) -> bytes | None:
        with suppress(SlideSageError):
            return self.jpeg(patch)
        return None

    def _of_each_patch(self, file: str, patient: int, slide: int) -> Floats:
        with np.load(self.site.artifact(self.result.predictions) / file) as stored:
            return np.asarray(stored[self.read.views[patient][slide].features])


def stored_of(site: Site, analysis: Analysis) -> Stored:
    if analysis.finished_at is None:
        raise ConflictError("The analysis has no results yet. Start it, and wait until it is done.")
    return _stored(site, _Finished(analysis.id, analysis.finished_at, analysis))


def stored_projection(site: Site, key: str | None) -> Floats | None:
    """None also where the features turned out to be projected already."""
    path = site.artifact(key) / files.PROJECTION if key else None
    return np.load(path) if path and path.exists() else None


@dataclass(frozen=True)
class _Finished:
    """Tells one result from another without loading it."""

    id: uuid.UUID
    at: datetime
    analysis: Analysis = field(compare=False)


@kept
def _stored(site: Site, finished: _Finished) -> Stored:
    return Stored(site, finished.id, Result.model_validate(finished.analysis.result))


@kept
def _measured(profile: Path) -> Measured:
    return MEASURED.validate_json((profile / files.MEASURED).read_bytes())


@kept
def _attended(folder: Path) -> Attended:
    return Attended.load(folder)


@kept
def _ranking(profile: Path, seed: int) -> Ranking:
    found = _measured(profile).assessment
    return Ranking(found.score, np.array(found.fold), seed)
