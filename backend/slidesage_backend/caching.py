"""What is kept between requests. It is counted in bytes, so that memory does not grow with use."""

import sys
import threading
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from typing import Any, ParamSpec, TypeVar

import numpy as np
import shapely
from cachetools import LRUCache, cached
from cachetools.keys import hashkey

_P = ParamSpec("_P")
_R = TypeVar("_R")

MOST_BYTES = 128_000_000
_ENTRY_BYTES = 2_000
_SAMPLED = 32

_BUDGETS: list["Budget"] = []


class Budget:
    """Room for the answers of several functions. What has gone unused for longest makes way."""

    def __init__(self, most_bytes: int, weigh: Callable[[Any], int]) -> None:
        # One that would not fit is kept all the same, beside a few others, or every request would make it again.
        self._cache = LRUCache[Any, Any](most_bytes, lambda value: min(weigh(value), most_bytes * 3 // 4))
        self._making = threading.Condition()
        _BUDGETS.append(self)

    def kept(self, function: Callable[_P, _R]) -> Callable[_P, _R]:
        """As `lru_cache`. Callers who ask together wait for one answer. It is weighed once, so it must not grow."""
        return cached(self._cache, partial(hashkey, function), condition=self._making)(function)

    def forget(self) -> None:
        with self._making:
            self._cache.clear()


kept = Budget(MOST_BYTES, lambda value: _ENTRY_BYTES + held_bytes(value, set())).kept


def forget_all() -> None:
    """So that nothing deleted lingers in memory, or on the disk as an open file."""
    for budget in _BUDGETS:
        budget.forget()


def held_bytes(value: object, seen: set[int]) -> int:
    """About how much memory it holds, through containers and our own classes. Long lists are sampled."""
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return 0 if isinstance(value.base, np.memmap) else value.nbytes
    if isinstance(value, shapely.Geometry):
        return 300 + 24 * int(shapely.get_num_coordinates(value))
    if isinstance(value, dict):
        return sys.getsizeof(value) + _sampled_bytes(value, seen) + _sampled_bytes(value.values(), seen)
    if isinstance(value, list | tuple | set | frozenset):
        return sys.getsizeof(value) + _sampled_bytes(value, seen)
    is_ours = type(value).__module__.startswith("slidesage") and hasattr(value, "__dict__")
    return sys.getsizeof(value) + (held_bytes(vars(value), seen) if is_ours else 0)


def _sampled_bytes(parts: Collection[object], seen: set[int]) -> int:
    sample = [held_bytes(part, seen) for part in islice(parts, 0, None, max(1, len(parts) // _SAMPLED))]
    return sum(sample) * len(parts) // max(1, len(sample))
