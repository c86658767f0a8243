"""CONCH: a vision transformer with an attention pooler, and a causal text transformer with a class token at its end."""

from collections import OrderedDict
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.families.timm import vision_transformer
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.encoders.tensors import Tensors, check_fit, fill, on_grid, read_tensors, unallocated, under, without
from slidesage.encoders.towers import TextNetwork, Tokenize, padded

_VOCABULARY = 32007
_MOST_TOKENS = 127
_PAD_ID = 0
_POOLER_HEADS = 8
_UNUSED = ("logit_scale", "text_decoder.", "visual.attn_pool_caption.", "visual.ln_caption.")


class _Pooler(nn.Module):
    def __init__(self, width: int, dimensions: int) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.empty(1, dimensions))
        self.ln_q, self.ln_k = nn.LayerNorm(dimensions), nn.LayerNorm(width)
        self.attn = nn.MultiheadAttention(dimensions, _POOLER_HEADS, kdim=width, vdim=width, batch_first=True)

    def forward(self, tokens: Tensor) -> Tensor:
        query, tokens = self.ln_q(self.query).expand(len(tokens), 1, -1), self.ln_k(tokens)
        attended: Tensor = self.attn(query, tokens, tokens, need_weights=False)[0]
        return attended[:, 0]


class _Image(nn.Module):
    def __init__(self, spec: EncoderSpec) -> None:
        super().__init__()
        self.trunk = vision_transformer(spec)
        self.attn_pool_contrast = _Pooler(self.trunk.embed_dim, spec.dimensions)
        self.ln_contrast = nn.LayerNorm(spec.dimensions)
        self.proj_contrast = nn.Parameter(torch.empty(spec.dimensions, spec.dimensions))

    def forward(self, pixels: Tensor) -> Tensor:
        """The feature that survival models train on. `text_space` applies `proj_contrast` to it later."""
        features: Tensor = self.ln_contrast(self.attn_pool_contrast(self.trunk.forward_features(pixels)))
        return features


class _TextLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.ln_1, self.ln_2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attn = nn.MultiheadAttention(width, heads, batch_first=True)
        self.mlp = nn.Sequential(
            OrderedDict(c_fc=nn.Linear(width, 4 * width), gelu=nn.GELU(), c_proj=nn.Linear(4 * width, width))
        )

    def forward(self, tokens: Tensor, hidden: Tensor) -> Tensor:
        """`hidden` [prompts, tokens, tokens] is true where a query may not see a key."""
        normed, mask = self.ln_1(tokens), hidden.repeat_interleave(self.attn.num_heads, dim=0)
        tokens = tokens + self.attn(normed, normed, normed, attn_mask=mask, need_weights=False)[0]
        result: Tensor = tokens + self.mlp(self.ln_2(tokens))
        return result


class _Text(nn.Module):
    def __init__(self, width: int, depth: int, heads: int, dimensions: int) -> None:
        super().__init__()
        self.token_embedding = nn.Embedding(_VOCABULARY, width)
        self.positional_embedding = nn.Parameter(torch.empty(_MOST_TOKENS + 1, width))
        self.cls_emb = nn.Parameter(torch.empty(width))
        self.transformer = nn.ModuleDict({"resblocks": nn.ModuleList(_TextLayer(width, heads) for _ in range(depth))})
        self.ln_final = nn.LayerNorm(width)
        self.text_projection = nn.Parameter(torch.empty(width, dimensions))

    def forward(self, ids: Tensor) -> Tensor:
        """The class token sits at position 127, and was trained with its padding mask shifted by one place.

        So it sees a prompt and the first pad after it, and itself only after a full prompt. Nothing sees the later
        pads, which is why they can be left out.
        """
        ids = functional.pad(ids, (0, 1), value=_PAD_ID)[:, :_MOST_TOKENS]
        positions = torch.tensor([*range(ids.shape[1]), _MOST_TOKENS], device=ids.device)
        tokens = torch.cat([self.token_embedding(ids), self.cls_emb.expand(len(ids), 1, -1)], dim=1)
        tokens = tokens + self.positional_embedding[positions]
        hidden = (positions > positions[:, None]).repeat(len(ids), 1, 1)
        hidden[:, -1, 1:] = ids == _PAD_ID
        for layer in self.transformer["resblocks"].children():
            tokens = layer(tokens, hidden)
        return functional.normalize(self.ln_final(tokens[:, -1]) @ self.text_projection)


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    return _tower("visual", spec, folder, device)


def text_network(spec: EncoderSpec, folder: Path, device: torch.device) -> TextNetwork:
    tokenize, text = tokenizer(spec, folder), _tower("text", spec, folder, device)
    return lambda prompts: text(padded([tokenize(prompt) for prompt in prompts], _PAD_ID, device)[0])


def tokenizer(spec: EncoderSpec, folder: Path) -> Tokenize:
    pieces = Tokenizer.from_file(str(folder / spec.files[1]))
    if pieces.get_vocab_size() != _VOCABULARY:
        raise ValueError(f"{spec.files[1]} has {pieces.get_vocab_size():,} tokens instead of {_VOCABULARY:,}")
    pieces.enable_truncation(_MOST_TOKENS)
    return lambda prompt: pieces.encode(prompt).ids


def _tower(name: str, spec: EncoderSpec, folder: Path, device: torch.device) -> nn.Module:
    """The whole file is checked, so that a fault in the text tower shows before hours of embedding."""
    vit = spec.vit
    assert vit is not None
    with unallocated():
        towers = nn.ModuleDict(
            {"visual": _Image(spec), "text": _Text(vit.width, vit.depth, vit.heads, spec.dimensions)}
        )
    tensors = _read(folder / spec.files[0], spec.preprocessing.input_px // vit.patch_px)
    check_fit(towers, tensors)
    fill(towers[name], under(f"{name}.", tensors), device)
    return towers[name]


def _read(path: Path, grid_side: int) -> Tensors:
    tensors, positions = without(read_tensors(path), *_UNUSED), "visual.trunk.pos_embed"
    if positions in tensors:
        tensors[positions] = on_grid(tensors[positions][0], grid_side, 1, "bilinear")[None]
    return tensors
