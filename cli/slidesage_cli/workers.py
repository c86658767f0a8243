"""Worker processes, and the supervisor that starts one again when it dies."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

from slidesage.errors import SlideSageError
from slidesage.wording import listed
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.tables import QUEUES
from slidesage_backend.operations.logs import start_logging
from slidesage_backend.site import Site

_SUPERVISED = "SLIDESAGE_SUPERVISED"
_VISIBLE = "CUDA_VISIBLE_DEVICES"
_GRACE_S = 10

_log = logging.getLogger(__name__)


def run_workers(site: Site, queues: Sequence[str]) -> None:
    """The named queues in this process or, with none named, a supervised process for each, and for each GPU."""
    if unknown := set(queues) - set(QUEUES):
        raise SlideSageError(f"There is no queue {listed(unknown)}. Choose among {listed(QUEUES)}.")
    if queues:
        from slidesage_worker.celery_worker import work

        start_logging(site.settings)
        if os.environ.get(_SUPERVISED):
            if sys.platform != "win32":  # A terminal can be set to stop any other group that writes to it.
                signal.signal(signal.SIGTTOU, signal.SIG_IGN)
            threading.Thread(target=_stop_with_supervisor, daemon=True).start()
        return work(site, queues)
    check_device(site)
    Broker(site).check()
    start_logging(site.settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with supervised(site), suppress(KeyboardInterrupt):
        threading.Event().wait()
    return None


def check_device(site: Site) -> None:
    """In a process of its own, so that the server never holds torch."""
    if site.settings.device not in ("auto", "cpu"):
        code = "import sys; from slidesage.devices import choose_device; choose_device(sys.argv[1])"
        checked = _python(code, site.settings.device)
        if checked.returncode:
            raise SlideSageError(checked.stderr.strip().splitlines()[-1].partition(": ")[2])


def gpus(site: Site) -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them. None where a device was chosen. Without a driver, torch is not asked."""
    if site.settings.device != "auto" or not shutil.which("nvidia-smi"):
        return []
    count = int(_python("import torch; print(torch.cuda.device_count())").stdout or 0)
    visible = os.environ.get(_VISIBLE)
    return visible.split(",")[:count] if visible else [str(number) for number in range(count)]


@contextmanager
def supervised(site: Site) -> Iterator[None]:
    environment = os.environ | site.settings.as_environment() | {_SUPERVISED: "1"}
    stop = threading.Event()

    def keep_alive(queue: str, gpu: str | None = None) -> None:
        command = [sys.executable, "-P", "-m", "slidesage_cli", "worker", "--queue", queue]
        own = environment | ({_VISIBLE: gpu} if gpu else {})
        while not stop.is_set():
            # A group keeps Ctrl-C from it. A session would too, but then its niceness would count for nothing.
            with subprocess.Popen(command, env=own, stdin=subprocess.PIPE, process_group=0) as process:
                while process.poll() is None and not stop.wait(0.2):
                    pass
                _end(process)
            if not stop.wait(1):
                _log.warning(
                    "A worker ended, and is started again.", extra={"queue": queue, "status": process.returncode}
                )

    def one_for_each_gpu() -> None:
        found = gpus(site)
        with ThreadPoolExecutor(len(found) or 1) as pool:
            list(pool.map(partial(keep_alive, "heavy"), found or [None]))

    keepers = [one_for_each_gpu if queue == "heavy" else partial(keep_alive, queue) for queue in QUEUES]
    threads = [threading.Thread(target=keeper, daemon=True) for keeper in keepers]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _python(code: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-P", "-c", code, *arguments], capture_output=True, text=True)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_GRACE_S)
    except subprocess.TimeoutExpired:
        process.kill()


def _stop_with_supervisor() -> None:
    """The supervisor holds the other end of standard input, which closes however it dies."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    threading.Event().wait(_GRACE_S)
    os._exit(1)
