"""What a limit came to, which is known only once its jobs are done."""

from sqlalchemy.orm import Session

from slidesage_backend.analyses.recipe import Kept, Result
from slidesage_backend.artifacts.summaries import summaries
from slidesage_backend.limits.wording import limited_to


def with_kept(db: Session, result: Result) -> Result:
    """A limited result gains its counts, and a first note that says so."""
    if (limited := result.limited) is None:
        return result
    recipe, used = result.recipe, result.features
    made = summaries(db, {*used.values(), *(limited.whole[source] for source in used)})
    kept, of = (sum(made[keys[source]]["patches"] for source in used) for keys in (used, limited.whole))
    score = made[next(iter(used.values()))].get("score")
    areas = [recipe.areas[source] for source in used if source in recipe.areas]
    if (patches := limited_to(recipe.settings.limit, areas, len(used), score)) is None:
        return result
    note = f"The analysis is limited to {patches}. That keeps {kept:,} of {of:,} patches ({kept / of:.0%})."
    noted = recipe.model_copy(update={"notes": [note, *recipe.notes]})
    return result.model_copy(update={"recipe": noted, "kept": Kept(limited_to=patches, patches_kept=kept, patches=of)})
