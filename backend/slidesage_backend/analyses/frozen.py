"""A frozen model as an analysis uses it, and what it can be applied to."""

from dataclasses import replace

from pydantic import BaseModel
from sqlalchemy.orm import Session

from slidesage.errors import ModelError
from slidesage.features.store import FeatureSpace
from slidesage.mil.cards import FILES, Meaning, ModelCard
from slidesage.outcomes.cells import as_code
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.roster import Candidate
from slidesage.outcomes.targets import Observed
from slidesage.wording import listed
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.models.tables import Model

_DELETED = (
    "The model that this analysis applies has been deleted, so it cannot be run. "
    "Restore the model if it is still in the bin, or choose another in the analysis's settings."
)


class FrozenModel(BaseModel):
    key: str
    name: str
    card: ModelCard
    meaning: Meaning

    def restrict(self, outcomes: list[Outcome], slides: list[Candidate]) -> tuple[list[Outcome], list[Candidate]]:
        """Leave out whom the model cannot speak of, and spell labels as it does."""
        usable = [outcome.observed for outcome in outcomes if not outcome.problem]
        if any(one.time is not None if self.meaning.classes else one.label is not None for one in usable):
            predicts, given = ("classes", "survival") if self.meaning.classes else ("survival", "a label")
            raise ModelError(f"The model predicts {predicts}, and the outcome is {given}. Choose another, or none.")
        outcomes = [outcome if outcome.problem else self._as_known(outcome) for outcome in outcomes]
        if self.card.family != FILES:
            return outcomes, slides
        patients, attended = set(self.card.patients), set(self.card.slides)
        return (
            [o if o.patient in patients else replace(o, problem="No prediction is given for them.") for o in outcomes],
            [s if s.name in attended else replace(s, problem="No attention is given for it.") for s in slides],
        )

    def check_features(self, space: FeatureSpace, dimensions: int) -> None:
        """Equal widths are not enough: a model gives plausible nonsense for another encoder's features."""
        if self.card.family == FILES and space.preprocessing != "imported":
            raise ModelError("Attention from files is in the order of the features that the model read. Import those.")
        if self.card.dimensions not in (None, dimensions):
            raise ModelError(
                f"The model takes features that are {self.card.dimensions} wide, and these are {dimensions}. "
                "Choose the encoder that it was trained with."
            )
        if self.card.space and self.card.space.encoder and not space.encoder:
            raise ModelError(f"The model needs features of '{self.card.space.encoder}'. Confirm that these are.")
        if self.card.space and (difference := self.card.space.difference(space)):
            raise ModelError(f"These features have {difference}. Choose what the model was trained with.")

    def check_limitable(self) -> None:
        if self.card.family == FILES:
            raise ModelError(
                "Predictions from files were made on all patches, and cannot be limited. "
                "Remove the limit, and choose to ignore the areas that are drawn."
            )

    def _as_known(self, outcome: Outcome) -> Outcome:
        if (label := outcome.observed.label) is None:
            return outcome
        if known := next((name for name in self.meaning.classes if as_code(name) == as_code(label)), None):
            return replace(outcome, observed=Observed(label=known))
        return replace(outcome, problem=f"'{label}' is not among the model's classes, {listed(self.meaning.classes)}.")


def missing_model(db: Session, analysis: Analysis) -> str | None:
    """A model belongs to no cohort, so it can be deleted while the cohort of its analysis is in the bin."""
    return _DELETED if analysis.settings.model and db.get(Model, analysis.settings.model) is None else None


def frozen_model(db: Session, analysis: Analysis) -> FrozenModel | None:
    if analysis.settings.model is None:
        return None
    if (model := db.get(Model, analysis.settings.model)) is None:
        raise ModelError(_DELETED)
    card, meaning = model.card, model.meaning
    if card is None:
        raise ModelError(
            model.check_error or f"The model '{model.name}' is still being checked. Try again in a moment."
        )
    if meaning is None:
        raise ModelError(
            f"'{model.name}' has {card.output_count} outputs, and does not record what they mean. "
            "Say so first (--model-outputs on the command line)."
        )
    meaning.check(card.output_count)
    return FrozenModel(key=model.check_key, name=model.name, card=card, meaning=meaning)
