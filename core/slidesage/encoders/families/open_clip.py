"""Vision-language models in open_clip's layout."""

from pathlib import Path
from typing import Any

import open_clip
import torch

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.towers import ImageNetwork, TextNetwork


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    model = _load(folder)
    del model.text
    network: ImageNetwork = model.to(device).encode_image
    return network


def text_network(spec: EncoderSpec, folder: Path, device: torch.device) -> TextNetwork:
    model = _load(folder)
    del model.visual
    model.to(device)
    tokenize = open_clip.get_tokenizer(f"local-dir:{folder}")
    # Padding is most of the arithmetic, and cannot matter where no token sees later ones and the last real one is read.
    causal = getattr(model.text, "attn_mask", None) is not None and model.text.cls_emb is None
    padding_is_idle = causal and model.text.pool_type == "argmax"

    def encode(prompts: list[str]) -> torch.Tensor:
        tokens = tokenize(prompts)
        if padding_is_idle:
            tokens = tokens[:, : int(tokens.argmax(dim=1).max()) + 1]
        vectors: torch.Tensor = model.encode_text(tokens.to(device))
        return vectors

    return encode


def _load(folder: Path) -> Any:
    return open_clip.create_model(f"local-dir:{folder}", force_custom_text=True, require_pretrained=True).eval()
