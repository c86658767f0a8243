"""TCGA barcodes, whose first three parts are the patient, and the rest a sample or a slide."""

import re

_BARCODE = re.compile(r"(?<![a-z\d])TCGA[-._]([a-z\d]{2})[-._]([a-z\d]{4})(?![a-z\d])", re.IGNORECASE | re.ASCII)


def patient_barcode(text: str) -> str | None:
    """From anywhere in the text, also as R writes it, with dots."""
    return f"TCGA-{found[1]}-{found[2]}".upper() if (found := _BARCODE.search(text)) else None


def patient_id(cell: str) -> str:
    """The cell as it is, unless it is a barcode: two samples of one patient must never fall into different folds."""
    return (_BARCODE.match(cell) and patient_barcode(cell)) or cell
