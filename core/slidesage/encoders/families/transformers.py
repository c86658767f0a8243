"""Vision transformers in the layout of Hugging Face's transformers."""

from pathlib import Path

import torch
import transformers

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.towers import ImageNetwork


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    transformers.utils.logging.disable_progress_bar()
    model, loading = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32, output_loading_info=True)
    if loading["missing_keys"]:
        raise ValueError(f"{len(loading['missing_keys'])} tensors are missing")
    model.eval().to(device)
    return lambda pixels: model(pixel_values=pixels).last_hidden_state[:, 0]
