"""Files that hold a table in a form that is not read, each with the way out."""

import re

from slidesage.errors import TableError

UNPACK = (
    "The file is an archive. Unpack it, and give the table inside: "
    "the GDC's is clinical.tsv, and cBioPortal's is data_clinical_patient.txt."
)
OTHER_SUFFIXES = (".csv.zip", ".tsv.zip", ".gz", ".tgz", ".sav", ".dta", ".sas7bdat", ".rds", ".rdata", ".parquet")

_EXPORT = "Export the table as CSV or Excel."
_TEXT = rb"(\xef\xbb\xbf)?\s*"
_BY_START = {
    rb"\x1f\x8b|.{257}ustar": UNPACK,
    rb"\$FL[23]": f"It is an SPSS file. {_EXPORT}",
    rb"<stata_dta>": f"It is a Stata file. {_EXPORT}",
    rb"\0{12}\xc2\xea\x81\x60": f"It is a SAS file. {_EXPORT}",
    rb"PAR1\x15": f"It is a Parquet file. {_EXPORT}",
    rb"%PDF-": f"It is a PDF. {_EXPORT}",
    _TEXT + rb"(?i:<(!doctype|html|table|meta|\?xml))": (
        "It is a web page or XML, whatever its name says. Open it in a spreadsheet, and save it as .xlsx or CSV."
    ),
    _TEXT + rb'(\[\s*)?\{\s*"': "It is JSON. Export the table as TSV or CSV: the GDC offers both JSON and TSV.",
}


def refuse_other_formats(content: bytes) -> None:
    for start, refusal in _BY_START.items():
        if re.match(start, content[:1000], re.DOTALL):
            raise TableError(refusal)
