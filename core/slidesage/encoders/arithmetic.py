"""Running any network in a given precision, by taking over its matrix products. The network itself is not changed.

Every device can do every precision. Where it lacks the instructions it rounds what goes into each layer and multiplies
in float32, so that the slides of a cohort come out alike on whichever worker they land.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from slidesage.devices import QuickProducts, fast_precisions
from slidesage.encoders.precision import EXACT, Precision

Arithmetic = Callable[[], AbstractContextManager[object]]
"""Networks that are called inside it use it. Each thread enters its own."""

Layer = Callable[[Tensor], Tensor]


def floating(precision: Precision, device: torch.device) -> Arithmetic:
    if precision == EXACT:
        return QuickProducts
    dtype = getattr(torch, precision)
    if precision not in fast_precisions(device):
        return partial(_Rounded, dtype)
    packed: dict[Tensor, Layer] = {}

    @contextmanager
    def arithmetic() -> Iterator[None]:
        with torch.autocast(device.type, dtype), _Packed(packed) if device.type == "cpu" else nullcontext():
            yield

    return arithmetic


class _Rounded(QuickProducts):
    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self._dtype = dtype

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in (functional.linear, functional.conv2d):
            args = [one.to(self._dtype).float() if isinstance(one, Tensor) else one for one in args]
        return super().__torch_function__(func, types, args, kwargs)


class _Packed(TorchFunctionMode):
    """bfloat16 on a processor. Autocast alone would convert and rearrange every weight for every batch."""

    def __init__(self, layers: dict[Tensor, Layer]) -> None:
        super().__init__()
        self._layers = layers

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if is_layer(func, args):
            if args[1] not in self._layers:
                self._layers[args[1]] = _packed(*args[1:], **kwargs)
            return self._layers[args[1]](args[0])
        if func is functional.scaled_dot_product_attention and len(args) == 3 and _is_plain(**kwargs):
            return _attention(args[0], args[1], args[2], kwargs.get("scale"))
        return func(*args, **kwargs)


def is_layer(func: Any, args: Any) -> bool:
    """Whether a call is that of a linear layer, whose weights stay the same from batch to batch."""
    return func is functional.linear and len(args) > 1 and isinstance(args[1], nn.Parameter)


def _packed(weight: Tensor, bias: Tensor | None = None) -> Layer:
    ops = torch.ops.mkldnn
    weights, biases = ops._reorder_linear_weight(weight.bfloat16(), 1024), None if bias is None else bias.bfloat16()
    return lambda tokens: ops._linear_pointwise(tokens.bfloat16(), weights, biases, "none", [], "")


def _is_plain(attn_mask: Tensor | None = None, is_causal: bool = False, enable_gqa: bool = False, **_: object) -> bool:
    return attn_mask is None and not is_causal and not enable_gqa


def _attention(queries: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
    """torch's fused kernel multiplies through MKL, at half this speed unless the processor has AMX."""
    if torch.cpu.get_capabilities().get("amx_bf16"):
        return functional.scaled_dot_product_attention(queries, keys, values, scale=scale)
    queries = queries * (scale or queries.shape[-1] ** -0.5)
    attended = [(q @ k.mT).softmax(dim=-1) @ v for q, k, v in zip(queries, keys, values, strict=True)]
    return torch.stack([image.transpose(0, 1) for image in attended]).transpose(1, 2)
