"""The one interface to every encoder: an image tower and, for some, a text tower."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from slidesage.arrays import Floats, Pixels
from slidesage.devices import QuickProducts
from slidesage.encoders.catalogue import EncoderSpec, Preprocessing
from slidesage.encoders.tensors import loading
from slidesage.errors import EncoderError

ImageNetwork = Callable[[torch.Tensor], torch.Tensor]
"""Normalised pixels [images, 3, side, side] to vectors [images, dimensions]."""

TextNetwork = Callable[[list[str]], torch.Tensor]
"""Prompts to vectors [prompts, dimensions]."""

Tokenize = Callable[[str], list[int]]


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
        side = wanted.resize_px or wanted.input_px
        if images.shape[-1] != side:
            images = functional.interpolate(images, side, mode=wanted.interpolation, antialias=True)
        margin = (side - wanted.input_px) // 2
        images = images[..., margin : margin + wanted.input_px, margin : margin + wanted.input_px]
        mean, std = (torch.tensor(rgb, device=self.device).view(3, 1, 1) for rgb in (wanted.mean, wanted.std))
        with QuickProducts():
            vectors = self.network((images.to(self.device) / 255 - mean) / std)
        if vectors.shape[1:] != (self.dimensions,):
            raise EncoderError(
                f"The encoder gives vectors of shape {tuple(vectors.shape[1:])} where {self.dimensions} numbers are "
                "expected, so its files are another model's. Replace them with the right ones."
            )
        return vectors.float().cpu().numpy()


@dataclass(frozen=True)
class TextTower:
    network: TextNetwork

    @torch.inference_mode()
    def __call__(self, prompts: Sequence[str]) -> Floats:
        """Prompts to vectors [prompts, dimensions]."""
        with QuickProducts():
            return np.asarray(self.network(list(prompts)).float().cpu().numpy())


def load_image_tower(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageTower:
    return ImageTower(_load(spec, "image_network", folder, device), spec.preprocessing, spec.dimensions, device)


def load_text_tower(spec: EncoderSpec, folder: Path, device: torch.device) -> TextTower:
    if not spec.reads_text:
        raise EncoderError(f"{spec.title} does not read text. Give example images of each concept instead.")
    return TextTower(_load(spec, "text_network", folder, device))


def family_of(spec: EncoderSpec) -> ModuleType:
    return importlib.import_module(f"slidesage.encoders.families.{spec.family}")


def pooled(tokens: torch.Tensor, spec: EncoderSpec, leading: int) -> torch.Tensor:
    """[images, tokens, width] to [images, dimensions]. `leading` counts the class token and the registers."""
    if spec.joins_patch_mean:
        return torch.cat([tokens[:, 0], tokens[:, leading:].mean(dim=1)], dim=1)
    return tokens[:, 0]


def padded(sequences: list[list[int]], pad_id: int, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """Token ids [prompts, tokens], no longer than the longest prompt, and which of them are real."""
    longest = max(map(len, sequences))
    ids = torch.tensor([one + [pad_id] * (longest - len(one)) for one in sequences], device=device)
    lengths = torch.tensor([len(one) for one in sequences], device=device)
    return ids, torch.arange(longest, device=device) < lengths[:, None]


def _load(spec: EncoderSpec, builder: str, folder: Path, device: torch.device) -> Any:
    build = getattr(family_of(spec), builder)
    with loading(spec, folder):
        return build(spec, folder, device)
