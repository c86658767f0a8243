"""Whose slide is it?"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from slidesage.outcomes.mapping import Outcome
from slidesage.slides.formats import slide_name


def possible_ids(slide: str) -> list[str]:
    """The slide's name, and each start of it that ends before a mark, the longest first."""
    return [slide, *reversed([slide[: mark.start()] for mark in re.finditer(r"[\W_]", slide) if mark.start()])]


def candidate_owners(slides: Iterable[str], outcomes: Sequence[Outcome], by_column: bool) -> dict[str, list[str]]:
    """For each slide's name, the patients who could own it. Only one means a match.

    By file name, a slide belongs to the longest id that its name starts with, up to a mark such as `-` or `_`. So
    `1_b` and a TCGA barcode find their patients, and `10` never belongs to `1`.
    """
    owners: dict[str, list[str]] = defaultdict(list)
    for outcome in outcomes:
        names = (
            [slide_name(re.split(r"[/\\]", cell)[-1]) for cell in outcome.slides] if by_column else [outcome.patient]
        )
        for name in {name.casefold() for name in names}:
            owners[name].append(outcome.patient)

    def candidates(name: str) -> list[str]:
        return next((owners[start] for start in ([name] if by_column else possible_ids(name)) if start in owners), [])

    return {name: candidates(name.casefold()) for name in slides}
