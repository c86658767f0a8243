import uuid

from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import GIGAPATH_SLIDE
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.weights import check_available
from slidesage.errors import CohortError, SlideSageError
from slidesage.outcomes.roster import Roster
from slidesage.resampling import FEWEST_PATIENTS
from slidesage.wording import counted
from slidesage_backend.encoders import hub_token
from slidesage_backend.encoders.service import require_weights
from slidesage_backend.fusions.plan import FusionPlan, Result
from slidesage_backend.fusions.recipe import Recipe, freeze, in_all
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.runs import service as runs
from slidesage_backend.site import Site


def recipe_of(db: Session, site: Site, fusion: Fusion) -> Recipe:
    """As the cohort stands now."""
    return freeze(db, site, fusion.cohort_id, fusion.outcome_set_id, fusion.settings)


def roster_of(recipe: Recipe) -> Roster:
    return in_all(recipe.rows, {tiles.title: tiles.roster for tiles in recipe.embeddings})


def check_ready(site: Site, recipe: Recipe) -> None:
    """Raise for whatever can be seen to fail before any long work starts. It may ask the model hub."""
    if not (recipe.embeddings or recipe.mapping):
        raise CohortError("Choose an embedding to explain, or an outcome to predict.")
    if len((roster := roster_of(recipe)).members) < FEWEST_PATIENTS:
        why = (*roster.slides_left_out, *roster.patients_left_out)
        raise CohortError(
            f"That leaves {counted(len(roster.members), 'patient')}, and a fusion study needs {FEWEST_PATIENTS}. "
            + (f"For example, '{why[0].name}': {why[0].reason}" if why else "Add slides.")
        )
    if endpoint := recipe.endpoint(roster):
        endpoint.require_enough()
    for tiles in recipe.embeddings:
        if tiles.encoder:
            require_weights(site, find_encoder(tiles.encoder))
        if tiles.slide_encoder:
            check_available(GIGAPATH_SLIDE, site.settings.models_dir, hub_token.read(site.settings))


def plan_of(db: Session, fusion: Fusion) -> FusionPlan:
    request = uuid.uuid5(fusion.id, str(fusion.started_at and fusion.started_at.timestamp()))
    return FusionPlan(db, Recipe.model_validate(fusion.recipe), fusion.cohort_id, request)


def start(db: Session, site: Site, fusion: Fusion) -> None:
    recipe = recipe_of(db, site, fusion)
    runs.start(db, fusion, recipe, recipe.reads)


def is_out_of_date(db: Session, site: Site, fusion: Fusion) -> bool:
    if not fusion.result or fusion.state == "running":
        return False
    try:
        return recipe_of(db, site, fusion) != Result(**fusion.result).recipe
    except SlideSageError:
        return True
