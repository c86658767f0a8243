"""CPU time and peak memory of reading a table and matching its slides, at a large size and at ten times that.

Each case runs in a fresh process. The last ones are past a limit, and must be refused.
"""

import io
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from slidesage.errors import TableError
from slidesage.outcomes import limits
from slidesage.outcomes.mapping import ColumnMapping
from slidesage.outcomes.reading import read_outcomes
from slidesage.outcomes.roster import Candidate, draw_up
from slidesage.outcomes.suggestions import read_outcome_table, suggest_columns
from slidesage.outcomes.tables import table_bytes

OTHER_COLUMNS = 27
MAPPING = ColumnMapping("patient", "last contact", "status", ("Dead",), start="surgery")


def grid(patients: int, others: int = OTHER_COLUMNS) -> list[list[str]]:
    header = ["patient", "surgery", "last contact", "status", *(f"value {n}" for n in range(others))]
    rows = (
        [f"P-{n}", f"{n % 28 + 1}.{n % 12 + 1}.2015", f"{n % 27 + 1}.{n % 11 + 1}.2020", ("Dead", "Alive")[n % 2]]
        + [str(n * column % 997) for column in range(others)]
        for n in range(patients)
    )
    return [header, *rows]


def as_csv(patients: int, others: int = OTHER_COLUMNS) -> bytes:
    return "".join(f"{';'.join(row)}\n" for row in grid(patients, others)).encode()


def as_workbook(patients: int, stray_cell: tuple[int, int] | None = None) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(saved := io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(grid(patients)):
            sheet.write_row(number, 0, row)
        if stray_cell:
            sheet.write(*stray_cell, "x")
    return saved.getvalue()


CASES: dict[str, Callable[[], bytes]] = {
    "CSV, 5,000 patients and slides": partial(as_csv, 5_000),
    "CSV, 50,000 patients and slides": partial(as_csv, 50_000),
    "CSV, 200 patients and 2,000 columns": partial(as_csv, 200, 2_000),
    "CSV, 200 patients and 20,000 columns": partial(as_csv, 200, 20_000),
    "Excel, 2,000 patients and slides": partial(as_workbook, 2_000),
    "Excel, 20,000 patients and slides": partial(as_workbook, 20_000),
    "Past the bytes": lambda: b"1,2\n" * limits.MOST_BYTES,
    "Past the rows": lambda: b"P-1,20,1\n" * 2 * limits.MOST_ROWS,
    "Past the cells": lambda: (b"12," * 99 + b"12\n") * 160_000,
    "A stray cell at XFD1048576": partial(as_workbook, 5, (1_048_575, 16_383)),
    "A stray cell at CL1048576": partial(as_workbook, 5, (1_048_575, 89)),
}


def measure(path: Path) -> str:
    began = time.process_time()
    try:
        table = read_outcome_table(table_bytes(path))
        suggest_columns(table)
        outcomes = read_outcomes(table, MAPPING)
        read = time.process_time()
        slides = [Candidate(str(n), f"P-{n}_HE.{n:x}", str(n)) for n in range(len(outcomes))]
        assert len(draw_up(outcomes, slides, by_column=False).members) == len(outcomes)
        matching = f"{time.process_time() - read:.2f}"
    except TableError:
        read, matching = time.process_time(), "refused"
    readers = psutil.Process().children()
    reading = read - began + sum(sum(reader.cpu_times()[:2]) for reader in readers)
    return f"{reading:.2f} | {matching} | {sum(map(peak_mb, [psutil.Process(), *readers])):.0f}"


def peak_mb(process: psutil.Process) -> float:
    """As Linux counts it. A reader that was ended at its limit is not among the processes."""
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def main() -> None:
    print("| Table | MB | Reading (CPU s) | Matching (CPU s) | Peak MB | In all (s) |\n|---|---|---|---|---|---|")
    for title, make in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            size = (path := Path(folder, "table")).write_bytes(make())
            began = time.perf_counter()
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                figures = pool.submit(measure, path).result()
            print(f"| {title} | {size / 1e6:.1f} | {figures} | {time.perf_counter() - began:.1f} |", flush=True)


if __name__ == "__main__":
    main()
