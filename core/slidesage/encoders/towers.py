"""The one interface to every encoder: an image tower and, for some, a text tower."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from slidesage.arrays import Floats, Pixels
from slidesage.encoders.catalogue import EncoderSpec, Preprocessing
from slidesage.errors import EncoderError

ImageNetwork = Callable[[torch.Tensor], torch.Tensor]
"""Normalised pixels [images, 3, side, side] to vectors [images, dimensions]."""

TextNetwork = Callable[[list[str]], torch.Tensor]
"""Prompts to vectors [prompts, dimensions]."""


@dataclass(frozen=True)
class ImageTower:
    network: ImageNetwork
    preprocessing: Preprocessing
    dimensions: int
    device: torch.device

    @property
    def batch_size(self) -> int:
        """A processor is fastest while a batch stays in its cache, and a GPU needs a large one to be busy."""
        return 8 if self.device.type == "cpu" else 64

    @torch.inference_mode()
    def __call__(self, patches: Pixels) -> Floats:
        """Square patches [patches, side, side, 3] to vectors [patches, dimensions]."""
        wanted = self.preprocessing
        images = torch.from_numpy(patches).permute(0, 3, 1, 2)
        if images.shape[-1] != wanted.input_px:
            images = functional.interpolate(images, wanted.input_px, mode=wanted.interpolation, antialias=True)
        mean, std = (torch.tensor(rgb, device=self.device).view(3, 1, 1) for rgb in (wanted.mean, wanted.std))
        return self.network((images.to(self.device) / 255 - mean) / std).float().cpu().numpy()


@dataclass(frozen=True)
class TextTower:
    network: TextNetwork

    @torch.inference_mode()
    def __call__(self, prompts: Sequence[str]) -> Floats:
        """Prompts to vectors [prompts, dimensions]."""
        return np.asarray(self.network(list(prompts)).float().cpu().numpy())


def load_image_tower(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageTower:
    return ImageTower(_load(spec, "image_network", folder, device), spec.preprocessing, spec.dimensions, device)


def load_text_tower(spec: EncoderSpec, folder: Path, device: torch.device) -> TextTower:
    if not spec.reads_text:
        raise EncoderError(f"{spec.title} does not read text. Give example images of each concept instead.")
    return TextTower(_load(spec, "text_network", folder, device))


def _load(spec: EncoderSpec, builder: str, folder: Path, device: torch.device) -> Any:
    family = importlib.import_module(f"slidesage.encoders.families.{spec.family}")
    try:
        return getattr(family, builder)(spec, folder, device)
    except (MemoryError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # Each library has its own errors for a file that is cut short or of another model.
        reason = " ".join(str(error).split())[:200]
        raise EncoderError(
            f"The files in {folder} do not load as {spec.title} ({reason}). Replace them with the right ones."
        ) from error
