"""The transformer layer of MUSK and of LongNet, which has a further layer norm inside each of its two steps."""

from collections import OrderedDict
from collections.abc import Callable

import torch
from torch import Tensor, nn

Attend = Callable[[Tensor, Tensor, Tensor], Tensor]
"""Queries, keys and values, each [sequences, heads, tokens, width / heads], to one more of that shape."""

_TOKENS_AT_ONCE = 8192


class SubLnLayer(nn.Module):
    """The attributes are named as in the checkpoints."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.self_attn_layer_norm = nn.LayerNorm(width)
        self.self_attn = nn.ModuleDict({f"{name}_proj": nn.Linear(width, width) for name in ("q", "k", "v", "out")})
        self.self_attn["inner_attn_ln"] = nn.LayerNorm(width)
        self.final_layer_norm = nn.LayerNorm(width)
        self.ffn = nn.Sequential(
            OrderedDict(
                fc1=nn.Linear(width, 4 * width),
                gelu=nn.GELU(),
                ffn_layernorm=nn.LayerNorm(4 * width),
                fc2=nn.Linear(4 * width, width),
            )
        )

    def forward(self, tokens: Tensor, attend: Attend) -> Tensor:
        """[sequences, tokens, width] to the same."""
        tokens = tokens + self._attention(self.self_attn_layer_norm(tokens), attend)
        # In runs, because a whole slide's tokens at four times the width would take gigabytes.
        return torch.cat([run + self.ffn(self.final_layer_norm(run)) for run in tokens.split(_TOKENS_AT_ONCE, 1)], 1)

    def _attention(self, tokens: Tensor, attend: Attend) -> Tensor:
        layers = self.self_attn
        by_head = (layers[f"{name}_proj"](tokens).unflatten(2, (self.heads, -1)).transpose(1, 2) for name in "qkv")
        merged = attend(*by_head).transpose(1, 2).flatten(2)
        attended: Tensor = layers["out_proj"](layers["inner_attn_ln"](merged))
        return attended


class SubLnEncoder(nn.Module):
    """Only holds the layers and the last norm: MUSK and LongNet run them differently."""

    def __init__(self, width: int, depth: int, heads: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(SubLnLayer(width, heads) for _ in range(depth))
        self.layer_norm = nn.LayerNorm(width)
