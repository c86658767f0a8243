"""What is known of a segmenter without loading it. The card is JSON in the header of its one safetensors file."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from safetensors import SafetensorError, safe_open

from slidesage.encoders.catalogue import CATALOGUE
from slidesage.errors import SegmenterError

VERSION = 1
"""Part of the key of what is trained and predicted. Raise it when either changes."""
BACKBONE = CATALOGUE["resnet18"]
"""For `encoders.weights.fetch`."""
CARD_KEY = "slidesage.segmenter"


class _Checked(BaseModel):
    """A card may come from anyone, so its numbers are bounded."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Settings(_Checked):
    mpp: float = Field(2.0, ge=0.25, le=8)
    """At 2 µm/px a tubule is about 25 pixels across. Choose a finer scale for smaller structures."""
    patch_px: int = Field(192, ge=64, le=1024, multiple_of=32)
    batch: int = Field(8, ge=2, le=64)
    steps: int = Field(1500, ge=1, le=1_000_000)
    learning_rate: float = Field(3e-3, gt=0, le=0.1)
    seed: int = Field(0, ge=0)


QUICK = Settings(patch_px=128, batch=6, steps=200)


class Score(_Checked):
    """Of one class, in the complete regions of all held-out slides together."""

    dice: float | None
    """None where the class is neither outlined nor found."""
    outlined: int
    found: int


class Card(_Checked):
    version: Literal[1] = 1
    classes: tuple[Annotated[str, Field(pattern=r"^\w+$", max_length=400)], ...] = Field(min_length=1, max_length=64)
    settings: Settings
    smallest_um2: tuple[float, ...]
    """For each class. Anything smaller is taken for a speck."""
    trained_on: tuple[str, ...]
    held_out: tuple[str, ...]
    scores: dict[str, Score] = {}
    """Empty where no slide could be held out."""
    notes: tuple[str, ...] = ()


def read_card(path: Path) -> Card:
    try:
        with safe_open(path, "numpy") as file:
            card = Card.model_validate_json((file.metadata() or {}).get(CARD_KEY, ""))
    except (OSError, SafetensorError, ValidationError) as error:
        raise not_a_segmenter() from error
    if len(card.smallest_um2) != len(card.classes):
        raise not_a_segmenter()
    return card


def not_a_segmenter() -> SegmenterError:
    return SegmenterError(
        "The file is damaged, or is not a segmenter that this version of SlideSage saved. Export it again."
    )
