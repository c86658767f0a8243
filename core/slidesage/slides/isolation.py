"""Work on a file that nobody has vouched for, in a child process that may crash, hang or swell without harm.

The child is kept from one file to the next, since starting it costs as much as checking a hundred slides.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, TypeVar, cast

import psutil

from slidesage.errors import SlideError
from slidesage.progress import Progress, unwatched

Result = TypeVar("Result")

_LOOK_EVERY_S = 0.05
_IDLE_S = 60
_ADVICE = "It is probably damaged. Copy or export it again."


@dataclass(frozen=True)
class Limits:
    silence_s: float = 120
    """Between two reports of progress. A large slide on a slow disk may take longer in all."""
    memory_bytes: int = 2_000_000_000


LIMITS = Limits()


class _Child:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # Decoders quote a file's metadata in their warnings.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
            process_group=0,  # Ctrl-C is for the parent, and must not look like a crash.
        )
        self._messages = _inbox(cast(IO[bytes], self.process.stdout), at_end=lambda: None)

    def ask(self, work: Callable[[Progress], Any], progress: Progress, limits: Limits) -> tuple[str, Any]:
        """Ends in `result`, `error` or `gone`."""
        with suppress(OSError):
            _send(cast(IO[bytes], self.process.stdin), (os.getcwd(), work))  # noqa: PTH109
        done, heard = 0.0, time.monotonic()
        while True:
            with suppress(queue.Empty):
                kind, value = self._messages.get(timeout=_LOOK_EVERY_S) or ("gone", 0.0)
                if kind != "progress":
                    return kind, value
                done, heard = value, time.monotonic()
            progress(done)
            if time.monotonic() - heard > limits.silence_s:
                raise SlideError(f"Reading the file got no further for {limits.silence_s:g} seconds. {_ADVICE}")
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(self.process.pid).memory_info().rss > limits.memory_bytes:
                    raise SlideError(
                        f"Reading the file took over {limits.memory_bytes / 1e9:g} GB of memory. {_ADVICE}"
                    )

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            cast(IO[bytes], self.process.stdin).close()


_kept: queue.SimpleQueue[_Child] = queue.SimpleQueue()


def isolated(work: Callable[[Progress], Result], progress: Progress = unwatched, limits: Limits = LIMITS) -> Result:
    """The result of `work`, which must pickle, or its error. A crash or a broken limit is a `SlideError`."""
    while True:
        try:
            child, fresh = _kept.get_nowait(), False
        except queue.Empty:
            child, fresh = _Child(), True
        try:
            kind, value = child.ask(work, progress, limits)
        except BaseException:
            child.stop()
            raise
        if kind != "gone":
            break
        child.stop()
        # A kept child may have left for want of work, or have been harmed by an earlier file.
        if fresh:
            raise SlideError(f"The file crashed the program that reads it. {_ADVICE}")
    _kept.put(child)
    if kind == "error":
        raise value
    return cast(Result, value)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _inbox(pipe: IO[bytes], at_end: Callable[[], None]) -> queue.SimpleQueue[Any]:
    """What arrives on the pipe, and then None."""
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            with pipe, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    messages.put(pickle.load(pipe))
        finally:
            at_end()
            messages.put(None)

    threading.Thread(target=listen, daemon=True).start()
    return messages


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a decoder prints must not get among the answers.
    requests = _inbox(os.fdopen(os.dup(0), "rb"), at_end=lambda: os._exit(0))
    with suppress(queue.Empty):
        while True:
            folder, work = requests.get(timeout=_IDLE_S)
            try:
                os.chdir(folder)
                _send(answers, ("result", work(lambda done: _send(answers, ("progress", done)))))
            except Exception as error:
                error.add_note(traceback.format_exc())
                _send(answers, ("error", error))
    os._exit(0)


if __name__ == "__main__":
    _serve()
