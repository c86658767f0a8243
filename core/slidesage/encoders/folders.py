"""Encoders that the user brings as a folder, described from the folder's own configuration."""

import json
from pathlib import Path
from typing import Any

from slidesage.encoders.catalogue import CATALOGUE, OPENAI, EncoderSpec, Preprocessing
from slidesage.errors import EncoderError
from slidesage.slides.patches import PatchSize
from slidesage.wording import listed

_OPEN_CLIP_CONFIG = "open_clip_config.json"
_OPEN_CLIP_WEIGHTS = ("open_clip_model.safetensors", "open_clip_pytorch_model.bin")


def find_encoder(name: str) -> EncoderSpec:
    """A catalogue name, or the path of a folder."""
    if name in CATALOGUE:
        return CATALOGUE[name]
    folder = Path(name).expanduser().absolute()
    if not folder.is_dir():
        raise EncoderError(f"There is no encoder '{name}'. Choose one of {listed(CATALOGUE, 30)}, or a folder.")
    weights = next((file for file in _OPEN_CLIP_WEIGHTS if (folder / file).is_file()), None)
    if weights is None or not (folder / _OPEN_CLIP_CONFIG).is_file():
        raise EncoderError(
            f"The folder '{folder.name}' is not an open_clip model. "
            f"It needs {_OPEN_CLIP_CONFIG}, and {' or '.join(_OPEN_CLIP_WEIGHTS)}."
        )
    try:
        return _open_clip_spec(folder, weights, json.loads((folder / _OPEN_CLIP_CONFIG).read_bytes()))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise EncoderError(
            f"{_OPEN_CLIP_CONFIG} in '{folder.name}' is not valid ({error!r}). Copy it again."
        ) from error


def _open_clip_spec(folder: Path, weights: str, config: dict[str, Any]) -> EncoderSpec:
    vision, pixels = config["model_cfg"]["vision_cfg"], config.get("preprocess_cfg", {})
    size = vision.get("image_size", 224)
    input_px = size if isinstance(size, int) else size[0]
    mean, std = tuple(pixels.get("mean", OPENAI[0])), tuple(pixels.get("std", OPENAI[1]))
    return EncoderSpec(
        name=str(folder),
        title=folder.name,
        family="open_clip",
        folder=folder,
        files=(weights, _OPEN_CLIP_CONFIG),
        preprocessing=Preprocessing(input_px, mean, std, pixels.get("interpolation", "bicubic")),
        patch=PatchSize(max(input_px, 256), 0.5),
        dimensions=config["model_cfg"]["embed_dim"],
        gflop_per_patch=_transformer_gflop(vision, input_px),
        reads_text=True,
    )


def _transformer_gflop(vision: dict[str, Any], input_px: int) -> float:
    """For a first estimate of time. A tower that is not described as a ViT counts as ViT-B/16."""
    layers = vision.get("layers", 12)
    tokens = (input_px // (vision.get("patch_size") or 16)) ** 2 + 1
    return float(24 * (layers if isinstance(layers, int) else 12) * tokens * vision.get("width", 768) ** 2 / 1e9)
