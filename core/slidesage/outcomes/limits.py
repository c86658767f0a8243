"""How much a table may hold. TCGA-CDR, with 11,160 patients, is under a tenth of each limit."""

from slidesage.errors import TableError

MOST_BYTES = 50_000_000
MOST_ROWS = 200_000
MOST_COLUMNS = 25_000
MOST_CELLS = 10_000_000
MOST_UNPACKED_BYTES = 300_000_000
"""Of a workbook, which is a zip."""
MOST_PARTS = 5_000


def check_size(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for found, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (max(cells, rows * columns), MOST_CELLS, "cells"),
    ):
        if found > most:
            raise TableError(f"The table has over {most:,} {what}. Keep only the rows and columns that are needed.")
