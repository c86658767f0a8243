"""What an encoder is, worked out from its own configuration files and without loading it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from slidesage.encoders.catalogue import IMAGENET, OPENAI, EncoderSpec, Preprocessing, Rgb
from slidesage.errors import EncoderError
from slidesage.slides.patches import PatchSize

Json = dict[str, Any]

_OPEN_CLIP_CONFIG = "open_clip_config.json"
_CONFIG = "config.json"
_PREPROCESSOR = "preprocessor_config.json"
CONFIGS = (_OPEN_CLIP_CONFIG, _CONFIG, _PREPROCESSOR)

_OPEN_CLIP_WEIGHTS = ("open_clip_model.safetensors", "open_clip_pytorch_model.bin")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_VOCABULARIES = ("tokenizer.json", "vocab.json", "vocab.txt", "spiece.model", "sentencepiece.bpe.model")
_TOKENIZER_SETTINGS = ("merges.txt", "tokenizer_config.json", "special_tokens_map.json")
_PILLOW_BILINEAR = 2
_RESNET50_GFLOP = 8.2


@dataclass(frozen=True)
class Source:
    """A folder or a repository, as far as describing it goes."""

    name: str
    title: str
    configs: dict[str, Json]
    """Those of `CONFIGS` that it has."""
    has: Callable[[str], bool]

    def first_of(self, files: Collection[str], what: str) -> str:
        if found := next((file for file in files if self.has(file)), None):
            return found
        raise EncoderError(f"'{self.title}' has no {what}. It needs {' or '.join(files)}.")

    def tokenizer_files(self) -> tuple[str, ...]:
        self.first_of(_VOCABULARIES, "tokenizer")
        return tuple(filter(self.has, _VOCABULARIES + _TOKENIZER_SETTINGS))


def describe(source: Source) -> EncoderSpec:
    file = _OPEN_CLIP_CONFIG if _OPEN_CLIP_CONFIG in source.configs else _CONFIG
    if file not in source.configs:
        raise EncoderError(
            f"'{source.title}' is not an open_clip model, nor one of timm or transformers. "
            f"It needs {_OPEN_CLIP_CONFIG} or {_CONFIG} beside its weights."
        )
    config = source.configs[file]
    try:
        if file == _OPEN_CLIP_CONFIG:
            return _open_clip(source, config)
        return _timm(source, config) if "architecture" in config else _transformers(source, config)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise EncoderError(f"{file} in '{source.title}' is not valid ({error!r}). Copy it again.") from error


def _open_clip(source: Source, config: Json) -> EncoderSpec:
    model, pixels = config["model_cfg"], config.get("preprocess_cfg", {})
    vision = model["vision_cfg"]
    files = source.first_of(_OPEN_CLIP_WEIGHTS, "weights"), _OPEN_CLIP_CONFIG
    tokenizer = source.tokenizer_files() if model["text_cfg"].get("hf_tokenizer_name") else ()
    side = _side(vision.get("image_size", 224))
    wanted = _preprocessing(side, pixels.get("mean"), pixels.get("std"), pixels.get("interpolation"), OPENAI)
    gflop = _vit_gflop(side, vision.get("patch_size"), vision.get("width"), vision.get("layers"))
    return _spec(source, "open_clip", files + tokenizer, wanted, model["embed_dim"], gflop, reads_text=True)


def _timm(source: Source, config: Json) -> EncoderSpec:
    pixels, arguments = config.get("pretrained_cfg", config), config.get("model_args", {})
    side = _side(arguments.get("img_size") or pixels.get("input_size", 224))
    wanted = _preprocessing(side, pixels.get("mean"), pixels.get("std"), pixels.get("interpolation"), IMAGENET)
    width = config.get("num_features") or arguments.get("embed_dim") or config["num_features"]
    if "patch" in config["architecture"]:
        gflop = _vit_gflop(side, arguments.get("patch_size"), width, arguments.get("depth", 24 if width > 768 else 12))
    else:
        gflop = _RESNET50_GFLOP * (side / 224) ** 2
    return _spec(source, "timm", (source.first_of(_WEIGHTS, "weights"), _CONFIG), wanted, width, gflop)


def _transformers(source: Source, config: Json) -> EncoderSpec:
    is_clip = config["model_type"] == "clip"
    _check_supported(source, config, is_clip)
    vision, pixels = config.get("vision_config", {}) if is_clip else config, source.configs.get(_PREPROCESSOR, {})
    cropped = pixels.get("crop_size") if pixels.get("do_center_crop", True) else None
    side = _side(cropped or pixels.get("size") or vision.get("image_size", 224))
    mean, std = pixels.get("image_mean"), pixels.get("image_std")
    if not pixels.get("do_normalize", True):
        mean, std = (0, 0, 0), (1, 1, 1)
    interpolation = "bilinear" if pixels.get("resample") == _PILLOW_BILINEAR else "bicubic"
    wanted = _preprocessing(side, mean, std, interpolation, OPENAI if is_clip else IMAGENET)
    files = source.first_of(_WEIGHTS, "weights"), _CONFIG, *(source.tokenizer_files() if is_clip else ())
    if "hidden_sizes" in config:
        return _spec(source, "transformers", files, wanted, config["hidden_sizes"][-1], _RESNET50_GFLOP)
    gflop = _vit_gflop(side, vision.get("patch_size"), vision.get("hidden_size"), vision.get("num_hidden_layers"))
    width = config.get("projection_dim", 512) if is_clip else config["hidden_size"]
    return _spec(source, "transformers", files, wanted, width, gflop, reads_text=is_clip)


def _check_supported(source: Source, config: Json, is_clip: bool) -> None:
    if "AutoModel" in config.get("auto_map", {}):
        raise EncoderError(
            f"'{source.title}' needs code of its own, which SlideSage never runs. Choose another encoder."
        )
    if not is_clip and ("text_config" in config or not {"image_size", "num_channels", "patch_size"} & set(config)):
        raise EncoderError(
            f"'{source.title}' is a model of the type '{config['model_type']}', which is neither a vision model nor "
            "CLIP. Choose another encoder, or this one in open_clip's layout."
        )


def _spec(
    source: Source,
    family: str,
    files: tuple[str, ...],
    preprocessing: Preprocessing,
    dimensions: int,
    gflop: float,
    reads_text: bool = False,
) -> EncoderSpec:
    return EncoderSpec(
        name=source.name,
        title=source.title,
        family=family,
        files=files,
        gated=None,
        preprocessing=preprocessing,
        patch=PatchSize(max(preprocessing.input_px, 256), 0.5),
        dimensions=int(dimensions),
        gflop_per_patch=gflop,
        reads_text=reads_text,
    )


def _preprocessing(side: int, mean: Any, std: Any, interpolation: str | None, usual: tuple[Rgb, Rgb]) -> Preprocessing:
    """A crop that the configuration asks for is left out: it trims a photograph's margin, and a patch has none."""
    mode: Any = "bilinear" if interpolation == "bilinear" else "bicubic"
    return Preprocessing(side, _rgb(mean or usual[0]), _rgb(std or usual[1]), mode)


def _rgb(values: Any) -> Rgb:
    red, green, blue = map(float, values)
    return red, green, blue


def _side(size: Any) -> int:
    """From a number, a list that ends in the width, or transformers' named sizes."""
    if isinstance(size, dict):
        return int(size.get("shortest_edge") or size["height"])
    return int(size[-1] if isinstance(size, list) else size)


def _vit_gflop(side: int, patch_px: Any, width: int | None, depth: Any) -> float:
    """For a first estimate of time. Whatever is not described as in a plain ViT counts as in ViT-B/16."""
    tokens = (side // (patch_px if isinstance(patch_px, int) and patch_px > 7 else 16)) ** 2 + 1
    return 24 * (depth if isinstance(depth, int) else 12) * tokens * (width or 768) ** 2 / 1e9
