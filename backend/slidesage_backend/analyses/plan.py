"""The steps from a recipe to its result."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy.orm import Session

from slidesage.concepts.dictionary import ARTEFACTS
from slidesage.mil.cards import OURS
from slidesage.mil.protocol import SHUFFLES
from slidesage.outcomes.matching import possible_ids
from slidesage.outcomes.roster import Member, Roster
from slidesage.outcomes.targets import Observed
from slidesage_backend.analyses.recipe import Limited, Recipe, Result, bags_of, sites_of, views_of
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts import steps
from slidesage_backend.artifacts.steps import EmbedSlide, Step
from slidesage_backend.jobs.service import jobs_by_key, rejections
from slidesage_backend.jobs.tables import Job
from slidesage_backend.limits.plan import Limiting


@dataclass(frozen=True)
class Plan:
    """By stage, in order. Concepts come first, so that a bad one fails before the long work and not after it."""

    concepts: list[Step]
    embedding: list[tuple[str, EmbedSlide]]
    """With the id of each one's source."""
    limiting: list[Step]
    predicting: list[Step]
    by_chance: list[Step]
    explaining: list[Step]
    indexing: list[Step]
    """The result neither waits for it nor fails with it."""
    rejected: dict[str, str]
    """Why, by key, for those steps that were. Beside the recipe, this is all that the plan depends on."""
    recipe: Recipe
    result: Result

    @property
    def needed(self) -> list[Step]:
        """For the result."""
        embedding = (step for _, step in self.embedding)
        modelling = *self.predicting, *self.by_chance, *self.explaining
        return [*self.concepts, *embedding, *self.limiting, *modelling]

    @property
    def steps(self) -> list[Step]:
        return [*self.needed, *self.indexing]

    @property
    def given(self) -> set[str]:
        """The artifacts that it reads and does not make."""
        return {key for step in self.steps for key in step.inputs} - {step.key for step in self.steps}

    def jobs(self, db: Session) -> dict[str, Job]:
        """Of those steps that have one, by key."""
        return jobs_by_key(db, (step.key for step in self.steps))

    def holds(self, db: Session) -> bool:
        """Whether making it again would give the same."""
        rejected = rejections(db)
        return all(rejected.get(step.key) == self.rejected.get(step.key) for step in self.steps)


def make_plan(recipe: Recipe, rejected: Mapping[str, str]) -> Plan:
    """It takes seconds for a large cohort, and needs no transaction."""
    own, second = (
        {source_id: embedding.of(source) for source_id, source in recipe.sources.items()} if embedding else {}
        for embedding in (recipe.predictor, recipe.scorer)
    )
    embedding = [*own.items(), *second.items()]
    roster = recipe.roster.without({source: rejected[step.key] for source, step in embedding if step.key in rejected})
    features = {slide.id: recipe.sources[slide.id].imported or own[slide.id].key for slide in roster.slides}
    concept_features = {source: second[source].key for source in features} if second else features

    terms, artefacts = (
        (recipe.concepts.reading(t) for t in (recipe.concepts.terms, ARTEFACTS)) if recipe.concepts else (None, None)
    )
    examples, projection = _concept_steps(recipe, features)
    limiting = Limiting(rejected, recipe, roster, features, concept_features)
    limiting.by_areas()
    if concept := recipe.settings.limit.concept:
        limiting.by_concept(concept, _key(projection))
    limited = Limited(whole=features, whole_scored=concept_features, direction=limiting.direction)
    roster, features, concept_features = limiting.roster, limiting.read, limiting.scored

    predicting, by_chance = _prediction_steps(recipe, roster, bags_of(roster, features), terms, projection)
    views = views_of(recipe, roster, concept_features)
    attended = steps.GatherAttended(
        predictions=predicting[-1].key,
        bags=bags_of(roster, features),
        concept_bags=bags_of(roster, concept_features),
        slide_mpp=[[view.slide_mpp if second else None for view in patient] for patient in views],
        projection=_key(projection),
    )
    profile = steps.ExplainModel(
        predictions=predicting[-1].key,
        attended=attended.key,
        terms=_key(terms),
        artefacts=_key(artefacts),
        examples=_key(examples),
        names=[*recipe.concepts.terms, *recipe.concepts.examples] if recipe.concepts else [],
        observed=roster.observed,
        classes=recipe.classes,
        explained_class=recipe.settings.explained_class,
        was_in_training=_was_in_training(recipe, roster),
        scores_are_percentiles=bool(recipe.model and recipe.model.card.family == OURS and not recipe.classes),
        by_chance=[step.key for step in by_chance],
        views=views,
        seed=recipe.settings.seed,
    )

    concepts: list[Step] = [step for step in (terms, artefacts, examples, projection) if step]
    index = steps.IndexPatches(bags=attended.concept_bags, projection=attended.projection)
    indexing: list[Step] = [index] if any(view.files for patient in views for view in patient) else []
    others = (*concepts, *limiting.steps, *predicting, *by_chance, attended, profile, *indexing)
    every = (*others, *(step for _, step in embedding))
    result = Result(
        recipe=recipe.model_copy(update={"roster": roster}),
        features=features,
        concept_features=concept_features,
        projection=_key(projection),
        trained=None if recipe.model else predicting[0].key,
        predictions=predicting[-1].key,
        attended=attended.key,
        profile=profile.key,
        keys=sorted({key for step in every for key in (step.key, *step.inputs)}),
        limited=limited if limiting.steps else None,
    )
    own_rejected = {step.key: rejected[step.key] for step in every if step.key in rejected}
    explaining: list[Step] = [attended, profile]
    return Plan(
        concepts, embedding, limiting.steps, predicting, by_chance, explaining, indexing, own_rejected, recipe, result
    )


