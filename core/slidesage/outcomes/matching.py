"""Whose slide is it?"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from slidesage.features.importing.names import feature_name
from slidesage.outcomes.barcodes import patient_barcode
from slidesage.outcomes.mapping import Outcome


def possible_ids(slide: str) -> list[str]:
    """The slide's name, and each start of it that ends before a mark, the longest first."""
    return [slide, *reversed([slide[: mark.start()] for mark in re.finditer(r"[\W_]", slide) if mark.start()])]


def candidate_owners(slides: Iterable[str], outcomes: Sequence[Outcome], by_column: bool) -> dict[str, list[str]]:
    """For each slide's name, the patients who could own it. Only one means a match.

    By file name, a slide belongs to the longest id that its name starts with, up to a mark such as `-` or `_`, or to
    the TCGA barcode in it. So `1_b` finds its patient, and `10` never belongs to `1`.
    """
    by_hand = {_key(slide): [outcome.patient] for outcome in outcomes for slide in outcome.by_hand}
    by_hand = {feature_name(slide): patients for slide, patients in by_hand.items()} | by_hand
    owners: dict[str, list[str]] = defaultdict(list)
    for outcome in outcomes:
        for name in set(
            map(_key, _named_slides(outcome) if by_column else [outcome.patient, feature_name(outcome.patient)])
        ):
            owners[name].append(outcome.patient)
    # pandas writes the ids 1 and 2 as 1.0 and 2.0 as soon as one id is missing.
    if all(re.fullmatch(r"\d+\.0|", name) for name in owners):
        owners |= {name.removesuffix(".0"): patients for name, patients in owners.items()}

    def candidates(name: str) -> list[str]:
        barcode = patient_barcode(name)
        # A column of TCGA slides often lacks the UUID that follows the dot in each file's name.
        keys = [name, barcode and name.partition(".")[0]] if by_column else [*possible_ids(name), barcode]
        return by_hand.get(name) or next((owners[_key(key)] for key in keys if key and _key(key) in owners), [])

    return {name: candidates(_key(name)) for name in slides}


def near_misses(slides: Iterable[str], outcomes: Sequence[Outcome]) -> dict[str, str]:
    """Ids that differ from a slide's name only in marks or leading zeros. They are pointed out, and never matched."""
    patients = {_roughly(outcome.patient): outcome.patient for outcome in outcomes if outcome.patient}
    found = {name: next(filter(None, (patients.get(_roughly(s)) for s in possible_ids(name))), "") for name in slides}
    return {name: patient for name, patient in found.items() if patient}


def _named_slides(outcome: Outcome) -> Iterator[str]:
    """A cell holds a name, a file or a path, or a list of them."""
    for cell in outcome.slides:
        for entry in {cell, *re.split(r"[;,|\n]", cell)}:
            yield feature_name(re.split(r"[/\\]", entry)[-1].strip(" '\"[]"))
    yield from outcome.slides


def _key(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).casefold()


def _roughly(name: str) -> tuple[str, ...]:
    return tuple(part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", _key(name).removesuffix(".0")))
