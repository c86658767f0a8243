"""Embedding as other tools do it: a DataLoader that asks OpenSlide for each patch, and the makers' own model."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openslide
import torch
import transformers
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

from slidesage.arrays import Floats
from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.slides.patches import PatchGrid


class Patches(Dataset[torch.Tensor]):
    def __init__(
        self, path: Path, grid: PatchGrid, side_px: int, transform: Callable[[Image.Image], torch.Tensor]
    ) -> None:
        self.path, self.grid, self.side_px, self.transform = path, grid, side_px, transform
        self.slide: openslide.OpenSlide | None = None

    def __len__(self) -> int:
        return len(self.grid)

    def __getitem__(self, index: int) -> torch.Tensor:
        self.slide = self.slide or openslide.OpenSlide(self.path)
        (x, y), side = self.grid.corners_px[index].tolist(), self.grid.side_px
        region = self.slide.read_region((x, y), 0, (side, side)).convert("RGB")
        return self.transform(region.resize((self.side_px, self.side_px), Image.Resampling.BOX))


def supply(path: Path, grid: PatchGrid, side_px: int) -> None:
    for _ in DataLoader(Patches(path, grid, side_px, transforms.PILToTensor()), 32, num_workers=os.cpu_count() or 1):
        pass


def class_token_of(folder: Path, device: torch.device) -> ImageNetwork:
    transformers.utils.logging.set_verbosity_error()
    model = transformers.AutoModel.from_pretrained(folder).eval().to(device)
    return lambda pixels: model(pixel_values=pixels).last_hidden_state[:, 0]


@torch.inference_mode()
def embed(path: Path, grid: PatchGrid, spec: EncoderSpec, network: ImageNetwork, device: torch.device) -> Floats:
    """In float32 on a processor, and with autocast on a GPU."""
    wanted, on_gpu = spec.preprocessing, device.type == "cuda"
    resize = transforms.Resize(wanted.resize_px or wanted.input_px, transforms.InterpolationMode(wanted.interpolation))
    crop, normalise = transforms.CenterCrop(wanted.input_px), transforms.Normalize(wanted.mean, wanted.std)
    patches = Patches(
        path, grid, spec.patch.side_px, transforms.Compose([resize, crop, transforms.ToTensor(), normalise])
    )
    workers = min(16, os.cpu_count() or 1) if on_gpu else 0
    vectors = []
    for batch in DataLoader(patches, 128 if on_gpu else 16, num_workers=workers, pin_memory=on_gpu):
        with torch.autocast(device.type, enabled=on_gpu):
            vectors.append(network(batch.to(device, non_blocking=True)).float().cpu().numpy().copy())
    return np.concatenate(vectors)
