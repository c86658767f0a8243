import uuid

from fastapi import APIRouter
from sqlalchemy import delete

from slidesage_backend.accounts.access import Caller
from slidesage_backend.errors import NotFoundError
from slidesage_backend.results.access import Finished
from slidesage_backend.results.schemas import patches_out
from slidesage_backend.schema import Input, Name
from slidesage_backend.verdicts.tables import Verdict

router = APIRouter(tags=["Concepts"])


class VerdictIn(Input):
    concept: Name
    slide_id: uuid.UUID
    x_px: int
    y_px: int
    right: bool | None
    """Null takes a verdict back."""


@router.put("/analyses/{analysis_id}/verdicts", status_code=204)
def judge_patch(body: VerdictIn, results: Finished, caller: Caller) -> None:
    """Say whether a patch of a concept's gallery shows that concept. The profile has the tally."""
    said = body.model_dump(include={"slide_id", "x_px", "y_px"})
    gallery = patches_out(results.stored, results.concept(body.concept).gallery)
    patch = next((patch for patch in gallery if said.items() <= dict(patch).items()), None)
    if patch is None:
        raise NotFoundError("patch in this gallery")
    said |= {"side_px": patch.side_px, "concept": body.concept, "cohort_id": results.stored.recipe.cohort_id}
    with caller.site.writing() as db:
        db.execute(delete(Verdict).filter_by(**said))
        if body.right is not None:
            db.add(Verdict(**said, right=body.right))
