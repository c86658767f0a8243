import uuid
from dataclasses import asdict
from typing import Self, get_args

import numpy as np

from slidesage.features.store import read_grid
from slidesage.figures import dimensions, fusion
from slidesage.figures.style import Chart
from slidesage.morphometry.comparison import Comparison
from slidesage.morphometry.correlation import Cutoffs
from slidesage.morphometry.endpoints import Endpoint
from slidesage.morphometry.explanation import RankedDimension
from slidesage.morphometry.metrics import Classifier
from slidesage_backend.fusions.results import Embedding
from slidesage_backend.fusions.settings import PairCutoffs
from slidesage_backend.morphometry.pairs import Pairing, Variable, feature_pairs, pairing
from slidesage_backend.outcomes.schemas import Counts
from slidesage_backend.schema import Output

_EXTREMES = 6


class EndpointOut(Output):
    title: str
    positive: int
    negative: int
    censored_earlier: int
    """They are left out of the prediction."""

    @classmethod
    def of(cls, endpoint: Endpoint | None) -> Self | None:
        if endpoint is None:
            return None
        yes, no, unknown = map(endpoint.count, (True, False, None))
        return cls(title=endpoint.title, positive=yes, negative=no, censored_earlier=unknown)


class FusionResultsOut(Output):
    counts: Counts
    embeddings: list[str]
    features: int
    endpoint: EndpointOut | None
    cutoffs: PairCutoffs
    """Those that the fusion study was run with."""
    notes: list[str]
    downloads: list[str]


class ExplanationOut(Output):
    passing: int
    """Pairs of a dimension and a feature."""
    passing_by_chance: float
    """With the patients permuted, on average."""
    heatmaps: list[Chart]
    """By feature type and by structure. There are none where no pair passes."""
    relevance: Chart | None
    dimensions: list[RankedDimension]
    """By explainability."""


class ExtremeTile(Output):
    patient: str
    slide_id: uuid.UUID
    x_px: int
    y_px: int
    side_px: int
    value: float


class DimensionOut(Output):
    detail: Pairing
    """By Pearson's r."""
    highest: list[ExtremeTile]
    """At most one of each slide, as are the lowest."""
    lowest: list[ExtremeTile]


class ProbeOut(Output):
    features: str
    classifier: Classifier
    metrics: dict[str, float]


class GainOut(Output):
    """A fusion's AUROC less that of one of its parts, with a paired 95% interval."""

    fusion: str
    over: str
    mean: float
    low: float
    high: float


class PredictionOut(Output):
    verdict: str
    fusion_helps: bool
    overview: Chart
    """Over the repeated folds, as are the gains."""
    gains: list[GainOut]
    kept: dict[str, float]
    probes: list[ProbeOut]
    """Table 1."""
    curves: list[Chart]


def explanation_out(embedding: Embedding, cutoffs: Cutoffs) -> ExplanationOut:
    explanation = embedding.explanation
    ranked, (passing, by_chance) = explanation.ranked(cutoffs), explanation.pairs(cutoffs)
    heatmaps = (dimensions.heatmap(explanation, cutoffs, by) for by in get_args(dimensions.Grouping))
    return ExplanationOut(
        passing=passing,
        passing_by_chance=by_chance,
        heatmaps=list(filter(None, heatmaps)),
        relevance=dimensions.relevance_chart(ranked, explanation.endpoint.title) if explanation.endpoint else None,
        dimensions=ranked,
    )


def dimension_out(embedding: Embedding, dimension: int, feature: str | None) -> DimensionOut:
    explanation = embedding.explanation
    seen_on = {patient: scan.id for patient, scan, _ in reversed(embedding.slides) if scan}
    slides = {patient: seen_on.get(patient) for patient in explanation.patients}
    pairs = feature_pairs(explanation.handcrafted, explanation.correlations, dimension)
    variable = Variable(f"Dimension {dimension}", explanation.vectors[:, dimension])
    return DimensionOut(
        detail=pairing(slides, explanation.handcrafted, pairs, variable, feature),
        highest=_extremes(embedding, dimension, lowest=False),
        lowest=_extremes(embedding, dimension, lowest=True),
    )


def prediction_out(
    found: Comparison, endpoint: Endpoint, scheme: fusion.Scheme, classifier: Classifier
) -> PredictionOut:
    return PredictionOut(
        verdict=found.verdict,
        fusion_helps=found.fusion_helps,
        overview=fusion.auroc_chart(found),
        gains=[GainOut(fusion=g.fusion, over=g.over, **asdict(g.difference)) for g in found.deciding_gains],
        kept=found.kept,
        probes=[
            ProbeOut(features=p.features, classifier=p.classifier, metrics=asdict(getattr(p, scheme).metrics))
            for p in found.probes
        ],
        curves=[
            fusion.roc_chart(found, classifier, scheme),
            fusion.precision_recall_chart(found, classifier, scheme, endpoint),
        ],
    )


def _extremes(embedding: Embedding, dimension: int, lowest: bool) -> list[ExtremeTile]:
    values, rows = (part[:, int(lowest), dimension] for part in (embedding.pooled.extremes, embedding.pooled.rows))
    tiles: list[ExtremeTile] = []
    for slide in np.argsort(values if lowest else -values, stable=True):
        patient, scan, path = embedding.slides[slide]
        if scan and len(tiles) < _EXTREMES:
            x_px, y_px = (grid := read_grid(path, scan.mpp)).corners_px[rows[slide]].tolist()
            tiles.append(
                ExtremeTile(
                    patient=patient, slide_id=scan.id, x_px=x_px, y_px=y_px, side_px=grid.side_px, value=values[slide]
                )
            )
    return tiles
