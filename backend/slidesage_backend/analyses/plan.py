"""The steps from a recipe to its result."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from slidesage.outcomes.roster import Roster
from slidesage_backend.analyses.recipe import Recipe, Result
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.steps import (
    EmbedExamples,
    EmbedSlide,
    ExplainModel,
    PredictHeldOut,
    ReadTerms,
    Step,
    TrainModel,
)
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.jobs.tables import Job


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    roster: Roster
    """The recipe's, less the slides whose embedding was rejected."""
    concepts: list[Step]
    features: dict[str, EmbedSlide]
    model: TrainModel
    predictions: PredictHeldOut
    profile: ExplainModel
    jobs: dict[str, Job]
    """Of those steps that have one, by key."""

    @property
    def steps(self) -> list[Step]:
        """Concepts come first, so that a bad one fails before the long work and not after it."""
        return [*self.concepts, *self.features.values(), self.model, self.predictions, self.profile]

    def result(self) -> Result:
        return Result(
            recipe=self.recipe.model_copy(update={"roster": self.roster}),
            features={slide.id: self.features[slide.id].key for slide in self.roster.slides},
            model=self.model.key,
            predictions=self.predictions.key,
            profile=self.profile.key,
            keys=[step.key for step in self.steps],
        )


def make_plan(db: Session, recipe: Recipe) -> Plan:
    features = {slide_id: source.embedding(recipe.encoder, recipe.space) for slide_id, source in recipe.sources.items()}
    jobs = jobs_by_key(db, (step.key for step in features.values()))
    rejected = {key: job.error or "" for key, job in jobs.items() if job.state == "rejected"}
    roster = recipe.roster.without(
        {slide: rejected[step.key] for slide, step in features.items() if step.key in rejected}
    )

    terms = examples = None
    if recipe.terms:
        weights = recipe.space.weights_sha256
        terms = ReadTerms(
            terms=recipe.terms, templates=recipe.templates, weights_sha256=weights, encoder=recipe.encoder
        )
    if recipe.examples:
        images = list(recipe.examples.values())
        examples = EmbedExamples(images=images, space=recipe.space, encoder=recipe.encoder, cohort_id=recipe.cohort_id)

    bags = [[features[slide.id].key for slide in member.slides] for member in roster.members]
    time, event = [member.time for member in roster.members], [member.event for member in roster.members]
    model = TrainModel(bags=bags, time=time, event=event, settings=recipe.settings, seed=recipe.seed)
    predictions = PredictHeldOut(model=model.key, bags=bags)
    profile = ExplainModel(
        predictions=predictions.key,
        bags=bags,
        time=time,
        event=event,
        terms=terms.key if terms else None,
        examples=examples.key if examples else None,
        names=[*recipe.terms, *recipe.examples],
        seed=recipe.seed,
        files=[[recipe.sources[slide.id].files for slide in member.slides] for member in roster.members],
    )
    concepts: list[Step] = [step for step in (terms, examples) if step]
    jobs |= jobs_by_key(db, (step.key for step in (*concepts, model, predictions, profile)))
    return Plan(recipe, roster, concepts, features, model, predictions, profile, jobs)


def latest_plan(db: Session, analysis: Analysis) -> Plan | None:
    return make_plan(db, Recipe.model_validate(analysis.recipe)) if analysis.recipe else None


def keys_wanted_by(db: Session, analysis: Analysis) -> set[str]:
    """Of all that its latest start makes or reads."""
    plan = latest_plan(db, analysis)
    keys = {key for step in (plan.steps if plan else []) for key in (step.key, *step.inputs)}
    return keys | {analysis.encoder_key} if analysis.encoder_key else keys


def keys_held_by(db: Session, analysis: Analysis) -> set[str]:
    return keys_wanted_by(db, analysis) | set(analysis.result["keys"] if analysis.result else [])
