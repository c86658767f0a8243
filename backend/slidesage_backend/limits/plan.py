"""The steps from each slide's features to those that a limit keeps: first by areas, and then by a concept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from slidesage.outcomes.roster import Roster
from slidesage_backend.analyses.recipe import Recipe, bags_of
from slidesage_backend.artifacts.limit_steps import FindDirection, Keep, KeepByScore, KeepInAreas, KeepUnder, Mark
from slidesage_backend.artifacts.steps import Step
from slidesage_backend.limits.settings import ConceptLimit
from slidesage_backend.tries.tables import Spot


@dataclass
class Limiting:
    """Starts from whole slides, and is narrowed in turn. A slide that nothing limits keeps its own keys."""

    rejected: Mapping[str, str]
    recipe: Recipe
    roster: Roster
    whole_read: Mapping[str, str]
    """The keys of the features that the model reads, by source."""
    whole_scored: Mapping[str, str]
    """Of those that concepts are scored on."""
    steps: list[Step] = field(default_factory=list)
    direction: str | None = None
    _read: dict[str, str] = field(default_factory=dict)
    _scored: dict[str, str] = field(default_factory=dict)

    @property
    def read(self) -> dict[str, str]:
        return {slide.id: self._read.get(slide.id, self.whole_read[slide.id]) for slide in self.roster.slides}

    @property
    def scored(self) -> dict[str, str]:
        return {slide.id: self._scored.get(slide.id, self.whole_scored[slide.id]) for slide in self.roster.slides}

    def by_areas(self) -> None:
        areas, sources = self.recipe.areas, self.recipe.sources
        self._narrow(
            {
                source: KeepInAreas(
                    features=key, slide_mpp=self._mpp(source), areas=areas[source], scan=sources[source].scan
                )
                for source, key in self.read.items()
                if source in areas
            }
        )

    def by_concept(self, concept: ConceptLimit, projection: str | None) -> None:
        scored, vectors = self.scored, self.recipe.limit_vectors()
        direction = FindDirection(
            bags=bags_of(self.roster, scored),
            term=vectors.key if vectors and concept.source == "text" else None,
            examples=vectors.key if vectors and concept.source == "examples" else None,
            marked=self._marks(concept.marks.examples if concept.marks else ()),
            marked_against=self._marks(concept.marks.counter_examples if concept.marks else ()),
            projection=projection,
        )
        self.steps += [*filter(None, [vectors]), direction]
        self.direction = direction.key
        shared = {"direction": direction.key, "projection": projection, "threshold": concept.threshold}
        self._narrow(
            {
                source: KeepByScore(features=key, scored=scored[source], slide_mpp=self._mpp(source), **shared)
                for source, key in self.read.items()
            }
        )

    def _narrow(self, keeps: Mapping[str, Keep]) -> None:
        self._read |= (kept := self._take(keeps))
        if self.recipe.scorer:
            kept = self._take(
                {
                    source: KeepUnder(features=self.whole_scored[source], slide_mpp=self._mpp(source), kept=key)
                    for source, key in kept.items()
                }
            )
        self._scored |= kept

    def _take(self, keeps: Mapping[str, Keep]) -> dict[str, str]:
        """Their keys, less those of slides that turn out to have no patch left, which leave the roster."""
        self.steps += keeps.values()
        rejected = self.rejected
        self.roster = self.roster.without({s: rejected[step.key] for s, step in keeps.items() if step.key in rejected})
        return {source: step.key for source, step in keeps.items() if step.key not in rejected}

    def _mpp(self, source_id: str) -> float | None:
        return scan.mpp if (scan := self.recipe.sources[source_id].scan) else None

    def _marks(self, spots: Sequence[Spot]) -> list[Mark]:
        """Those on this analysis's slides."""
        scans = ((self.recipe.sources[source].scan, key) for source, key in self.whole_scored.items())
        found = {scan.id: {"features": key, "slide_mpp": scan.mpp} for scan, key in scans if scan}
        return [Mark(spot=spot, **found[spot.slide_id]) for spot in spots if spot.slide_id in found]
