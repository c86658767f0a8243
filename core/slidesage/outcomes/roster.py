"""Who is in an analysis, with which slides, and why each of the others is not."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slidesage.files import collector_paused
from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.matching import candidate_owners, near_misses
from slidesage.outcomes.targets import Observed
from slidesage.wording import listed


@dataclass(frozen=True)
class Candidate:
    id: str
    name: str
    content: str | None
    """A hash, once it is known."""
    problem: str | None = None


@dataclass(frozen=True)
class Member:
    patient: str
    observed: Observed
    slides: tuple[Candidate, ...]


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: str


@dataclass(frozen=True)
class Roster:
    members: tuple[Member, ...]
    """In the order of their ids, so that the order of a table's rows changes nothing."""
    patients_left_out: tuple[LeftOut, ...]
    slides_left_out: tuple[LeftOut, ...]

    @property
    def observed(self) -> list[Observed]:
        return [member.observed for member in self.members]

    @property
    def events(self) -> int:
        return sum(bool(member.observed.event) for member in self.members)

    @property
    def slides(self) -> list[Candidate]:
        return [slide for member in self.members for slide in member.slides]

    def without(self, reasons: Mapping[str, str]) -> "Roster":
        """Less the slides with these ids, and less the patients who then have none."""
        remaining = [replace(m, slides=tuple(s for s in m.slides if s.id not in reasons)) for m in self.members]
        patients = [LeftOut(m.patient, "None of the patient's slides is used.") for m in remaining if not m.slides]
        slides = [LeftOut(slide.name, reasons[slide.id]) for slide in self.slides if slide.id in reasons]
        members = tuple(member for member in remaining if member.slides)
        return Roster(members, (*self.patients_left_out, *patients), (*self.slides_left_out, *slides))

    def one_slide_each(self, seed: int) -> "Roster":
        """The paper's way. Otherwise a patient's slides are pooled into one bag."""
        random = np.random.default_rng(seed)
        chosen = {member.slides[random.integers(len(member.slides))].id for member in self.members}
        return self.without(
            {s.id: "Another of the patient's slides was drawn." for s in self.slides if s.id not in chosen}
        )


@collector_paused()
def draw_up(outcomes: Sequence[Outcome], slides: Sequence[Candidate], by_column: bool) -> Roster:
    """Match slides to outcomes, and account for all that is left over in both directions."""
    owners = candidate_owners((slide.name for slide in slides), outcomes, by_column)
    alike = {} if by_column else near_misses((name for name, found in owners.items() if not found), outcomes)
    problem_of = {outcome.patient: outcome.problem for outcome in outcomes}
    slides_of: dict[str, list[Candidate]] = defaultdict(list)
    unmatched = []
    for slide in sorted(slides, key=lambda slide: (slide.name, slide.content or "", slide.id)):
        match owners[slide.name]:
            case []:
                hint = f" The id '{alike[slide.name]}' is alike, but not the same." if slide.name in alike else ""
                unmatched.append(LeftOut(slide.name, f"No row of the table matches this slide.{hint}"))
            case [patient] if problem_of[patient]:
                unmatched.append(LeftOut(slide.name, f"Its patient, '{patient}', is left out."))
            case [patient]:
                slides_of[patient].append(slide)
            case several:
                unmatched.append(LeftOut(slide.name, f"It matches several patients: {listed(sorted(several))}."))

    members, patients_left_out = [], []
    for outcome in sorted(outcomes, key=lambda outcome: outcome.patient):
        if outcome.patient in slides_of:
            members.append(Member(outcome.patient, outcome.observed, tuple(slides_of[outcome.patient])))
        else:
            patients_left_out.append(LeftOut(outcome.patient, outcome.problem or "No slide matches this patient."))
    matched = Roster(tuple(members), tuple(patients_left_out), tuple(unmatched))
    usable = matched.without({slide.id: slide.problem for slide in matched.slides if slide.problem})
    unambiguous = usable.without(_namesakes(usable))
    return unambiguous.without(_duplicates(unambiguous))


def _namesakes(roster: Roster) -> dict[str, str]:
    """`site-a/001` and `site-b/001` are likely to be two people, and slides are matched by name alone."""
    versions = Counter(name for name, _ in {(s.name.casefold(), s.content) for s in roster.slides if s.content})
    reason = "A different slide has the same name, so it is not clear whose each is. Rename one."
    return {slide.id: reason for slide in roster.slides if versions[slide.name.casefold()] > 1}


def _duplicates(roster: Roster) -> dict[str, str]:
    """One file under two patients would be trained on and tested on, and one of the two outcomes is not its own."""
    copies: dict[str, list[tuple[str, Candidate]]] = defaultdict(list)
    for member in roster.members:
        for slide in member.slides:
            copies[slide.content or slide.id].append((member.patient, slide))
    reasons: dict[str, str] = {}
    for same in copies.values():
        if len(patients := sorted({patient for patient, _ in same})) > 1:
            reasons |= dict.fromkeys((slide.id for _, slide in same), f"The same file is given for {listed(patients)}.")
        else:
            reasons |= {slide.id: f"It is a copy of '{same[0][1].name}'." for _, slide in same[1:]}
    return reasons
