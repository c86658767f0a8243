"""The steps from a fusion study's recipe to its result."""

import uuid
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import BaseModel
from sqlalchemy.orm import Session

from slidesage.features.store import FeatureSpace
from slidesage.outcomes.roster import Roster
from slidesage_backend.analyses.recipe import Embedding
from slidesage_backend.artifacts.morphometry_steps import CompareFeatures, EncodeSlide, PoolTiles, PrepareSlideEncoder
from slidesage_backend.artifacts.steps import EmbedSlide, ForCohort, PrepareEncoder, Step
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.database import Json
from slidesage_backend.encoders.precision import chosen_by
from slidesage_backend.fusions.recipe import Recipe, Tiles, in_all
from slidesage_backend.jobs.service import rejections
from slidesage_backend.runs.plans import Phase


class Part(BaseModel):
    """One slide's share of an embedding."""

    source: str
    features: str


class Embedded(BaseModel):
    pooled: str
    bags: list[list[Part]]
    """For each patient of the result's roster."""


class Result(BaseModel):
    recipe: Recipe
    roster: Roster
    embeddings: list[Embedded]
    comparison: str | None


@dataclass(frozen=True)
class FusionPlan:
    db: Session
    recipe: Recipe
    cohort_id: uuid.UUID
    request: uuid.UUID
    """Of this start. Each start loads the encoders again, since their weights may have changed."""

    @property
    def phases(self) -> list[Phase]:
        embeddings = self.recipe.embeddings
        wanted = [
            (self._loading, Phase("Loading the encoders", lambda: list(self._loading.values()))),
            (any(tiles.space for tiles in embeddings), Phase("Embedding tiles", self._all_embedding, of_slides=True)),
            (None in self._loading, Phase("Encoding slides", self._all_encoding, of_slides=True)),
            (embeddings, Phase("Correlating", lambda: self._pooling)),
            (self.recipe.mapping, Phase("Predicting", lambda: [self._comparing])),
        ]
        return [phase for needed, phase in wanted if needed]

    def result(self) -> Result:
        embeddings = [Embedded(pooled=s.key, bags=bags) for s, bags in zip(self._pooling, self._bags, strict=True)]
        comparison = self._comparing.key if self.recipe.mapping else None
        return Result(recipe=self.recipe, roster=self._roster, embeddings=embeddings, comparison=comparison)

    @cached_property
    def _loading(self) -> dict[str | None, Step]:
        """By encoder, and under None the slide encoder."""
        embeddings = self.recipe.embeddings
        steps: dict[str | None, Step] = {
            tiles.encoder: self._preparing(tiles.encoder, tiles.space)
            for tiles in embeddings
            if tiles.encoder and tiles.space
        }
        if any(tiles.slide_encoder for tiles in embeddings):
            steps[None] = PrepareSlideEncoder(request=self.request)
        return steps

    def _preparing(self, encoder: str, space: FeatureSpace) -> PrepareEncoder:
        wanted = None if self.recipe.settings.exact else ForCohort(cohort_id=self.cohort_id, patch=space.patch)
        return PrepareEncoder(request=self.request, encoder=encoder, fast_for=wanted)

    def _weights(self, encoder: str | None) -> str:
        return str(self.db.get_one(Artifact, self._loading[encoder].key).summary["weights_sha256"])

    @cached_property
    def _embedding(self) -> dict[str, dict[str, EmbedSlide]]:
        """By title and by source. They are the steps that an analysis would take, so nothing is embedded twice."""
        patients = {member.patient for member in self.recipe.rows.members}

        def steps(tiles: Tiles) -> dict[str, EmbedSlide]:
            if tiles.encoder is None or tiles.space is None:
                return {}
            precision = chosen_by(self.db, self._preparing(tiles.encoder, tiles.space))
            space = replace(tiles.space, weights_sha256=self._weights(tiles.encoder), precision=precision)
            sample, owner = self.recipe.settings.first_look, self.recipe.features_of
            of = Embedding(encoder=tiles.encoder, space=space, sample=sample, owner=owner).of
            return {
                s.id: of(tiles.sources[s.id]) for m in tiles.roster.members if m.patient in patients for s in m.slides
            }

        return {tiles.title: steps(tiles) for tiles in self.recipe.embeddings}

    def _all_embedding(self) -> list[EmbedSlide]:
        return [step for steps in self._embedding.values() for step in steps.values()]

    @cached_property
    def _rosters(self) -> dict[str, Roster]:
        """Less the slides that turned out to be unusable."""
        why = rejections(self.db)
        return {
            tiles.title: tiles.roster.without(
                {s: why[e.key] for s, e in self._embedding[tiles.title].items() if e.key in why}
            )
            for tiles in self.recipe.embeddings
        }

    @cached_property
    def _roster(self) -> Roster:
        return in_all(self.recipe.rows, self._rosters)

    def _sources(self, tiles: Tiles) -> list[list[str]]:
        slides = {member.patient: member.slides for member in self._rosters[tiles.title].members}
        return [[slide.id for slide in slides[member.patient]] for member in self._roster.members]

    def _tile_features(self, tiles: Tiles, source: str) -> str:
        return tiles.sources[source].imported or self._embedding[tiles.title][source].key

    def _encoding(self, tiles: Tiles, source: str) -> EncodeSlide:
        scan, features = tiles.sources[source].scan, self._tile_features(tiles, source)
        where = {"slide_mpp": scan.mpp if scan else None, "name": tiles.sources[source].name}
        return EncodeSlide.model_validate(where | {"features": features, "weights_sha256": self._weights(None)})

    def _all_encoding(self) -> list[EncodeSlide]:
        encoded = (tiles for tiles in self.recipe.embeddings if tiles.slide_encoder)
        return [self._encoding(tiles, source) for tiles in encoded for bag in self._sources(tiles) for source in bag]

    @cached_property
    def _bags(self) -> list[list[list[Part]]]:
        def part(tiles: Tiles, source: str) -> Part:
            key = self._encoding(tiles, source).key if tiles.slide_encoder else self._tile_features(tiles, source)
            return Part(source=source, features=key)

        return [[[part(tiles, s) for s in bag] for bag in self._sources(tiles)] for tiles in self.recipe.embeddings]

    @cached_property
    def _on_patients(self) -> Json:
        rows, recipe = [[row.name for row in member.slides] for member in self._roster.members], self.recipe
        return {"table": recipe.table, "rows": rows, "without": recipe.outcome_columns, "seed": recipe.settings.seed}

    @cached_property
    def _pooling(self) -> list[PoolTiles]:
        return [PoolTiles(bags=[[p.features for p in bag] for bag in bags], **self._on_patients) for bags in self._bags]

    @cached_property
    def _comparing(self) -> CompareFeatures:
        settings = self.recipe.settings
        return CompareFeatures(
            pooled={tiles.title: step.key for tiles, step in zip(self.recipe.embeddings, self._pooling, strict=True)},
            observed=self._roster.observed,
            horizon=settings.horizon,
            positive_labels=settings.positive_labels,
            cutoffs=settings.cutoffs.as_cutoffs(),
            **self._on_patients,
        )
