"""Prov-GigaPath's slide encoder: one vector for a slide, from the features of its patches and their places."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from slidesage.arrays import Floats, Integers
from slidesage.encoders.catalogue import GIGAPATH_SLIDE
from slidesage.encoders.sub_ln import SubLnEncoder
from slidesage.encoders.tensors import fill, loading, read_tensors, unallocated, without
from slidesage.errors import EncoderError
from slidesage.progress import Progress, tracked, unwatched

VERSION = 1
"""Raise it when vectors change, as they would with another order of the patches."""

PATCH_DIMENSIONS = 1536
DIMENSIONS = 768
DEPTH = 12
BRANCHES = ((1024, 1), (5792, 2), (32768, 4), (185363, 8), (1048576, 16))
"""The length of a segment, and the dilation within it."""

_HEADS = 16
_SCORES_AT_ONCE = 1 << 22


class LongNet(nn.Module):
    def __init__(self, depth: int, branches: Sequence[tuple[int, int]] = BRANCHES) -> None:
        super().__init__()
        self.branches = branches
        self.cls_token = nn.Parameter(torch.empty(1, 1, DIMENSIONS))
        self.patch_embed = nn.ModuleDict({"proj": nn.Linear(PATCH_DIMENSIONS, DIMENSIONS)})
        self.encoder = SubLnEncoder(DIMENSIONS, depth, _HEADS)
        self.norm = nn.LayerNorm(DIMENSIONS, eps=1e-6)

    def embed(self, features: Floats, corners_px: Integers, side_px: int, progress: Progress = unwatched) -> Floats:
        """The makers' `last_layer_embed` with mean pooling, [768].

        `features` [patches, 1536] are those of the `gigapath` encoder, and `corners_px` [patches, 2] and `side_px` are
        in level-0 pixels. Order matters to the network, so patches are always taken row by row from the top left.
        """
        return np.asarray(self.in_context(features, corners_px, side_px, progress).mean(axis=0))

    @torch.inference_mode()
    def in_context(
        self, features: Floats, corners_px: Integers, side_px: int, progress: Progress = unwatched
    ) -> Floats:
        """[patches, 768], whose mean is the slide's vector. So each of its dimensions has a map on the slide."""
        _check_bag(features, corners_px)
        order = np.lexsort(corners_px.T)
        device = self.cls_token.device
        tokens = self.patch_embed["proj"](torch.from_numpy(features[order]).to(device, torch.float32))
        tokens += _positions(torch.from_numpy(corners_px[order] // side_px).to(device, torch.float32))
        tokens = torch.cat([self.cls_token, tokens[None]], dim=1)
        for layer in tracked(list(self.encoder.layers), progress):
            tokens = layer(tokens, partial(dilated_attention, branches=self.branches))
        # This output skips `encoder.layer_norm`, and the class token, which was never trained.
        patches = tokens[0, 1:] - tokens[0, 1:].mean(dim=1, keepdim=True)
        # The last norm comes after the mean. Given the mean's spread it is linear, and so applies patch by patch.
        spread = (patches.mean(dim=0).square().mean() + self.norm.eps).sqrt()
        return np.asarray((patches / spread * self.norm.weight + self.norm.bias).cpu().numpy()[np.argsort(order)])


def load_slide_encoder(folder: Path, device: torch.device) -> LongNet:
    """`folder` is what `weights.fetch` gives for `GIGAPATH_SLIDE`."""
    with loading(GIGAPATH_SLIDE, folder):
        with unallocated():
            network = LongNet(DEPTH)
        fill(network, without(read_tensors(folder / GIGAPATH_SLIDE.files[0]), "pos_embed"), device)
    return network


def dilated_attention(queries: Tensor, keys: Tensor, values: Tensor, branches: Sequence[tuple[int, int]]) -> Tensor:
    """All [sequences, heads, tokens, width]. Memory grows with the tokens, and not with their square.

    Mixing the branches by the softmax of their log-sum-exps is one softmax over all their keys together, so each
    branch is folded into a running result.
    """
    _, heads, tokens, _ = queries.shape
    mixed, mass = torch.zeros_like(values), torch.full_like(values[..., :1], -math.inf)
    for longest, dilation in branches:
        length, group = min(longest, tokens), heads // dilation
        for start in range(0, tokens, length):
            for offset in range(min(dilation, length, tokens - start)):
                own_heads = slice(offset * group, (offset + 1) * group)
                kept = np.s_[:, own_heads, start + offset : start + length : dilation]
                _fold_in(queries[kept], keys[kept], values[kept], math.ceil(length / dilation), mixed[kept], mass[kept])
    return mixed


def _fold_in(queries: Tensor, keys: Tensor, values: Tensor, slots: int, mixed: Tensor, mass: Tensor) -> None:
    """Attend within one segment, and update `mixed` and its log-sum-exp `mass` in place."""
    _, heads, present, width = keys.shape
    keys, values = keys.transpose(2, 3) * width**-0.5, values.contiguous()
    # The model was trained with its padding unmasked: each empty slot counts as a key of score 0 and value 0.
    padding = keys.new_tensor(slots - present).log()
    step = max(1, _SCORES_AT_ONCE // (heads * present))
    for some, result, before in zip(*(whole.split(step, dim=2) for whole in (queries, mixed, mass)), strict=True):
        scores = some @ keys
        peak = torch.maximum(scores.amax(dim=3, keepdim=True), before).clamp_min(padding)
        weights, earlier = scores.sub_(peak).exp_(), (before - peak).exp()
        total = weights.sum(dim=3, keepdim=True) + earlier + (padding - peak).exp()
        result.copy_((result * earlier + weights @ values) / total)
        before.copy_(peak + total.log())


def _positions(cells: Tensor) -> Tensor:
    """Column and row [patches, 2] to [patches, 768]: the sines and cosines of the row, then those of the column."""
    quarter = DIMENSIONS // 4
    frequencies = 10000 ** -(torch.arange(quarter, dtype=torch.float64) / quarter)
    # In double precision, as the makers' table is, and only for the few distinct rows and columns.
    steps, index = cells.flip(1).unique(return_inverse=True)
    angles = steps.cpu().double()[:, None] * frequencies
    table: Tensor = torch.cat([angles.sin(), angles.cos()], dim=1).to(cells)
    return table[index].flatten(1)


def _check_bag(features: Floats, corners_px: Integers) -> None:
    if features.ndim != 2 or features.shape[1] != PATCH_DIMENSIONS:
        raise EncoderError(
            f"{GIGAPATH_SLIDE.title} takes features that are {PATCH_DIMENSIONS} wide, and these are "
            f"{features.shape[-1]} wide. Embed the slides with 'gigapath'."
        )
    if not len(features) or corners_px.shape != (len(features), 2):
        raise EncoderError(
            f"{GIGAPATH_SLIDE.title} needs at least one patch, and the place of each. "
            "Use feature files that have coordinates."
        )
