"""Saying what a limit keeps, in the words that notes, the methods and an exported model share."""

from collections.abc import Collection

from slidesage.features.limiting import LEAST_INCLUDED, MOST_EXCLUDED
from slidesage.mil.cards import OURS, ModelCard
from slidesage.wording import counted, listed
from slidesage_backend.limits.settings import ConceptLimit, Limit
from slidesage_backend.regions.limits import Area, SlideLimit


def limited_to(limit: Limit, areas: Collection[SlideLimit], slides: int, score: float | None = None) -> str | None:
    """`patches that …`, or None where nothing is limited. `score` is the cosine that a percentile came to."""

    def places(of_slides: list[Area], verb: str, names: list[str]) -> str | None:
        kinds = [f"the areas drawn to {verb}"] * any(area.drawn for area in of_slides)
        kinds += [f"the outlines of {listed(names)}"] * bool(names)
        having = sum(area.is_given for area in of_slides)
        return " or ".join(kinds) + f" (on {having:,} of {slides:,} slides)" * (having < slides) if having else None

    inside = places([one.include for one in areas], "include", limit.include)
    outside = places([one.exclude for one in areas], "exclude", limit.exclude)
    clauses = [
        inside and f"lie at least {LEAST_INCLUDED:.0%} inside {inside}",
        outside and f"lie at most {MOST_EXCLUDED:.0%} inside {outside}",
        _scoring(limit.concept, score) if limit.concept else None,
    ]
    return f"patches that {', and '.join(filter(None, clauses))}" if any(clauses) else None


def limit_notes(limit: Limit, areas: Collection[SlideLimit], slides: int, card: ModelCard | None) -> list[str]:
    """Where some slides, or a frozen model's training, are not limited as the rest are."""
    notes = []
    if card and card.limited_to:
        notes.append(
            f"The model was trained only on {card.limited_to}. Unless this analysis is limited to the same kind of "
            "tissue, its predictions may not hold."
        )
    elif card and card.family == OURS and (limit.concept or any(one.include.is_given for one in areas)):
        notes.append("The model was trained on whole slides, and is applied to parts. Its predictions may not hold.")
    if 0 < (included := sum(one.include.is_given for one in areas)) < slides:
        notes.append(
            f"There is an area to include on only {counted(included, 'slide')}, and the others are used whole. "
            "To compare like with like, draw one on each, or leave out the slides that have none."
        )
    return notes


def _scoring(concept: ConceptLimit, score: float | None) -> str:
    given = {"text": "the term", "examples": "the example images of", "marks": "the patches marked as"}
    bound = f"{concept.value:.4g}"
    if concept.scale == "percentile":
        bound = f"percentile {bound} of the cohort's tissue" + (f" ({score:.4g})" if score is not None else "")
    return f"score {concept.keep} {bound} for {given[concept.source]} '{concept.name}'"
