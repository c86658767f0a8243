"""Linear layers in 8-bit integers, for processors that have no bfloat16.

A few channels and a few tokens of a transformer are far larger than the rest, and one scale for all would round the
rest away. So each channel is centred and levelled, with the difference moved into the weights (as in SmoothQuant),
neighbouring channels are mixed by a rotation (as in QuaRot), and each token has a scale of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from slidesage.arrays import Pixels
from slidesage.devices import QuickProducts, has_onednn
from slidesage.encoders.arithmetic import Arithmetic, Layer, is_layer

_PICTURES = 8
_FEWEST_TOKENS = 16
"""Of a picture. A layer that sees fewer, such as a head, costs nothing and stays exact."""
_MIXED = 32
_LEVELLED = 0.6
"""At 1 the channels are all of one size, and the weights bear the whole difference."""
_STAINS = np.array([[0.65, 0.70, 0.29], [0.15, 0.90, 0.35]])


def quantised(run: Callable[[Pixels, Arithmetic], object]) -> Arithmetic:
    """`run` puts patches through the network. They are always the same, so the result depends on the weights alone."""
    inputs: list[_Input] = []
    run(_like_tissue(), partial(_Calibrating, inputs))
    with torch.inference_mode():
        return partial(_Quantised, {weight: layer for one in inputs for weight, layer in _layers(one)})


@dataclass(frozen=True)
class _Input:
    """The channels of a tensor, and the weights and biases that read it. Queries, keys and values may share one."""

    mean: Tensor
    spread: Tensor
    readers: list[tuple[Tensor, Tensor | None]]


@dataclass(frozen=True)
class _Layer:
    encode: Callable[[Tensor], tuple[Tensor, Tensor]]
    """Tokens to bytes [tokens, channels] around 128, and each token's step."""
    multiply: Layer
    at_mean: Tensor


class _Calibrating(QuickProducts):
    def __init__(self, inputs: list[_Input]) -> None:
        super().__init__()
        self._inputs = inputs
        self._last: Tensor | None = None

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if is_layer(func, args) and args[1].shape[1] % _MIXED == 0:
            tokens, weight, bias = args[0], args[1], args[2] if len(args) > 2 else (kwargs or {}).get("bias")
            if len(rows := tokens.reshape(-1, weight.shape[1])) >= _PICTURES * _FEWEST_TOKENS:
                if tokens is not self._last:
                    self._inputs.append(_Input(rows.mean(dim=0), rows.std(dim=0), []))
                self._inputs[-1].readers.append((weight, bias))
                self._last = tokens
        return super().__torch_function__(func, types, args, kwargs)


class _Quantised(QuickProducts):
    def __init__(self, layers: dict[Tensor, _Layer]) -> None:
        super().__init__()
        self._layers = layers
        self._last: tuple[Tensor, object, tuple[Tensor, Tensor]] | None = None

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if not (is_layer(func, args) and (layer := self._layers.get(args[1]))):
            return super().__torch_function__(func, types, args, kwargs)
        tokens = args[0]
        if not (self._last and self._last[0] is tokens and self._last[1] is layer.encode):
            self._last = tokens, layer.encode, layer.encode(tokens)
        rows, step = self._last[2]
        products = layer.multiply(rows)
        return torch.addcmul(layer.at_mean, products, step, out=products).view(*tokens.shape[:-1], -1)


def _layers(seen: _Input) -> Iterator[tuple[Tensor, _Layer]]:
    reach = torch.cat([functional.normalize(weight, dim=1) for weight, _ in seen.readers]).norm(dim=0)
    level = _floored(seen.spread, 0.3) ** _LEVELLED / _floored(reach, 0.1) ** (1 - _LEVELLED)
    gain, shift, rotated = 1 / level, -seen.mean / level, _rotation(level.device)

    def encode(tokens: Tensor) -> tuple[Tensor, Tensor]:
        rows = rotated(torch.addcmul(shift, tokens, gain)).view(-1, len(gain))
        step = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True)).clamp_(min=1e-30) / 127
        # oneDNN has no fast kernel for signed rows, and torch no fast conversion to unsigned ones.
        return rows.mul_(1 / step).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(128), step

    for weight, bias in seen.readers:
        mixed = rotated(weight * level).view_as(weight)
        # AVX2 adds two neighbouring products in 16 bits, which hold 255 × 128 and no more.
        widest = torch.maximum(mixed.abs().amax(dim=1), mixed.unflatten(1, (-1, 2)).sum(dim=2).abs().amax(dim=1))
        steps = (widest / 127).clamp(min=1e-30)
        multiply = _product((mixed / steps[:, None]).round().to(torch.int8), steps)
        yield weight, _Layer(encode, multiply, functional.linear(seen.mean, weight, bias))


def _product(weights: Tensor, steps: Tensor) -> Layer:
    """Bytes around 128 times these weights, each output in its own step."""
    if not has_onednn(weights.device):
        return lambda rows: functional.linear(rows.float() - 128, weights.float()) * steps
    ops, zeros = torch.ops.onednn, torch.zeros(len(steps), dtype=torch.int64)
    packed = ops.qlinear_prepack(weights, [1024, weights.shape[1]])
    return lambda rows: ops.qlinear_pointwise(
        rows, 1.0, 128, packed, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _floored(sizes: Tensor, share_of_median: float) -> Tensor:
    """A channel that was silent in the sample need not stay so."""
    return sizes.clamp(min=max(1e-12, share_of_median * sizes.median().item()))


def _rotation(device: torch.device) -> Layer:
    """Of each run of channels, by a Hadamard matrix. It gives [runs, channels of a run]."""
    matrix, pair = torch.ones(1, 1, device=device), torch.tensor([[1.0, 1.0], [1.0, -1.0]], device=device) / 2**0.5
    while len(matrix) < _MIXED:
        matrix = torch.kron(matrix, pair)
    if not has_onednn(device):
        return lambda values: values.reshape(-1, _MIXED) @ matrix
    ops = torch.ops.mkldnn
    packed = ops._reorder_linear_weight(matrix, 1 << 15)
    return lambda values: ops._linear_pointwise(values.reshape(-1, _MIXED), packed, None, "none", [], "")


def _like_tissue(side_px: int = 256) -> Pixels:
    """Random blots of haematoxylin on clouds of eosin. A change here changes every int8 feature a little."""
    random = np.random.RandomState(0)

    def clouds() -> Any:
        grids = (random.standard_normal((cells, cells)) * random.uniform() for cells in (4, 12, 32, 80))
        summed = np.sum([cv2.resize(grid, (side_px, side_px), interpolation=cv2.INTER_CUBIC) for grid in grids], axis=0)
        return summed / summed.std()

    stains = [
        np.dstack([1.2 * (clouds() - random.uniform(0, 1.5)), 0.35 * clouds() + random.uniform(-0.2, 0.9)])
        for _ in range(_PICTURES)
    ]
    return np.asarray(243 * np.exp(-np.maximum(0, stains) @ _STAINS), np.uint8)
