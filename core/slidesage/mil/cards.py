"""A model's card: all that is known of it without loading it. An exported model is its card and its safetensors."""

import hashlib
import io
import secrets
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from slidesage.concepts.profile import Association
from slidesage.errors import ModelError
from slidesage.features.store import FeatureSpace
from slidesage.outcomes.concordance import Performance
from slidesage.outcomes.mapping import TimeUnit

OURS, FILES = "SlideSage", "Predictions and attention"
CARD_FILE = "model.json"
CHECKPOINT_SUFFIXES = (".pt", ".pth", ".bin", ".safetensors")

Outputs = Literal["hazards", "risk", "survival", "classes"]
"""Logits of the hazard in each time bin; one number that is higher for shorter, or for longer, survival; or classes."""


@dataclass(frozen=True)
class Meaning:
    outputs: Outputs
    classes: tuple[str, ...] = ()
    """In the order of the outputs. One output stands for the second of two classes."""

    def check(self, count: int) -> None:
        """Raise unless a model with this many outputs can mean this."""
        if self.outputs in ("risk", "survival") and count != 1:
            raise ModelError(f"The model has {count} outputs, not one score. Say that they are hazards or classes.")
        wanted = max(2, count) if self.outputs == "classes" else 0
        if len(self.classes) != wanted or len(set(self.classes)) != wanted:
            raise ModelError(f"Give {wanted or 'no'} different class names, in the order of the model's outputs.")


@dataclass(frozen=True)
class FoldRecord:
    bin_edges: list[float]
    epoch: int
    reference_logits: list[float]
    """Of the training patients' mean patch. Contributions are measured from there."""
    held_out_scores: list[float] = field(default_factory=list)
    """Sorted. A new patient's percentile is taken among these."""


@dataclass(frozen=True)
class TrainingSet:
    """Salted hashes, so that a shared model lists nobody. Someone who can guess an id can still confirm it."""

    salt: str
    patients: list[str]
    slides: list[str]

    @classmethod
    def of(cls, patients: Iterable[str], slide_contents: Iterable[str]) -> "TrainingSet":
        salt = secrets.token_hex(16)
        return cls(salt, *(sorted(_hashed(salt, name) for name in names) for names in (patients, slide_contents)))

    def recognise(self, patients: Iterable[tuple[Iterable[str], Iterable[str]]]) -> list[bool]:
        """For each patient's possible ids and the contents of their slides, whether any was trained on."""
        known = set(self.patients), set(self.slides)
        return [
            any(
                _hashed(self.salt, name) in hashes
                for names, hashes in zip(patient, known, strict=True)
                for name in names
            )
            for patient in patients
        ]


@dataclass(frozen=True)
class Development:
    """How the model did where it was trained, to set beside how it does elsewhere."""

    cohort: str
    patients: int
    performance: Performance | None
    explained_class: str | None
    concept_encoder: str | None
    profile: list[Association]


@dataclass(frozen=True)
class ModelCard:
    family: str
    output_count: int
    dimensions: int | None = None
    meaning: Meaning | None = None
    """A checkpoint does not record it, so the user says."""
    space: FeatureSpace | None = None
    folds: list[FoldRecord] = field(default_factory=list)
    time_unit: TimeUnit | None = None
    """Of the bin edges."""
    trained_on: TrainingSet | None = None
    limited_to: str | None = None
    """Which patches it was trained on, where not all."""
    development: Development | None = None
    patients: list[str] = field(default_factory=list)
    """Whose predictions are given, where the model is only files."""
    slides: list[str] = field(default_factory=list)
    """Whose attention is given."""
    sha256: str = ""
    """Of the weights or the predictions, as they were stored on being taken in."""
    format: Literal[1] = 1


_CARD = TypeAdapter(ModelCard)


def fold_file(number: int) -> str:
    return f"fold-{number}.safetensors"


def card_json(card: ModelCard) -> bytes:
    return _CARD.dump_json(card, indent=1)


def read_card(folder: Path) -> ModelCard:
    try:
        return _CARD.validate_json((folder / CARD_FILE).read_bytes())
    except ValidationError as error:
        raise ModelError(f"{CARD_FILE} is damaged, or from a newer SlideSage. Export the model again.") from error


def as_zip(card: ModelCard, folder: Path) -> bytes:
    """`folder` holds the folds' weights."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(CARD_FILE, card_json(card))
        for number in range(len(card.folds)):
            archive.write(folder / fold_file(number), fold_file(number))
    return packed.getvalue()


def _hashed(salt: str, name: str) -> str:
    return hashlib.sha256(f"{salt}{name.casefold()}".encode()).hexdigest()[:24]
