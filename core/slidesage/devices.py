"""Where torch computes, and how fast."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from slidesage.encoders.precision import Precision
from slidesage.errors import SlideSageError

_WORTH_SHARING = 30_000_000
_HAS_BOTH = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()


def choose_device(name: str = "auto") -> torch.device:
    """CUDA where it is present, unless `name` says otherwise."""
    torch.backends.cudnn.allow_tf32 = False  # Or a GPU's float32 convolutions would be no finer than float16.
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise SlideSageError(f"The device '{name}' is not available here. Use auto, cpu, cuda or cuda:N.") from error


def device_title(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"processor, {torch.get_num_threads()} threads" if device.type == "cpu" else device.type


def fast_precisions(device: torch.device) -> list[Precision]:
    """Those that this device is faster in, the best first."""
    if device.type == "cuda":  # float16 is the finer, but some networks overflow it.
        return ["float16", "bfloat16"] if has_bfloat16(device) else ["float16"]
    if has_bfloat16(device):
        return ["bfloat16"]
    return ["int8"] if has_onednn(device) else []


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies it. Emulated, it is several times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    # The processor's own word is not enough, since ATEN_CPU_CAPABILITY can forbid what it has.
    allowed = has_onednn(device) and torch.backends.cpu.get_cpu_capability() == "AVX512"
    return allowed and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def has_onednn(device: torch.device) -> bool:
    """Whether it is an x86 processor for which oneDNN has fast kernels."""
    is_recent = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return device.type == "cpu" and is_recent and torch.backends.mkldnn.is_available()


@contextmanager
def threads_for(multiplications: int) -> Iterator[None]:
    """One thread for steps of this size where they are too small to share: waking a second costs more than it saves."""
    usual = torch.get_num_threads()
    torch.set_num_threads(usual if multiplications > _WORTH_SHARING else 1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


class QuickProducts(TorchFunctionMode):
    """For inference: linear layers on the processor go through oneDNN, in the same float32.

    torch would use MKL, which leaves the widest instructions of AMD's processors unused.
    """

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is functional.linear and _HAS_BOTH and args and args[0].is_cpu and args[0].dtype == torch.float32:
            return func(args[0].contiguous().to_mkldnn(), *args[1:], **(kwargs or {})).to_dense()
        return func(*args, **(kwargs or {}))


@torch.inference_mode()
def measure_gflops(device: torch.device) -> float:
    """The best rate of a few matrix products shaped like an encoder's, in a fraction of a second."""
    tokens, weights = (
        torch.ones(1024 if device.type == "cpu" else 16384, 768, device=device),
        torch.ones(768, 768, device=device),
    )
    quickest = float("inf")
    for _ in range(8):
        started = time.perf_counter()
        with QuickProducts():
            functional.linear(tokens, weights)[0, 0].item()
        quickest = min(quickest, time.perf_counter() - started)
    return 2 * tokens.numel() * len(weights) / quickest / 1e9
