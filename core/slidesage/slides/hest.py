"""Where the tissue is, according to the segmentation network of HEST."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torchvision.models.segmentation import deeplabv3_resnet50

from slidesage.arrays import Flags, Pixels
from slidesage.encoders.catalogue import HEST_SEGMENTER, IMAGENET
from slidesage.encoders.tensors import fill, loading, read_tensors, unallocated, under, without
from slidesage.progress import Progress, tracked, unwatched
from slidesage.slides.reader import Box, DamagedRegionError, Slide, resized
from slidesage.slides.tissue import MASK_MPP

VERSION = 1
"""Part of the key of everything that is made from this mask. Raise it when masks change."""

_TILE_PX = 512
_TILE_MPP = 1.0
_CELLS = round(_TILE_PX * _TILE_MPP / MASK_MPP)
"""The side of a tile in pixels of the mask."""
_GLASS_DARKEST = 200
_GLASS_RANGE = 6


def hest_mask(slide: Slide, mpp: float, folder: Path, device: torch.device, progress: Progress = unwatched) -> Flags:
    """True on tissue, stretched over the whole slide at about `MASK_MPP`. Holes in the tissue stay holes.

    `mpp` is the slide's, and `folder` is what `weights.fetch` gives for `HEST_SEGMENTER`. Damaged parts count as
    glass, unless they are more than a tenth of the slide.
    """
    network = _load(folder, device)
    columns, rows = (max(1, round(side * mpp / MASK_MPP)) for side in (slide.width_px, slide.height_px))
    step_x, step_y = slide.width_px / columns, slide.height_px / rows
    corners = [(left, top) for top in range(0, rows, _CELLS) for left in range(0, columns, _CELLS)]
    mask, damaged = np.zeros((rows, columns), bool), 0
    for left, top in tracked(corners, progress):
        try:
            tile = slide.read(Box(left * step_x, top * step_y, _CELLS * step_x, _CELLS * step_y), _TILE_PX, _TILE_PX)
        except DamagedRegionError:
            damaged += 1
            if damaged > len(corners) / 10:
                raise
            continue
        piece = mask[top : top + _CELLS, left : left + _CELLS]
        on_slide = np.s_[: piece.shape[0], : piece.shape[1]]
        if not _is_bare_glass(resized(tile, _CELLS, _CELLS)[on_slide]):
            piece[:] = _tissue(network, tile, device)[on_slide]
    return mask


def _is_bare_glass(pixels: Pixels) -> bool:
    """A tile takes a processor seconds, and much of a slide is bright and has nothing on it at all."""
    return bool(pixels.min() >= _GLASS_DARKEST and np.ptp(pixels, axis=(0, 1)).max() <= _GLASS_RANGE)


@torch.inference_mode()
def _tissue(network: nn.Module, tile: Pixels, device: torch.device) -> Flags:
    mean, std = (torch.tensor(rgb, device=device) for rgb in IMAGENET)
    pixels = (torch.tensor(tile, device=device) / 255 - mean) / std
    is_tissue = network(pixels[None].permute(0, 3, 1, 2))["out"].softmax(dim=1)[:, 1] > 0.5
    return np.asarray((functional.avg_pool2d(is_tissue.float(), _TILE_PX // _CELLS)[0] >= 0.5).cpu().numpy())


def _load(folder: Path, device: torch.device) -> nn.Module:
    with loading(HEST_SEGMENTER, folder):
        with unallocated():
            network: nn.Module = deeplabv3_resnet50(weights=None, weights_backbone=None, num_classes=2, aux_loss=False)
        fill(network, without(under("model.", read_tensors(folder / HEST_SEGMENTER.files[0])), "aux"), device)
    return network
