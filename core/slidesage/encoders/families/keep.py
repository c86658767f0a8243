"""KEEP: a vision transformer with a small head, and BERT. Built here, because the hub's code alters timm for good."""

import json
import re
from pathlib import Path

import torch
from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer
from torch import nn
from torch.nn import functional
from transformers import BertConfig, BertModel

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.families.timm import vision_transformer
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.encoders.tensors import check_fit, fill, read_tensors, unallocated, under, without
from slidesage.encoders.towers import TextNetwork, padded, skip_unread_tokens

_MOST_TOKENS = 256
_PAD_ID = 0


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    trunk, head = _parts(("visual", "visual_head"), spec, folder, device)
    skip_unread_tokens(trunk)
    return lambda pixels: functional.normalize(head(trunk(pixels)))


def text_network(spec: EncoderSpec, folder: Path, device: torch.device) -> TextNetwork:
    (bert,) = _parts(("text",), spec, folder, device)
    pieces = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=True)
    pieces.enable_truncation(_MOST_TOKENS)

    def encode(prompts: list[str]) -> torch.Tensor:
        ids, real = padded([pieces.encode(prompt).ids for prompt in prompts], _PAD_ID, device)
        return functional.normalize(bert(input_ids=ids, attention_mask=real).pooler_output)

    return encode


def _parts(names: tuple[str, ...], spec: EncoderSpec, folder: Path, device: torch.device) -> list[nn.Module]:
    text_config = json.loads((folder / "config.json").read_bytes())["text_config"]
    with unallocated():
        trunk, width = vision_transformer(spec), spec.dimensions
        head = nn.Sequential(nn.Linear(trunk.embed_dim, width), nn.GELU(), nn.Linear(width, width))
        parts = nn.ModuleDict({"visual": trunk, "visual_head": head, "text": BertModel(BertConfig(**text_config))})
    # The hub's file calls the layer scales `weight`, and timm calls them `gamma`.
    stored = without(read_tensors(folder / spec.files[0]), "logit_scale")
    tensors = {re.sub(r"(\.ls[12])\.weight$", r"\1.gamma", name): tensor for name, tensor in stored.items()}
    check_fit(parts, tensors)
    for name in names:
        fill(parts[name], under(f"{name}.", tensors), device)
    return [parts[name] for name in names]
