"""Terms and templates: the SAGE paper's, and those that users give in their place."""

import re
from collections.abc import Iterable
from pathlib import Path

from slidesage.concepts.lists import distinct_lines, entries, list_bytes
from slidesage.errors import ConceptError

PLACEHOLDER = "CLASSNAME"
USUAL_STAIN = "H&E"
MOST_TERMS = 200
LONGEST_TERM = 120
MOST_TEMPLATES = 100
LONGEST_TEMPLATE = 255

TERMS = (
    "lymphocytes",
    "plasma cells",
    "macrophages",
    "neutrophils",
    "eosinophils",
    "fibroblasts",
    "endothelial cells",
    "epithelial cells",
    "adipocytes",
    "cancer cells",
    "mitotic figures",
    "apoptosis",
    "pleomorphism",
    "hyperchromasia",
    "nucleolar enlargement",
    "dysplasia",
    "poor differentiation",
    "angiogenesis",
    "desmoplasia",
    "scarring",
    "necrosis",
    "lymphoid aggregates",
    "hypercellularity",
    "lymphovascular invasion",
    "perineural invasion",
)
"""Lamane et al. 2026, Table 1."""

TEMPLATES = (
    "CLASSNAME.",
    "a photomicrograph showing CLASSNAME.",
    "a photomicrograph of CLASSNAME.",
    "an image of CLASSNAME.",
    "an image showing CLASSNAME.",
    "an example of CLASSNAME.",
    "CLASSNAME is shown.",
    "this is CLASSNAME.",
    "there is CLASSNAME.",
    "a histopathological image showing CLASSNAME.",
    "a histopathological image of CLASSNAME.",
    "a histopathological photograph of CLASSNAME.",
    "a histopathological photograph showing CLASSNAME.",
    "shows CLASSNAME.",
    "presence of CLASSNAME.",
    "CLASSNAME is present.",
    "an H&E stained image of CLASSNAME.",
    "an H&E stained image showing CLASSNAME.",
    "an H&E image showing CLASSNAME.",
    "an H&E image of CLASSNAME.",
    "CLASSNAME, H&E stain.",
    "CLASSNAME, H&E.",
)
"""Lu et al., Nature Medicine 2024."""

ARTEFACTS = ("pen marks", "out-of-focus blur", "tissue folds", "blood")
"""Scored beside every dictionary, since a model can predict from them where they differ between sites or surgeons."""


def for_stain(templates: Iterable[str], stain: str) -> list[str]:
    """With the stain in place of H&E, and the article that goes with it."""
    spelled_out = stain[:2].isupper() or stain[1:2] == "&"
    n = "n" if stain[0].upper() in ("AEFHILMNORSX" if spelled_out else "AEIOU") else ""
    return [re.sub(r"\b(?:([Aa])n? )?H&E", lambda m: f"{m[1]}{n} {stain}" if m[1] else stain, t) for t in templates]


def tidy_terms(terms: Iterable[str]) -> list[str]:
    """Without blanks, stray spaces or repeats."""
    tidy = distinct_lines(terms)
    if len(tidy) > MOST_TERMS:
        raise ConceptError(f"There are {len(tidy):,} terms, and at most {MOST_TERMS} can be used at once.")
    if long := next((term for term in tidy if len(term) > LONGEST_TERM), None):
        raise ConceptError(f"The term '{long[:40]}…' is over {LONGEST_TERM} characters. Give one short term per line.")
    return tidy


def tidy_templates(templates: Iterable[str]) -> list[str]:
    tidy = distinct_lines(templates)
    if not tidy:
        raise ConceptError(f"There is no template. Give at least one, such as '{TEMPLATES[3]}'")
    if len(tidy) > MOST_TEMPLATES or max(map(len, tidy)) > LONGEST_TEMPLATE:
        raise ConceptError(f"Give at most {MOST_TEMPLATES} templates, each of at most {LONGEST_TEMPLATE} characters.")
    if wrong := next((template for template in tidy if PLACEHOLDER not in template), None):
        raise ConceptError(f"The template '{wrong}' lacks {PLACEHOLDER}, which marks where the term goes.")
    return tidy


def read_lines(path: Path) -> list[str]:
    """The terms or templates in a file."""
    return entries(list_bytes(path), path.name)
