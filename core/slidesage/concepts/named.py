"""Named, versioned dictionaries: those that ship, and their files."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath

from pydantic import TypeAdapter, ValidationError

from slidesage.concepts import lists
from slidesage.concepts.dictionary import TEMPLATES, TERMS, tidy_templates, tidy_terms
from slidesage.errors import ConceptError

MOST_BYTES = lists.MOST_BYTES


@dataclass(frozen=True)
class Dictionary:
    name: str
    terms: tuple[str, ...]
    templates: tuple[str, ...] = TEMPLATES
    version: int = 1
    curated_by_pathologist: bool = False

    @property
    def title(self) -> str:
        return f"{self.name}, version {self.version}"


_RENAL_TERMS = (
    "normal glomerulus",
    "global glomerulosclerosis",
    "segmental glomerulosclerosis",
    "mesangial matrix expansion",
    "mesangial hypercellularity",
    "Kimmelstiel-Wilson nodules",
    "thickened glomerular basement membranes",
    "endocapillary hypercellularity",
    "glomerular crescents",
    "periglomerular fibrosis",
    "normal renal tubules",
    "tubular atrophy",
    "thickened tubular basement membranes",
    "acute tubular injury",
    "tubular casts",
    "tubulitis",
    "interstitial fibrosis",
    "interstitial inflammation",
    "interstitial oedema",
    "arteriolar hyalinosis",
    "arterial intimal fibrosis",
    "renal medulla",
)

SHIPPED = {
    "sage": Dictionary("SAGE paper", TERMS, curated_by_pathologist=True),
    "renal": Dictionary("Renal biopsy", _RENAL_TERMS),
}

_FILE = TypeAdapter(Dictionary)


def dictionary_json(dictionary: Dictionary) -> bytes:
    return _FILE.dump_json(dictionary, indent=2) + b"\n"


def read_dictionary(content: bytes, file_name: str) -> Dictionary:
    """An exported dictionary, or a list of terms."""
    text, name = lists.text_of(content, file_name), PurePath(file_name)
    if name.suffix.lower() != ".json" and not re.match(r'\s*(\{|\[\s*")', text):
        return Dictionary(name.stem, tuple(tidy_terms(lists.entries(content, file_name))))
    try:
        read = _FILE.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        where = f"{fault['loc'][0]}: " if fault["loc"] else ""
        raise ConceptError(f"'{file_name}' is not a dictionary ({where}{fault['msg']}). Export it again.") from error
    terms, named = tidy_terms(read.terms), tidy_terms([read.name])
    if not (terms and named and 0 < read.version < 10**6):
        raise ConceptError(f"'{file_name}' needs a name, at least one term, and a version from 1 up.")
    return replace(read, name=named[0], terms=tuple(terms), templates=tuple(tidy_templates(read.templates)))
