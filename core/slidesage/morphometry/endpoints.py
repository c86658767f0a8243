"""The yes or no that the classifiers predict, from a label or from a time and an event."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slidesage.arrays import Flags
from slidesage.errors import CohortError
from slidesage.outcomes.cells import as_code, as_number
from slidesage.outcomes.targets import Observed
from slidesage.wording import counted, listed

FOLDS = 5

_SOUNDS_LIKE_NO = re.compile(r"non.*|(n|no|not|neg|negative|false|control|normal|healthy|low|absent)([\W_].*)?|[-–]")


@dataclass(frozen=True)
class Endpoint:
    title: str
    """What a yes means."""
    positive: list[bool | None]
    """For each patient. None where follow-up ended too early to tell."""

    @property
    def known(self) -> Flags:
        return np.array([answer is not None for answer in self.positive], bool)

    @property
    def answers(self) -> Flags:
        """Of the patients for whom it is known."""
        return np.array(self.positive, bool)[self.known]

    def count(self, answer: bool | None) -> int:
        return self.positive.count(answer)

    def require_enough(self) -> None:
        """Each fold needs a patient of each kind."""
        if min(self.count(True), self.count(False)) < FOLDS:
            raise CohortError(
                f"'{self.title}' holds for {counted(self.count(True), 'patient')}, and does not for "
                f"{self.count(False):,}. Prediction needs {FOLDS} of each. Divide them otherwise, or add patients."
            )


def endpoint_of(
    observed: Sequence[Observed], horizon: float | None, labels: Sequence[str], time_unit: str | None = None
) -> Endpoint:
    """`horizon` is for times and events. `labels` are those that mean yes, and need not be given for two."""
    if any(one.label is not None for one in observed):
        return _among(observed, labels)
    if horizon is None:
        raise CohortError("Say by what time the event must have happened (on the command line, --within).")
    title = f"Event within {horizon:g} {time_unit}" if time_unit else f"Event by time {horizon:g}"
    return Endpoint(title, [_by_then(one, horizon) for one in observed])


def _by_then(one: Observed, horizon: float) -> bool | None:
    if one.time is None or (one.time < horizon and not one.event):
        return None
    return bool(one.event) and one.time <= horizon


def _among(observed: Sequence[Observed], labels: Sequence[str]) -> Endpoint:
    classes = {as_code(label): label for label in sorted({one.label for one in observed if one.label is not None})}
    if not labels and len(classes) != 2:
        raise CohortError(
            f"Say which of the labels {listed(classes.values())} to predict (on the command line, --positive)."
        )
    if unknown := [label for label in labels if as_code(label) not in classes]:
        raise CohortError(f"No patient has the label {listed(unknown)}. Choose among {listed(classes.values())}.")
    wanted = {as_code(label) for label in labels} or {max(classes, key=_like_yes)}
    title = " or ".join(label for code, label in classes.items() if code in wanted)
    return Endpoint(f"Label {title}", [None if o.label is None else as_code(o.label) in wanted for o in observed])


def _like_yes(code: str) -> tuple[bool, float, str]:
    """By the alphabet alone, sensitivity would be for `non-ESKD` or `control`."""
    return not _SOUNDS_LIKE_NO.fullmatch(code), as_number(code, ".") or 0, code
