"""What a kind of run says about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from pydantic import BaseModel

from slidesage_backend.artifacts.steps import Step


@dataclass(frozen=True)
class Phase:
    title: str
    steps: Callable[[], Sequence[Step]]
    """Asked only once the phases before it are over, so it may look at what they made."""
    of_slides: bool = False
    """A step for each slide. One that is rejected does not stop the run."""


class Plan(Protocol):
    @property
    def phases(self) -> list[Phase]: ...

    def result(self) -> BaseModel:
        """Once every phase is over."""
