"""Reading a finished fusion study from its artifacts."""

import uuid
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from slidesage.arrays import Floats
from slidesage.features.store import read_dimension, read_grid
from slidesage.morphometry import leaks
from slidesage.morphometry.comparison import Comparison
from slidesage.morphometry.definitions import LAB
from slidesage.morphometry.embeddings import Pooled
from slidesage.morphometry.endpoints import Endpoint
from slidesage.morphometry.explanation import Explanation
from slidesage.morphometry.patients import Handcrafted, by_patient
from slidesage.slides.patches import PatchGrid
from slidesage.wording import counted, listed
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.artifacts import morphometry_steps as files
from slidesage_backend.artifacts.files import FEATURES
from slidesage_backend.caching import kept
from slidesage_backend.errors import ConflictError, NotFoundError
from slidesage_backend.fusions.plan import Result
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.morphometry.service import stored_table
from slidesage_backend.site import Site

COMPARISON = TypeAdapter(Comparison)


@dataclass(frozen=True)
class Embedding:
    """One of a fusion study's, with the slides that it can be seen on."""

    title: str
    explanation: Explanation
    pooled: Pooled
    slides: list[tuple[str, Scan | None, Path]]
    """Each slide's patient, the slide where the cohort has it, and its feature file."""

    def check(self, dimension: int) -> None:
        if not 0 <= dimension < self.pooled.vectors.shape[1]:
            raise NotFoundError("dimension")

    def patch_map(self, slide_id: uuid.UUID, dimension: int) -> tuple[PatchGrid, Floats]:
        for _, scan, path in self.slides:
            if scan and scan.id == slide_id:
                return read_grid(path, scan.mpp), read_dimension(path, dimension)
        raise NotFoundError("slide in this fusion study")


@dataclass(frozen=True)
class FusionResults:
    site: Site
    result: Result

    @cached_property
    def handcrafted(self) -> Handcrafted:
        recipe, rows = self.result.recipe, [[row.name for row in m.slides] for m in self.result.roster.members]
        return by_patient(stored_table(self.site, recipe.table), rows, recipe.outcome_columns)

    @cached_property
    def endpoint(self) -> Endpoint | None:
        return self.result.recipe.endpoint(self.result.roster)

    @cached_property
    def comparison(self) -> Comparison | None:
        key = self.result.comparison
        return COMPARISON.validate_json((self.site.artifact(key) / files.COMPARISON).read_bytes()) if key else None

    @cached_property
    def patients(self) -> list[str]:
        return [member.patient for member in self.result.roster.members]

    def embedding(self, number: int) -> Embedding:
        if not 0 <= number < len(self.result.embeddings):
            raise NotFoundError("embedding")
        tiles, embedded = self.result.recipe.embeddings[number], self.result.embeddings[number]
        pooled, chance = stored_pool(self.site.artifact(embedded.pooled))
        slides = [
            (patient, tiles.sources[part.source].scan, self.site.artifact(part.features) / FEATURES)
            for patient, bag in zip(self.patients, embedded.bags, strict=True)
            for part in bag
        ]
        explanation = Explanation(self.patients, pooled.vectors, self.handcrafted, chance, self.endpoint)
        return Embedding(tiles.title, explanation, pooled, slides)

    @cached_property
    def explanations(self) -> dict[str, Explanation]:
        return {one.title: one.explanation for one in map(self.embedding, range(len(self.result.embeddings)))}

    @property
    def notes(self) -> list[str]:
        """What a reader must know in order to weigh it."""
        recipe, members = self.result.recipe, self.result.roster.members
        table, used = stored_table(self.site, recipe.table), {column.name for column in self.handcrafted.columns}
        predicted = sum(row.name in table.predicted for member in members for row in member.slides)
        dropped = [column.name for column in table.columns if column.name not in used]
        several = sum(len(member.slides) > 1 for member in members)
        censored = self.endpoint.count(None) if self.endpoint else 0
        sample = any(tiles.space for tiles in recipe.embeddings) and recipe.settings.first_look
        notes = [
            predicted and f"The outlines of {counted(predicted, 'slide')} were predicted by a segmenter.",
            table.definition == LAB.name
            and "The features follow the Sarder lab's definition. Sizes are in pixels, so all slides must have one "
            "scale, and an empty compartment counts as zero.",
            several and f"Where a patient has several slides ({several:,} of {len(members):,}), they are averaged.",
            censored
            and f"The follow-up of {counted(censored, 'patient')} ended too early to know the outcome. They count "
            "in the correlations, and are left out of the prediction.",
            dropped and f"The table also holds the outcome or its follow-up, which is left out: {listed(dropped)}.",
            *(leaks.warnings(self.handcrafted, recipe.beside_outcome, self.endpoint) if self.endpoint else ()),
            sample and f"This is a first look, at no more than {sample:,} evenly spread tiles of each slide.",
        ]
        return [note for note in notes if isinstance(note, str)]


def results_of(site: Site, fusion: Fusion) -> FusionResults:
    if not fusion.result:
        raise ConflictError("The fusion study has no results yet. Start it, and wait until it is done.")
    return FusionResults(site, Result(**fusion.result))


@kept
def stored_pool(folder: Path) -> tuple[Pooled, Floats]:
    """With its table of chance."""
    with np.load(folder / files.POOLED) as stored:
        return Pooled(stored["vectors"], stored["extremes"], stored["rows"]), stored["chance"]
