"""Equation 1 for several models at once, with its gradient written out: a step is two large products for them all.

Only the products with V and U may be in bfloat16. The weights, the attention and the head are always float32.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from slidesage.mil.layout import LAYERS, Weights, joined

_ROWS_ON_PROCESSOR, _ROWS_ON_GPU = 512, 16384
"""A large bag goes through in blocks, which on a processor stay in its cache."""
_ROWS_OF_A_KERNEL, _WORTH_ONEDNN = 32, 128
_HAS_ONEDNN = torch.backends.mkldnn.is_available()
_MOST_KEPT = 1 << 27
"""Hidden values that are kept for the gradient. The rest are computed again, so that memory has a bound."""


@dataclass(frozen=True)
class Bag:
    patches: Tensor
    """[patches, dimensions]."""
    blocks: tuple[Tensor, ...]
    """The same in runs of rows, in the precision of the large products. Rows of zeros may follow."""

    @classmethod
    def of(cls, patches: Tensor, precision: torch.dtype) -> "Bag":
        *blocks, last = patches.to(precision).split(_ROWS_ON_PROCESSOR if patches.is_cpu else _ROWS_ON_GPU)
        # oneDNN compiles a kernel for each shape, and keeps only so many.
        step = _ROWS_OF_A_KERNEL if blocks else 1 if precision == torch.float32 else 8
        return cls(patches, (*blocks, functional.pad(last, (0, 0, 0, -len(last) % step)) if len(last) % step else last))


class Scratch:
    """Memory that every step uses again. Fresh memory of this size costs more than the arithmetic between products."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self._rooms: dict[object, Tensor] = {}

    def take(self, name: object, shape: tuple[int, int], dtype: torch.dtype = torch.float32) -> Tensor:
        if name not in self._rooms or self._rooms[name].numel() < math.prod(shape):
            self._rooms[name] = torch.empty(shape, dtype=dtype, device=self.device)
        return self._rooms[name].as_strided(shape, (shape[1], 1))


class _Hidden(NamedTuple):
    """Each is [units, patches]."""

    tanh: Tensor
    gate: Tensor | None


