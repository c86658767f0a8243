"""Pieces of the sentences that users read."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """`1 slide`, `1,200 slides`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[object], most: int = 8) -> str:
    """`'a', 'b' and 3 more`."""
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
