"""Vision models in timm's layout."""

from pathlib import Path

import timm
import torch

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.towers import ImageNetwork


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    model = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0)
    network: ImageNetwork = model.eval().to(device, memory_format=torch.channels_last)
    return network
