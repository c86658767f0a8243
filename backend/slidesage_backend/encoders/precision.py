"""One precision for a cohort and an encoder, so that it never becomes a batch effect, and nothing is embedded twice."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.encoders.precision import EXACT, Precision
from slidesage.features.store import FeatureSpace
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import EmbedSlide, ForCohort, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.jobs.tables import Job
from slidesage_backend.slides.service import slides_of

_SPACE = TypeAdapter(FeatureSpace)


def chosen_by(db: Session, step: PrepareEncoder) -> Precision:
    """Once its job is done."""
    precision: Precision = db.get_one(Artifact, step.key).summary.get("precision", EXACT)
    return precision


def settled(db: Session, wanted: ForCohort, space: FeatureSpace) -> Precision | None:
    """That of the cohort's analyses in this space, if they have one. It holds for slides that are added later."""
    recipes = [(Analysis.result, ("recipe",)), (Analysis.recipe, ())]
    for column, start in recipes:
        parts = (column[(*start, name)] for name in ("predictor", "scorer", "settings"))
        of_cohort = select(*parts).where(Analysis.cohort_id == wanted.cohort_id).order_by(Analysis.created_at)
        for *embeddings, settings in db.execute(of_cohort):
            for embedding in filter(None, embeddings):
                precision = _precision_in(embedding["space"], space)
                if precision and not settings.get("exact") and wanted.as_trained in (None, precision):
                    return precision
    return None


def candidates(db: Session, wanted: ForCohort, space: FeatureSpace, fast: Sequence[Precision]) -> list[Precision]:
    """To be tried in turn on the cohort's patches, where nothing is settled. `fast` are the device's own.

    A frozen model's comes before all else, and then that of features which the slides have already. Exact features
    count once half the slides have them, since a few would hold a large cohort to a fraction of the speed.
    """
    if wanted.as_trained:
        return [wanted.as_trained] if wanted.as_trained != EXACT else []
    usual, having = db.get_one(Cohort, wanted.cohort_id).features_of, defaultdict(set)
    slides = (slide for slide in slides_of(db, wanted.cohort_id) if slide.survey.status == "ok")
    contents = {(slide.survey.sha256, str(slide.features_of or usual or "")) for slide in slides}
    embedded = select(Job.step["slide_sha256"], Job.step["owner"], Job.step["space"]).where(
        Job.kind == EmbedSlide.kind, Job.state == "done"
    )
    for content, owner, stored in db.execute(embedded):
        if (content, owner or "") in contents and (precision := _precision_in(stored, space)):
            having[precision].add(content)
    if 2 * len(having.pop(EXACT, ())) >= len(contents):
        return []
    return list(dict.fromkeys([*sorted(having, key=lambda precision: -len(having[precision])), *fast]))


def _precision_in(stored: object, space: FeatureSpace) -> Precision | None:
    """Of a stored space that is otherwise this one."""
    other = _SPACE.validate_python(stored)
    return other.precision if replace(other, precision=space.precision) == space else None
