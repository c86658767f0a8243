"""MUSK: every layer has weights A for images and B for text, so it is two transformers that share a file."""

import re
from functools import partial
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from torch.nn import functional

from slidesage.encoders.catalogue import EncoderSpec, Vit
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.encoders.sub_ln import SubLnEncoder
from slidesage.encoders.tensors import Tensors, check_fit, fill, on_grid, read_tensors, unallocated, under, without
from slidesage.encoders.towers import TextNetwork, Tokenize, padded

_PIECES = 64000
_VOCABULARY = 64010
_TEXT_POSITIONS = 1024
_FIRST_POSITION = 2
_MOST_TOKENS = 100
_START_ID, _PAD_ID, _END_ID, _UNKNOWN_ID = range(4)

_UNUSED = ("logit_scale", "beit3.vision_embed.mask_token")
_RENAMED = (
    (r"^beit3\.encoder\.(.+)\.([AB])\.", r"\2.encoder.\1."),
    (r"^beit3\.vision_embed\.", "A."),
    (r"^beit3\.text_embed\.", "B.text_embed."),
    (r"^vision_head\.", "A.head."),
    (r"^language_head\.", "B.head."),
)
"""The file's names, sorted under the letter of their tower."""


class _Encoder(SubLnEncoder):
    def __init__(self, vit: Vit, positions: int) -> None:
        super().__init__(vit.width, vit.depth, vit.heads)
        self.embed_positions = nn.Embedding(positions, vit.width)

    def forward(self, tokens: Tensor, visible: Tensor | None = None) -> Tensor:
        """[sequences, tokens, width] to the first token, [sequences, width]."""
        tokens = tokens + self.embed_positions.weight[_FIRST_POSITION : _FIRST_POSITION + tokens.shape[1]]
        for layer in self.layers:
            tokens = layer(tokens, partial(functional.scaled_dot_product_attention, attn_mask=visible))
        first: Tensor = self.layer_norm(tokens[:, 0])
        return first


class _Image(nn.Module):
    def __init__(self, vit: Vit, grid_side: int) -> None:
        super().__init__()
        self.proj = nn.Conv2d(3, vit.width, vit.patch_px, stride=vit.patch_px)
        self.cls_token = nn.Parameter(torch.empty(1, 1, vit.width))
        self.encoder = _Encoder(vit, _FIRST_POSITION + 1 + grid_side**2)
        self.head = nn.Linear(vit.width, vit.width, bias=False)

    def forward(self, pixels: Tensor) -> Tensor:
        """The feature that survival models train on. `text_space` applies `head` to it later."""
        patches = self.proj(pixels).flatten(2).transpose(1, 2)
        features: Tensor = self.encoder(torch.cat([self.cls_token.expand(len(pixels), 1, -1), patches], dim=1))
        return features


class _Text(nn.Module):
    def __init__(self, vit: Vit) -> None:
        super().__init__()
        self.text_embed = nn.Embedding(_VOCABULARY, vit.width)
        self.encoder = _Encoder(vit, _TEXT_POSITIONS)
        self.head = nn.Linear(vit.width, vit.width, bias=False)

    def forward(self, ids: Tensor, real: Tensor) -> Tensor:
        return functional.normalize(self.head(self.encoder(self.text_embed(ids), real[:, None, None])))


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    return _tower("A", spec, folder, device)


def text_network(spec: EncoderSpec, folder: Path, device: torch.device) -> TextNetwork:
    tokenize, text = tokenizer(spec, folder), _tower("B", spec, folder, device)
    return lambda prompts: text(*padded([tokenize(prompt) for prompt in prompts], _PAD_ID, device))


def tokenizer(spec: EncoderSpec, folder: Path) -> Tokenize:
    """XLM-RoBERTa's ids. Its class in transformers 5 would read this file as five tokens, and raise no error."""
    pieces = SentencePieceProcessor(model_proto=(folder / spec.files[1]).read_bytes())
    if pieces.get_piece_size() != _PIECES:
        raise ValueError(f"{spec.files[1]} has {pieces.get_piece_size():,} tokens instead of {_PIECES:,}")

    def tokenize(prompt: str) -> list[int]:
        ids = [_UNKNOWN_ID if piece == pieces.unk_id() else piece + 1 for piece in pieces.encode(prompt)]
        return [_START_ID, *ids[: _MOST_TOKENS - 2], _END_ID]

    return tokenize


def _tower(letter: str, spec: EncoderSpec, folder: Path, device: torch.device) -> nn.Module:
    assert spec.vit is not None
    grid_side = spec.preprocessing.input_px // spec.vit.patch_px
    with unallocated():
        towers = nn.ModuleDict({"A": _Image(spec.vit, grid_side), "B": _Text(spec.vit)})
    tensors = _read(folder / spec.files[0], grid_side)
    check_fit(towers, tensors)
    fill(towers[letter], under(f"{letter}.", tensors), device)
    return towers[letter]


def _read(path: Path, grid_side: int) -> Tensors:
    tensors, positions = without(read_tensors(path), *_UNUSED), "A.encoder.embed_positions.weight"
    for pattern, replacement in _RENAMED:
        tensors = {re.sub(pattern, replacement, name): tensor for name, tensor in tensors.items()}
    if positions in tensors:
        tensors[positions] = on_grid(tensors[positions], grid_side, _FIRST_POSITION + 1, "bicubic")
    return tensors
