"""Analyses side by side: a row for each cohort, and an arm for each kind of model."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from slidesage.concepts.agreement import rank_agreement
from slidesage.findings import Findings
from slidesage.wording import listed


@dataclass(frozen=True)
class Cell:
    row: str
    arm: str
    """All cells of an arm predict the same: survival, or one class."""
    findings: Findings

    @property
    def label(self) -> str:
        """The row, with what must not be overlooked about it."""
        return (
            self.row + {True: "", False: " (not above chance)", None: " (not tested)"}[self.findings.better_than_chance]
        )


@dataclass(frozen=True)
class PatchAgreement:
    row: str
    encoders: tuple[str, str]
    slides: int
    r: dict[str, float]
    """For each concept, the mean over slides of Spearman's r between the two encoders' patch scores."""


@dataclass(frozen=True)
class RankAgreement:
    one: Cell
    other: Cell
    r: float | None
    concepts: int


@dataclass(frozen=True)
class Study:
    name: str
    cells: list[Cell]
    patch_agreements: list[PatchAgreement]

    @property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(cell.row for cell in self.cells))

    @property
    def arms(self) -> dict[str, list[Cell]]:
        return {arm: [cell for cell in self.cells if cell.arm == arm] for arm in (cell.arm for cell in self.cells)}

    @property
    def warnings(self) -> list[str]:
        """One for each kind, however many analyses it is in."""
        rows: dict[str, dict[str, None]] = {}
        for cell in self.cells:
            flagged = [shortcut.factor.name for shortcut in cell.findings.shortcuts if shortcut.flagged]
            for name in flagged + ["artefacts"] * bool(cell.findings.suspect_artefacts):
                rows.setdefault(name, {})[cell.row] = None
        found = [
            f"Possible shortcut: a model follows {name} in {listed(its, 20)}. See those analyses."
            for name, its in rows.items()
        ]
        uncurated = {str(cell.findings.settings.get("not_curated_by_a_pathologist", "")) for cell in self.cells} - {""}
        found += [f"The dictionary '{name}' was not curated by a pathologist." for name in uncurated]
        return found + ["This study includes simulated patients."] * any(cell.findings.simulated for cell in self.cells)

    @property
    def rank_agreements(self) -> Iterator[RankAgreement]:
        """Between each two arms, within each cohort."""
        for row in self.rows:
            for pair in combinations((cell for cell in self.cells if cell.row == row and cell.findings.dictionary), 2):
                profiles = ([concept.association for concept in cell.findings.dictionary] for cell in pair)
                yield RankAgreement(*pair, *rank_agreement(*profiles))


def by_mean_r(cells: list[Cell]) -> list[str]:
    """The concepts of these cells' dictionaries, the most favourable first."""
    found: dict[str, list[float]] = {}
    for cell in cells:
        for concept in cell.findings.dictionary:
            found.setdefault(concept.name, []).append(concept.association.r or 0)
    return sorted(found, key=lambda name: -sum(found[name]) / len(found[name]))
