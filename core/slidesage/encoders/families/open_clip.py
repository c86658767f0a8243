"""Vision-language models in open_clip's layout."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import open_clip
import torch
import transformers
from open_clip.model import convert_to_custom_text_state_dict
from open_clip.tokenizer import HFTokenizer

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.families.transformers import check_vocabulary
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.encoders.tensors import fill, read_tensors, unallocated, without
from slidesage.encoders.towers import TextNetwork
from slidesage.errors import EncoderError

_TEXT_CONFIG = "text_config.json"
_BERT_BASE = (
    "microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract",
    "microsoft/BiomedNLP-PubMedBERT-base-uncased-abstract",
)
"""BiomedCLIP's text tower under both its names. Knowing its shape spares offline sites a second repository."""


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    model = _load(spec, folder)
    del model.text
    network: ImageNetwork = model.to(device).encode_image
    return network


def text_network(spec: EncoderSpec, folder: Path, device: torch.device) -> TextNetwork:
    model = _load(spec, folder)
    del model.visual
    model.to(device)
    tokenize = _tokenizer(folder, model.text.vocab_size)

    def encode(prompts: list[str]) -> torch.Tensor:
        tokens = tokenize(prompts)
        vectors: torch.Tensor = model.encode_text(tokens[:, : _tokens_that_matter(model.text, tokens)].to(device))
        return vectors

    return encode


def _tokens_that_matter(text: Any, tokens: torch.Tensor) -> int:
    """Padding is most of the arithmetic. It is idle if masked, or if the last real token is read and sees no later."""
    if hasattr(text, "config"):
        if text.config.pad_token_id is not None:
            return int((tokens != text.config.pad_token_id).nonzero()[:, 1].max()) + 1
    elif getattr(text, "attn_mask", None) is not None and text.cls_emb is None and text.pool_type == "argmax":
        return int(tokens.argmax(dim=1).max()) + 1
    return tokens.shape[1]


def _tokenizer(folder: Path, vocabulary: int) -> Any:
    text = _config(folder)["text_cfg"]
    if not text.get("hf_tokenizer_name"):
        return open_clip.get_tokenizer(f"local-dir:{folder}")
    options = text.get("tokenizer_kwargs", {}) | {"trust_remote_code": False}
    tokenize = HFTokenizer(
        str(folder), text.get("context_length", 77), tokenizer_mode=text.get("tokenizer_mode"), **options
    )
    check_vocabulary(tokenize.tokenizer, vocabulary)
    return tokenize


def _load(spec: EncoderSpec, folder: Path) -> Any:
    """Both towers, mapped from the file: the one that the caller drops has been checked, but not read."""
    config = _config(folder)
    config.pop("custom_text", None)
    config["vision_cfg"]["timm_model_pretrained"] = False
    with TemporaryDirectory() as scratch, unallocated():
        if name := config["text_cfg"].get("hf_model_name"):
            _text_config(name, spec, folder).save_pretrained(scratch)
            config["text_cfg"] |= {"hf_model_name": scratch, "hf_model_pretrained": False}
        model = (open_clip.CoCa if "multimodal_cfg" in config else open_clip.CustomTextCLIP)(**config)
    model.logit_scale = model.logit_bias = None
    tensors = convert_to_custom_text_state_dict(read_tensors(folder / spec.files[0]))
    fill(model, without(tensors, "logit_scale", "logit_bias"), torch.device("cpu"))
    return model


def _config(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((folder / "open_clip_config.json").read_bytes())["model_cfg"]
    return config


def _text_config(name: str, spec: EncoderSpec, folder: Path) -> Any:
    """open_clip only names the repository that describes a text tower from transformers."""
    if (folder / _TEXT_CONFIG).is_file():
        return transformers.AutoConfig.for_model(**json.loads((folder / _TEXT_CONFIG).read_bytes()))
    if name in _BERT_BASE:
        return transformers.BertConfig()
    try:
        return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    except OSError as error:
        raise EncoderError(
            f"The text tower of {spec.title} is described at huggingface.co/{name}, which cannot be had here. "
            f"Copy its config.json into {folder} as {_TEXT_CONFIG}."
        ) from error
