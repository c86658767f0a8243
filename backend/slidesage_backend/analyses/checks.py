"""The checks that an analysis waits for."""

from sqlalchemy import CompoundSelect, func, select, union_all
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.jobs.tables import Job
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.slides.tables import CohortSlide, Slide


def check_keys(analysis: Analysis) -> CompoundSelect[str]:
    """Of its cohort's slides, feature files and outlines."""
    outlined = select(OutlineFile.check_key).where(OutlineFile.cohort_id == analysis.cohort_id)
    return union_all(
        *([outlined] if analysis.settings.limit.needs_outlines else []),
        select(Slide.check_key).join(CohortSlide).where(CohortSlide.cohort_id == analysis.cohort_id),
        select(FeatureFile.check_key).where(FeatureFile.feature_set_id == analysis.settings.features),
    )


def checks_done(db: Session, analysis: Analysis) -> tuple[int, int]:
    """How many are through, and how many there are."""
    keys = check_keys(analysis)
    by_state = dict(db.execute(select(Job.state, func.count()).where(Job.key.in_(keys)).group_by(Job.state)).all())
    total = sum(by_state.values())
    return total - by_state.get("queued", 0) - by_state.get("running", 0), total
