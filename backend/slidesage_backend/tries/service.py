from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.analyses.recipe import Recipe, Result
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import ReadTerms
from slidesage_backend.tries.tables import Marks, Try


def tries_of(db: Session, analysis: Analysis) -> Sequence[Try]:
    return db.scalars(select(Try).filter_by(analysis_id=analysis.id).order_by(Try.created_at)).all()


def record_try(db: Session, analysis: Analysis, name: str, marks: Marks | None) -> Try:
    """It takes the place of any other of its name. Asking the very same again is not another try."""
    earlier = tries_of(db, analysis)
    same = (one for one in earlier if one.marks == marks and (marks or one.name.casefold() == name.casefold()))
    kept = next(same, None) or Try(analysis_id=analysis.id, stored_marks=marks and marks.model_dump(mode="json"))
    for other in earlier:
        other.discarded |= other.name.casefold() == name.casefold()
    kept.name, kept.discarded = name, False
    db.add(kept)
    db.flush()
    return kept


def copy_tries(db: Session, original: Analysis, copy: Analysis) -> None:
    for one in tries_of(db, original):
        db.add(Try(analysis_id=copy.id, name=one.name, stored_marks=one.stored_marks, discarded=one.discarded))


def term_step(recipe: Recipe, term: str) -> ReadTerms | None:
    """None where the analysis has no text tower."""
    return recipe.concepts.reading([term]) if recipe.concepts else None


def term_steps(db: Session, analysis: Analysis) -> list[ReadTerms]:
    """Of the terms that were tried, for the encoder and the templates of the present result."""
    terms = [one.name for one in tries_of(db, analysis) if not one.discarded and one.stored_marks is None]
    if not terms:
        return []
    recipe = Result.model_validate(analysis.result).recipe
    return [step for term in terms if (step := term_step(recipe, term))]
