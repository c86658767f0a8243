"""The first jobs of an analysis, which find out its encoders' weights and choose their precision."""

import uuid
from dataclasses import replace

from sqlalchemy.orm import Session

from slidesage.features.store import feature_space
from slidesage_backend.analyses.recipe import Loaded
from slidesage_backend.analyses.selection import Embedder, Selection
from slidesage_backend.artifacts.steps import ForCohort, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.encoders.precision import candidates, chosen_by, settled
from slidesage_backend.encoders.service import Machine, last_weights


def loading_steps(selection: Selection, request: uuid.UUID) -> dict[str, PrepareEncoder]:
    wanted = {one.spec.name: _wanted(selection, one) for one in selection.embedders}
    return {
        spec.name: PrepareEncoder(request=request, encoder=spec.name, fast_for=wanted.get(spec.name))
        for spec in selection.encoders
    }


def loaded_by(db: Session, selection: Selection, steps: dict[str, PrepareEncoder]) -> dict[str, Loaded]:
    """Once their jobs are done. Another analysis may have settled the precision meanwhile, on another worker."""
    loaded = {}
    for spec in selection.encoders:
        step = steps[spec.name]
        weights, wanted = db.get_one(Artifact, step.key).summary["weights_sha256"], step.fast_for
        meanwhile = settled(db, wanted, feature_space(spec, weights, wanted.patch)) if wanted else None
        loaded[spec.name] = Loaded(weights, meanwhile or chosen_by(db, step))
    return loaded


def likely_loaded(db: Session, machine: Machine | None, selection: Selection) -> dict[str, Loaded]:
    """For an estimate: what those jobs will find, if the weights have not changed and the fast arithmetic passes."""
    loaded = {spec.name: Loaded(last_weights(db, spec) or "") for spec in selection.encoders}
    for one in selection.embedders:
        if wanted := _wanted(selection, one):
            space = feature_space(one.spec, loaded[one.spec.name].weights_sha256, one.patch)
            known = settled(db, wanted, space)
            likely = [known] if known else candidates(db, wanted, space, [machine.precision] if machine else [])
            loaded[one.spec.name] = replace(loaded[one.spec.name], precision=likely[0] if likely else space.precision)
    return loaded


def _wanted(selection: Selection, embedder: Embedder) -> ForCohort | None:
    if selection.settings.exact:
        return None
    trained = selection.model.card.space if selection.model and embedder is selection.predictor else None
    return ForCohort(
        cohort_id=selection.cohort_id, patch=embedder.patch, as_trained=trained.precision if trained else None
    )
