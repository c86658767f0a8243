"""Worker processes, and the supervisor that starts one again when it dies."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from slidesage.errors import SlideSageError
from slidesage.wording import listed
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.tables import QUEUES
from slidesage_backend.site import Site

_SUPERVISED = "SLIDESAGE_SUPERVISED"
_GRACE_S = 10

_log = logging.getLogger(__name__)


def run_workers(site: Site, queues: Sequence[str]) -> None:
    """The named queues in this process or, with none named, a supervised process for each."""
    if unknown := set(queues) - set(QUEUES):
        raise SlideSageError(f"There is no queue {listed(unknown)}. Choose among {listed(QUEUES)}.")
    if queues:
        from slidesage_worker.celery_worker import work

        if os.environ.get(_SUPERVISED):
            threading.Thread(target=_stop_with_supervisor, daemon=True).start()
        return work(site, queues)
    check_device(site)
    Broker(site).check()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with supervised(site), suppress(KeyboardInterrupt):
        threading.Event().wait()
    return None


def check_device(site: Site) -> None:
    """In a process of its own, so that the server never holds torch."""
    if site.settings.device not in ("auto", "cpu"):
        code = "import sys; from slidesage.devices import choose_device; choose_device(sys.argv[1])"
        checked = subprocess.run(
            [sys.executable, "-P", "-c", code, site.settings.device], capture_output=True, text=True
        )
        if checked.returncode:
            raise SlideSageError(checked.stderr.strip().splitlines()[-1].partition(": ")[2])


@contextmanager
def supervised(site: Site) -> Iterator[None]:
    environment = os.environ | site.settings.as_environment() | {_SUPERVISED: "1"}
    stop = threading.Event()

    def keep_alive(queue: str) -> None:
        while not stop.is_set():
            command = [sys.executable, "-P", "-m", "slidesage_cli", "worker", "--queue", queue]
            with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, start_new_session=True) as process:
                while process.poll() is None and not stop.wait(0.2):
                    pass
                _end(process)
            if not stop.wait(1):
                _log.warning("The %s worker ended with status %s, and is started again.", queue, process.returncode)

    threads = [threading.Thread(target=keep_alive, args=[queue], daemon=True) for queue in QUEUES]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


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
