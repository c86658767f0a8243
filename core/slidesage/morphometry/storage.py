"""A table of slides in a file, exactly as it was."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from slidesage.morphometry.aggregation import Column, SlideTable


class _Described(BaseModel):
    definition: str
    slides: tuple[str, ...]
    columns: tuple[Column, ...]
    tallies: list[str]
    predicted: frozenset[str]
    notes: tuple[str, ...]


def save_table(table: SlideTable, path: Path) -> None:
    described = _Described(**vars(table) | {"tallies": list(table.tallies)}).model_dump_json().encode()
    tallies = np.array(list(table.tallies.values()))
    np.savez(path, described=np.frombuffer(described, np.uint8), values=table.values, tallies=tallies)


def load_table(path: Path) -> SlideTable:
    with np.load(path) as stored:
        described = _Described.model_validate_json(stored["described"].tobytes())
        fields: dict[str, Any] = dict(described, tallies=dict(zip(described.tallies, stored["tallies"], strict=True)))
        return SlideTable(values=stored["values"], **fields)