def latest_plan(db: Session, analysis: Analysis) -> Plan | None:
    return make_plan(Recipe.model_validate(analysis.recipe), rejections(db)) if analysis.recipe else None


def keys_wanted_by(db: Session, analysis: Analysis) -> set[str]:
    """Of all that its latest start makes or reads."""
    plan = latest_plan(db, analysis)
    return {*analysis.encoder_keys, *(plan.result.keys if plan else [])}


def keys_held_by(db: Session, analysis: Analysis) -> set[str]:
    return keys_wanted_by(db, analysis) | set(analysis.result["keys"] if analysis.result else [])


def _key(step: Step | None) -> str | None:
    return step.key if step else None


def _concept_steps(recipe: Recipe, features: dict[str, str]) -> tuple[Step | None, Step | None]:
    """The examples and the projection."""
    if (concepts := recipe.concepts) is None:
        return None, None
    of = {"encoder": concepts.encoder, "weights_sha256": concepts.space.weights_sha256}
    examples, projection = concepts.embedding(list(concepts.examples.values()), recipe.cohort_id), None
    if concepts.needs_projection:
        foreign = not recipe.predictor and not recipe.scorer
        imported = {key: recipe.sources[source].name for source, key in features.items()} if foreign else {}
        projection = steps.FindProjection(dimensions=concepts.dimensions, imported=imported, **of)
    return examples, projection


def _prediction_steps(
    recipe: Recipe, roster: Roster, bags: list[list[str]], terms: Step | None, projection: Step | None
) -> tuple[list[Step], list[Step]]:
    """Those that lead to the predictions, and those that find what chance is."""
    settings = recipe.settings
    repeat = settings.repeat.run if settings.repeat else None
    if model := recipe.model:
        names = [(member.patient, [slide.name for slide in member.slides]) for member in roster.members]
        applied = steps.ApplyModel(model=model.key, meaning=model.meaning, bags=bags, names=names, repeat=repeat)
        return [applied], []
    trained = steps.TrainModel(
        bags=bags,
        observed=roster.observed,
        settings=recipe.grid,
        seed=settings.seed,
        patches_per_step=settings.patches_per_step,
        exact=settings.exact,
        sites=sites_of(roster, recipe.sites),
        prompts=_key(terms) if settings.text_only else None,
        projection=_key(projection) if settings.text_only else None,
        repeat=repeat,
    )
    shuffles = range(SHUFFLES if recipe.sites else 0)
    by_chance: list[Step] = [
        steps.TrainOnShuffled(**trained.model_dump(), model=trained.key, shuffle=n) for n in shuffles
    ]
    return [trained, steps.PredictHeldOut(model=trained.key, bags=bags)], by_chance


def _was_in_training(recipe: Recipe, roster: Roster) -> list[bool]:
    if recipe.model is None or (trained_on := recipe.model.card.trained_on) is None:
        return []

    def ids(member: Member) -> list[str]:
        """Without a table, a patient goes by a slide's name, which may only start with their id."""
        if not recipe.settings.same_ids_as_training:
            return []
        return possible_ids(member.patient) if member.observed == Observed() else [member.patient]

    return trained_on.recognise(
        (ids(member), [content for slide in member.slides for content in recipe.sources[slide.id].contents])
        for member in roster.members
    )
