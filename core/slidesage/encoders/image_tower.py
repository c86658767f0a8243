"""Patches through an image network: in any precision, on any device, and within the memory that there is."""

import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import nullcontext
from functools import cache

import numpy as np
import torch
from torch.nn import functional

from slidesage.arrays import Floats, Pixels
from slidesage.encoders.arithmetic import Arithmetic, floating
from slidesage.encoders.catalogue import Preprocessing
from slidesage.encoders.int8 import quantised
from slidesage.encoders.precision import EXACT, Precision
from slidesage.errors import EncoderError
from slidesage.parallel import in_order

ImageNetwork = Callable[[torch.Tensor], torch.Tensor]
"""Normalised pixels [images, 3, side, side] to vectors [images, dimensions]."""

_MOST_LANES = 8
_LANES_OF_A_GPU = 2


class ImageTower:
    def __init__(
        self,
        network: ImageNetwork,
        preprocessing: Preprocessing,
        dimensions: int,
        device: torch.device,
        precision: Precision = EXACT,
    ) -> None:
        self.network, self.preprocessing, self.dimensions = network, preprocessing, dimensions
        self.device, self.precision = device, precision
        self.batch_size = 64 if device.type != "cpu" else 4 if preprocessing.input_px <= 256 else 2
        """A processor is fastest while a batch stays in its cache, and a GPU needs a large one to be busy."""
        self._fits = self.batch_size
        self._other: ImageTower | None = None
        self._lane = threading.local()
        self._arithmetic = quantised(self._run) if precision == "int8" else floating(precision, device)

    def at(self, precision: Precision) -> "ImageTower":
        """The same weights, not loaded again. The last that was asked for is kept, with its converted weights."""
        if precision == self.precision:
            return self
        if self._other is None or self._other.precision != precision:
            self._other = None
            self._other = ImageTower(self.network, self.preprocessing, self.dimensions, self.device, precision)
        return self._other

    def __call__(self, patches: Pixels | Sequence[Pixels]) -> Floats:
        """Square patches [patches, side, side, 3] to vectors [patches, dimensions].

        Where the device runs out of memory, it goes on with half as many at a time.
        """
        done, vectors = 0, []
        while done < len(patches):
            part = patches[done : done + self._fits]
            try:
                vectors.append(self._finite(np.stack(list(part))))
                done += len(part)
            except torch.OutOfMemoryError:
                if len(part) == 1:
                    raise
                self._fits = min(self._fits, len(part) // 2)
        return np.concatenate(vectors)

    def stream(self, batches: Iterable[Sequence[Pixels]]) -> Generator[Floats]:
        """Several batches are under way at once, each in a lane of its own.

        On a processor no core then waits for another. On a GPU one batch travels while the other is computed.
        """
        self._fits, threads = self.batch_size, torch.get_num_threads()
        lanes = _LANES_OF_A_GPU if self.device.type != "cpu" else _lanes_for(threads)
        streams = []
        if self.device.type == "cuda":
            torch.cuda.synchronize(self.device)  # A lane's stream would not wait for the weights to arrive.
            streams = list(_streams_of(self.device))

        def enter_lane() -> None:
            torch.get_num_threads()  # A thread's first use of torch would undo what is set before it.
            torch.set_num_threads(max(1, threads // lanes))
            self._lane.stream = streams.pop() if streams else None

        try:
            yield from in_order(self, batches, lanes, 2 * lanes, enter_lane)
        finally:
            torch.set_num_threads(threads)

    def _finite(self, patches: Pixels) -> Floats:
        """A rare patch overflows float16, and is then done exactly."""
        vectors = self._run(patches, self._arithmetic)
        if self.precision != EXACT and (overflowed := ~np.isfinite(vectors).all(axis=1)).any():
            vectors[overflowed] = self._run(patches[overflowed], floating(EXACT, self.device))
        return vectors

    @torch.inference_mode()
    def _run(self, patches: Pixels, arithmetic: Arithmetic) -> Floats:
        with getattr(self._lane, "stream", None) or nullcontext():
            pixels = torch.from_numpy(patches)
            if self.device.type == "cuda":
                pixels = pixels.pin_memory()
            images = prepared(pixels.to(self.device, non_blocking=self.device.type == "cuda"), self.preprocessing)
            with arithmetic():
                vectors = self.network(images)
            if vectors.shape[1:] != (self.dimensions,):
                raise EncoderError(
                    f"The encoder gives vectors of shape {tuple(vectors.shape[1:])} where {self.dimensions} numbers "
                    "are expected, so its files are another model's. Replace them with the right ones."
                )
            # A copy, since a class token is a view that would keep all the tokens alive.
            return vectors.to("cpu", torch.float32, copy=True).numpy()


def prepared(pixels: torch.Tensor, wanted: Preprocessing) -> torch.Tensor:
    """Bytes [images, side, side, 3] as the network takes them, on the device where they are."""
    images, side = pixels.permute(0, 3, 1, 2), wanted.resize_px or wanted.input_px
    if images.shape[-1] != side:
        resize = _resized if images.is_cpu else resized_in_floats
        images = resize(images, (side, side), wanted.interpolation)
    margin = (side - wanted.input_px) // 2
    images = images[..., margin : margin + wanted.input_px, margin : margin + wanted.input_px]
    mean, std = (torch.tensor(rgb, device=images.device).view(3, 1, 1) for rgb in (wanted.mean, wanted.std))
    return (images / 255 - mean) / std


def resized_in_floats(images: torch.Tensor, size: tuple[int, int], mode: str) -> torch.Tensor:
    """A GPU cannot resize bytes. This rounds as a processor does: after going across, and again after going down."""
    for step in ((images.shape[-2], size[1]), size):
        images = _resized(images.float(), step, mode).add_(0.5).floor_().clamp_(0, 255)
    return images


def _resized(images: torch.Tensor, size: tuple[int, int], mode: str) -> torch.Tensor:
    return functional.interpolate(images, size, mode=mode, antialias=True)


@cache
def _streams_of(device: torch.device) -> tuple[torch.cuda.Stream, ...]:
    """The same for every slide, since torch keeps a pool of memory for each stream."""
    return tuple(torch.cuda.Stream(device) for _ in range(_LANES_OF_A_GPU))


def _lanes_for(threads: int) -> int:
    """The number that leaves the fewest threads idle. Each lane takes memory."""
    return max(range(1, _MOST_LANES + 1), key=lambda lanes: (threads // lanes * lanes / threads > 0.85, lanes))
