"""Reading a file of tensors into a network: strictly, without running its code, and without a second copy."""

import pickle
import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.modules.module import register_module_parameter_registration_hook

from slidesage.encoders.catalogue import ModelFiles
from slidesage.errors import EncoderError, SlideSageError
from slidesage.wording import counted, listed

Tensors = dict[str, Tensor]

_WRAPPERS = ("state_dict", "model_state_dict", "model")


def read_tensors(path: Path) -> Tensors:
    """The file is mapped into memory, so a tensor that is never used is never read."""
    stored: Any
    if path.suffix == ".safetensors":
        stored = load_file(path)
    else:
        try:
            stored = torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
        except pickle.UnpicklingError as error:  # Its text would advise the user to switch the protection off.
            raise ValueError("it holds something other than tensors") from error
    if isinstance(stored, dict):
        stored = next((stored[key] for key in _WRAPPERS if isinstance(stored.get(key), dict)), stored)
    if not isinstance(stored, dict) or not stored or not all(isinstance(one, Tensor) for one in stored.values()):
        raise ValueError("it is not a set of named tensors")
    return {name.removeprefix("module."): tensor.detach() for name, tensor in stored.items()}


def under(prefix: str, tensors: Tensors) -> Tensors:
    """Those whose names start with the prefix, with the prefix taken off."""
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def without(tensors: Tensors, *prefixes: str) -> Tensors:
    return {name: tensor for name, tensor in tensors.items() if not name.startswith(prefixes)}


@contextmanager
def unallocated() -> Iterator[None]:
    """Networks built here have their parameters on the meta device. Buffers stay real, as files leave some out."""
    builder = threading.get_ident()

    def to_meta(module: nn.Module, name: str, parameter: nn.Parameter) -> Any:
        if parameter.is_meta or threading.get_ident() != builder:
            return None
        return nn.Parameter(parameter.to("meta"), requires_grad=False)

    with register_module_parameter_registration_hook(to_meta):
        yield


def check_fit(network: nn.Module, tensors: Tensors) -> None:
    """Raise unless these are the network's tensors, all of them and no others."""
    wanted = network.state_dict()
    # Older libraries saved buffers, such as BERT's position ids, that newer ones work out for themselves.
    derived = {name for name, _ in network.named_buffers()}
    check_names(
        {
            "missing": [name for name in wanted if name not in tensors],
            "unexpected": [name for name in tensors if name not in wanted and name not in derived],
            "of another shape": [
                name for name in wanted if tensors.get(name, wanted[name]).shape != wanted[name].shape
            ],
        }
    )


def check_names(faults: Mapping[str, list[str]]) -> None:
    """Raise if any tensor is named under any fault."""
    found = [
        f"{counted(len(names), 'tensor')} {fault}, such as {listed(names[:1])}"
        for fault, names in faults.items()
        if names
    ]
    if found:
        raise ValueError("; ".join(found))


def fill(network: nn.Module, tensors: Tensors, device: torch.device) -> None:
    """Make these tensors the network's own, in float32 and ready for inference."""
    check_fit(network, tensors)
    placed = {
        name: tensors[name].to(device, torch.float32 if tensors[name].is_floating_point() else None)
        for name in network.state_dict()
    }
    network.load_state_dict(placed, assign=True)
    network.eval().requires_grad_(False).to(device)


def on_grid(positions: Tensor, side: int, leading: int, mode: str) -> Tensor:
    """A table [leading + n², width] that was trained on an n × n grid, resampled to [leading + side², width]."""
    stored_side = round((len(positions) - leading) ** 0.5)
    if stored_side == side:
        return positions
    grid = positions[leading:].float().T.unflatten(1, (stored_side, stored_side))
    resampled = functional.interpolate(grid[None], side, mode=mode)[0].flatten(1).T
    return torch.cat([positions[:leading].float(), resampled])


@contextmanager
def loading(model: ModelFiles, folder: Path) -> Iterator[None]:
    """Turns whatever goes wrong with the files into one sentence."""
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError, SlideSageError):
        raise
    except Exception as error:  # Each library has its own errors for a file that is cut short or of another model.
        reason = " ".join(str(error).split())[:300]
        raise EncoderError(
            f"The files in {folder} do not load as {model.title}: they are damaged, or not this model's ({reason}). "
            "Replace them with the right ones."
        ) from error
