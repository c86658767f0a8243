"""How long work reports to its caller. A callback stops the work by raising."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

Progress = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1."""


def unwatched(done: float) -> None:
    """The callback of a caller who does not look."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that makes up `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start))


def tracked(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    """The items, with progress reported before each."""
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item
