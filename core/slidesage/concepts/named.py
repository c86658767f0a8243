"""Named, versioned dictionaries: those that ship, and their files."""

from dataclasses import dataclass, replace
from pathlib import PurePath

from pydantic import TypeAdapter, ValidationError

from slidesage.concepts.dictionary import TEMPLATES, TERMS, entries, tidy_templates, tidy_terms
from slidesage.errors import ConceptError
from slidesage.files import as_text

MOST_BYTES = 1_000_000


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
    """An exported dictionary, or a text file with a term on each line."""
    if len(content) > MOST_BYTES:
        raise ConceptError(f"'{file_name}' is over {MOST_BYTES // 10**6} MB, far more than any dictionary needs.")
    text, name = as_text(content), PurePath(file_name)
    if name.suffix.lower() != ".json" and not text.lstrip().startswith("{"):
        return Dictionary(name.stem, tuple(tidy_terms(entries(text, file_name))))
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
