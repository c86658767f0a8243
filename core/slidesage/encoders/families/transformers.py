"""Vision models and CLIP in the layout of Hugging Face's transformers."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.encoders.tensors import check_names
from slidesage.encoders.towers import TextNetwork, pooled, skip_unread_tokens

_TASK_HEADS = ("classifier.", "cls_classifier.", "distillation_classifier.", "decoder.", "visual_projection.")
_DINOV2 = ("dinov2", "dinov2_with_registers")


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    model = _load(spec, folder)
    if spec.reads_text:
        del model.text_model
        skip_unread_tokens(model.to(device))
        return lambda pixels: model.visual_projection(model.vision_model(pixel_values=pixels).pooler_output)
    model.to(device)
    if model.config.model_type in _DINOV2:
        _resample_positions_once(model, spec.preprocessing.input_px)
    if model.config.model_type in ("vit", *_DINOV2) and not spec.joins_patch_mean:
        skip_unread_tokens(model)
    if _has_class_token(model):
        leading = 1 + getattr(model.config, "num_register_tokens", 0)
        return lambda pixels: pooled(model(pixel_values=pixels).last_hidden_state, spec, leading)
    return lambda pixels: _own_pooling(model(pixel_values=pixels))


def text_network(spec: EncoderSpec, folder: Path, device: torch.device) -> TextNetwork:
    model = _load(spec, folder)
    del model.vision_model
    model.to(device)
    text = model.config.text_config
    tokenize = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False, padding_side="right")
    check_vocabulary(tokenize, text.vocab_size)

    def encode(prompts: list[str]) -> torch.Tensor:
        ids = tokenize(prompts, padding=True, truncation=True, max_length=text.max_position_embeddings)["input_ids"]
        # No mask is needed: the last real token is read, and it sees no later one.
        last = model.text_model(input_ids=torch.tensor(ids, device=device)).pooler_output
        vectors: torch.Tensor = model.text_projection(last)
        return vectors

    return encode


def check_vocabulary(tokenizer: Sized, rows: int) -> None:
    """Without its files a tokenizer is built all the same, and knows no word. Models may have some rows to spare."""
    if not rows / 2 < len(tokenizer) <= rows:
        raise ValueError(f"the tokenizer has {len(tokenizer):,} tokens, and the model {rows:,}")


def _load(spec: EncoderSpec, folder: Path) -> Any:
    with _quietly():
        model, report = transformers.AutoModel.from_pretrained(
            folder,
            dtype=torch.float32,
            use_safetensors=spec.files[0].endswith(".safetensors"),
            weights_only=True,
            trust_remote_code=False,
            ignore_mismatched_sizes=True,  # Reported below, in fewer words.
            output_loading_info=True,
        )
    # A classifier is saved without the pooler, which goes unused where there is a class token.
    idle = ("pooler.",) if _has_class_token(model) else ()
    check_names(
        {
            "missing": sorted(name for name in report["missing_keys"] if not name.startswith(idle)),
            "unexpected": sorted(name for name in report["unexpected_keys"] if not name.startswith(_TASK_HEADS)),
            "of another shape": sorted(name for name, *_ in report["mismatched_keys"]),
        }
    )
    if hasattr(model.config, "mask_ratio"):  # A masked autoencoder would hide patches at random.
        model.config.mask_ratio = 0.0
    return model.eval()


@torch.no_grad()
def _resample_positions_once(model: Any, side_px: int) -> None:
    """DINOv2 was trained on larger images, and would resample its table of positions for every batch."""
    tokens = torch.empty(1, 1 + (side_px // model.config.patch_size) ** 2, model.config.hidden_size)
    positions = model.embeddings.interpolate_pos_encoding(tokens, side_px, side_px)
    model.embeddings.interpolate_pos_encoding = lambda *_: positions


def _has_class_token(model: Any) -> bool:
    return hasattr(getattr(model, "embeddings", None), "cls_token")


def _own_pooling(output: Any) -> torch.Tensor:
    vectors: torch.Tensor | None = getattr(output, "pooler_output", None)
    if vectors is not None:
        return vectors.flatten(1)
    last: torch.Tensor = output.last_hidden_state
    return last.mean(dim=(2, 3) if last.ndim == 4 else 1)


@contextmanager
def _quietly() -> Iterator[None]:
    logging = transformers.utils.logging
    logging.disable_progress_bar()
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