class Stack:
    def __init__(self, models: Sequence[Weights], scratch: Scratch, precision: torch.dtype) -> None:
        self.weights = {name: one.to(scratch.device) for name, one in joined(models).items()}
        self.gradients = {name: torch.zeros_like(one) for name, one in self.weights.items()}
        self._own_units = torch.block_diag(*(torch.ones_like(one["w.weight"]) for one in models)).to(scratch.device)
        self._layers = {name: self.weights[name].to(precision) for name in LAYERS if name in self.weights}
        self._scratch = scratch

    def weights_changed(self) -> None:
        for name, layer in self._layers.items():
            layer.copy_(self.weights[name])

    def logits(self, bag: Bag) -> Tensor:
        """[models, outputs]."""
        return self._forward(bag, keep=0)[0]

    def find_gradients(self, bag: Bag, loss_gradient: Callable[[Tensor], Tensor]) -> None:
        """Fill `gradients`, given the gradient of each model's loss as a function of the logits [models, outputs]."""
        w, head, found = self.weights["w.weight"], self.weights["head.weight"], self.gradients
        rows = len(bag.blocks[0])
        logits, pooled, attention, kept = self._forward(bag, _MOST_KEPT // (rows * w.shape[1] * len(self._layers)))

        d_logits = found["head.bias"].copy_(loss_gradient(logits))[:, :, None]
        torch.mul(d_logits, pooled[:, None], out=found["head.weight"])
        d_attention = (d_logits * head).sum(dim=1) @ bag.patches.T
        d_scores = attention * (d_attention - (attention * d_attention).sum(dim=1, keepdim=True))
        d_scores = functional.pad(d_scores, (0, sum(map(len, bag.blocks)) - len(bag.patches)))

        for number, block in enumerate(bag.blocks):
            hidden = kept[number] if number < len(kept) else self._hidden(block, None)
            d_own, first = d_scores[:, number * rows : (number + 1) * rows], number == 0
            found["w.weight"].addmm_(d_own, self._gated(hidden, block).T, beta=0 if first else 1)
            d_hidden = torch.mm(w.T, d_own, out=self._like("d_hidden", block))
            if hidden.gate is not None:
                d_gate = torch.mul(d_hidden, hidden.tanh, out=self._like("gated", block))
                torch.ops.aten.sigmoid_backward.grad_input(d_gate, hidden.gate, grad_input=d_gate)
                self._add_product(found["U.weight"], d_gate, block, first)
                d_hidden *= hidden.gate
            torch.ops.aten.tanh_backward.grad_input(d_hidden, hidden.tanh, grad_input=d_hidden)
            self._add_product(found["V.weight"], d_hidden, block, first)
        found["w.weight"] *= self._own_units

    def _forward(self, bag: Bag, keep: int) -> tuple[Tensor, Tensor, Tensor, list[_Hidden]]:
        """The logits, the pooled vectors, the attention, and the hidden values of the first `keep` blocks."""
        scores, kept = [], []
        for number, block in enumerate(bag.blocks):
            hidden = self._hidden(block, number if number < keep else None)
            scores.append(self.weights["w.weight"] @ self._gated(hidden, block))
            kept.append(hidden)
        attention = torch.cat(scores, dim=1)[:, : len(bag.patches)].softmax(dim=1)
        pooled = attention @ bag.patches
        logits = (self.weights["head.weight"] * pooled[:, None]).sum(dim=2) + self.weights["head.bias"]
        return logits, pooled, attention, kept[:keep]

    def _hidden(self, block: Tensor, place: int | None) -> _Hidden:
        """tanh(V x) and σ(U x). They last until this `place` is used again."""
        tanh = _tanh_(self._through("V.weight", block, place))
        return _Hidden(tanh, self._through("U.weight", block, place).sigmoid_() if "U.weight" in self._layers else None)

    def _gated(self, hidden: _Hidden, block: Tensor) -> Tensor:
        tanh, gate = hidden
        return tanh if gate is None else torch.mul(tanh, gate, out=self._like("gated", block))

    def _through(self, layer: str, block: Tensor, place: int | None) -> Tensor:
        return self._like((layer, place), block).copy_(self._product(self._layers[layer], block.T, len(block)))

    def _add_product(self, total: Tensor, d_layer: Tensor, block: Tensor, first: bool) -> None:
        if block.dtype != d_layer.dtype:
            d_layer = self._like("narrow", block, block.dtype).copy_(d_layer)
        product = self._product(d_layer, block, len(block))
        if first:
            total.copy_(product)
        elif product.dtype == total.dtype or not total.is_cpu:
            total += product
        else:  # Adding across types would widen it into fresh memory.
            total += self._scratch.take("widened", (len(total), block.shape[1])).copy_(product)

    def _product(self, left: Tensor, right: Tensor, patches: int) -> Tensor:
        """It lasts until the next. For a large block in float32, oneDNN is faster than torch's usual MKL."""
        has_kernel = patches >= _WORTH_ONEDNN and patches % _ROWS_OF_A_KERNEL == 0
        if _HAS_ONEDNN and right.is_cpu and right.dtype == torch.float32 and has_kernel:
            return torch.as_tensor(torch.ops.mkldnn._linear_pointwise(left, right.T, None, "none", [], ""))
        return torch.mm(left, right, out=self._scratch.take("product", (len(left), right.shape[1]), right.dtype))

    def _like(self, name: object, block: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        """Room for [units, the block's patches]."""
        return self._scratch.take(name, (self._own_units.shape[1], block.shape[0]), dtype)


def _tanh_(values: Tensor) -> Tensor:
    """On a processor as 2σ(2x) − 1, which torch computes several times as fast."""
    return values.mul_(2).sigmoid_().mul_(2).sub_(1) if values.is_cpu else values.tanh_()
