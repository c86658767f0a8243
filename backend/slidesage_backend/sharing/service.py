import uuid

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from slidesage_backend.accounts.tables import User
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.errors import ConflictError, ForbiddenError, NotFoundError
from slidesage_backend.sharing.tables import Membership, Role, roles_from
from slidesage_backend.studies.tables import Study, StudyMember


def role_in(db: Session, user_id: uuid.UUID, cohort_id: uuid.UUID) -> Role | None:
    return db.scalar(select(Membership.role).filter_by(cohort_id=cohort_id, user_id=user_id))


def require_role(db: Session, user_id: uuid.UUID, cohort_id: uuid.UUID, least: Role, what: str = "cohort") -> None:
    """An outsider is told that there is no such `what`."""
    if (role := role_in(db, user_id, cohort_id)) is None:
        raise NotFoundError(what)
    if role not in roles_from(least):
        raise ForbiddenError(f"That takes an {least} of this cohort, and your role is {role}. Ask one of its owners.")


def set_role(db: Session, cohort_id: uuid.UUID, user_id: uuid.UUID, role: Role | None) -> None:
    """With no role, the cohort's analyses also leave the person's studies, which would go on showing them."""
    concerns_owner = "owner" in (role, role_in(db, user_id, cohort_id))
    if role:
        db.merge(Membership(cohort_id=cohort_id, user_id=user_id, role=role))
    else:
        db.execute(delete(Membership).filter_by(cohort_id=cohort_id, user_id=user_id))
        theirs = StudyMember.study_id.in_(select(Study.id).filter_by(owner_id=user_id))
        of_cohort = StudyMember.analysis_id.in_(select(Analysis.id).filter_by(cohort_id=cohort_id))
        db.execute(delete(StudyMember).where(theirs, of_cohort))
    owners = select(Membership).filter_by(cohort_id=cohort_id, role="owner").join(User)
    if concerns_owner and db.scalar(owners.where(User.disabled_at.is_(None))) is None:
        raise ConflictError("A cohort needs an owner who can sign in. Make someone else an owner first.")
