"""The checks that an analysis waits for."""

from sqlalchemy import func, select, union_all
from sqlalchemy.orm import Session

from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.jobs.tables import Job
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.slides.tables import CohortSlide, Slide


def checks_done(db: Session, analysis: Analysis) -> tuple[int, int]:
    """How many of its cohort's slides, feature files and outlines are through, and how many there are."""
    outlined = select(OutlineFile.check_key).where(OutlineFile.cohort_id == analysis.cohort_id)
    keys = union_all(
        *([outlined] if analysis.settings.limit.needs_outlines else []),
        select(Slide.check_key).join(CohortSlide).where(CohortSlide.cohort_id == analysis.cohort_id),
        select(FeatureFile.check_key).where(FeatureFile.feature_set_id == analysis.settings.features),
    )
    by_state = dict(db.execute(select(Job.state, func.count()).where(Job.key.in_(keys)).group_by(Job.state)).all())
    total = sum(by_state.values())
    return total - by_state.get("queued", 0) - by_state.get("running", 0), total
