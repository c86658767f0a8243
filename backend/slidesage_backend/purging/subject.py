"""The patient who is purged, and how to tell their names from anybody else's."""

import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlalchemy.orm import Session

from slidesage.outcomes.barcodes import patient_id
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.matching import candidate_owners
from slidesage.outcomes.targets import Observed
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.outcomes.service import mapping_of, outcomes_of
from slidesage_backend.outcomes.tables import OutcomeSet

BLANK = "[purged]"
_DISTINCTIVE = re.compile(r"(?![\d.]{1,6}$).{5,}")
"""A shorter id, such as 7 or T1, is also an age or a stage."""


@dataclass(frozen=True)
class Subject:
    id: str
    everyone: list[Outcome]
    """Of all the cohort's outcome sets, with the subject among them even where none has them."""
    naming_slides: list[list[Outcome]]
    """The sets whose tables say which slides are whose."""

    @cached_property
    def others(self) -> set[str]:
        return {outcome.patient for outcome in self.everyone} - {self.id}

    def owned(self, names: Iterable[str]) -> set[str]:
        """Those among the names of slides and files that an analysis would give to the subject."""
        names = set(names)
        stated = [candidate_owners(names, outcomes, by_column=True) for outcomes in self.naming_slides]
        by_name = candidate_owners(names, self.everyone, by_column=False)
        owners = {name: {p for one in stated for p in one[name]} or set(by_name[name]) for name in names}
        return {name for name in names if self.id in owners[name] and (name == self.id or name not in owners[name])}

    def is_among(self, names: Iterable[str]) -> bool:
        """For names that may be patients' as well as slides'. The slide 2 need not be the patient 2's."""
        return self.id in (names := set(names)) or bool(self.owned(names - self.others))

    def blanking(self, names: Iterable[str]) -> Callable[[str], str]:
        """For free text: it takes out the id and these other names of theirs, where those cannot mean anything else."""
        own = sorted({name.casefold() for name in (self.id, *names) if is_distinctive(name)}, key=len, reverse=True)
        mention = re.compile(rf"(?<![^\W_])({'|'.join(map(re.escape, own))})([-_.][^\W_]+)*(?![^\W_])", re.IGNORECASE)

        def blank(found: re.Match[str]) -> str:
            return BLANK if found[0].casefold() in own or self.owned([found[0]]) else found[0]

        return lambda text: mention.sub(blank, text) if own and text not in self.others else text


def subject_in(db: Session, cohort_id: uuid.UUID, typed: str) -> Subject:
    """Capitals do not matter, unless they are all that tells two patients apart."""
    sets = [(outcomes_of(db, one), mapping_of(one).slide) for one in all_within(db, cohort_id, OutcomeSet)]
    everyone = [replace(outcome, fields={}) for outcomes, _ in sets for outcome in outcomes]
    name = patient_id(typed)
    if len(alike := {one.patient for one in everyone if one.patient.casefold() == name.casefold()}) == 1:
        (name,) = alike
    naming = [outcomes for outcomes, slide_column in sets if slide_column]
    return Subject(name, [*everyone, Outcome(name, Observed(), None, (), {})], naming)


def is_distinctive(name: str) -> bool:
    return bool(_DISTINCTIVE.fullmatch(name))


def texts_in(value: Any, under: str = "") -> Iterator[tuple[str, str]]:
    """Each text in stored JSON, after the key that it is under."""
    if isinstance(value, str):
        yield under, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from texts_in(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from texts_in(inner, under)


def edited(value: Any, edit: Callable[[str], str]) -> Any:
    """Stored JSON with each of its texts edited."""
    if isinstance(value, dict):
        return {key: edited(inner, edit) for key, inner in value.items()}
    if isinstance(value, list):
        return [edited(inner, edit) for inner in value]
    return edit(value) if isinstance(value, str) else value
