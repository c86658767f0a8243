"""The one interface to every encoder: an image tower and, for some, a text tower."""

import importlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import nn

from slidesage.arrays import Floats
from slidesage.devices import QuickProducts
from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.image_tower import ImageTower
from slidesage.encoders.tensors import loading
from slidesage.errors import EncoderError

TextNetwork = Callable[[list[str]], torch.Tensor]
"""Prompts to vectors [prompts, dimensions]."""

Tokenize = Callable[[str], list[int]]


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


def skip_unread_tokens(model: nn.Module) -> None:
    """For a transformer of which only the first token is read: the last feed-forward layers need see no other."""
    if last := [module for name, module in model.named_modules() if re.search(r"\.\d+\.mlp$", name)][-1:]:
        last[0].register_forward_pre_hook(lambda _, given: (given[0][:, :1],))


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
