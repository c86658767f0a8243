"""`slidesage serve`."""

import gc
import getpass
import os
import shlex
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import nullcontext, suppress

import uvicorn

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.access import Gate
from slidesage_backend.accounts.service import awaits_administrator
from slidesage_backend.allocator import share_one_heap
from slidesage_backend.app import create_app
from slidesage_backend.jobs.sweeper import sweeping
from slidesage_backend.operations.logs import start_logging
from slidesage_backend.settings import USUAL_PORT
from slidesage_backend.site import Site
from slidesage_cli.workers import check_device, supervised

_USUAL_PORTS = range(USUAL_PORT, USUAL_PORT + 20)


def serve(site: Site, host: str, port: int | None, *, browser: bool, workers: bool, page: str = "/") -> None:
    share_one_heap()
    if workers:
        check_device(site)
    app = create_app(site)
    (broker := app.state.broker).check()
    listener = _listen(host, port)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio does so only for sockets that it made.
    _announce(site, app.state.gate, listener.getsockname()[1], page, browser)
    # Without an access log, since addresses can hold file names, and file names patients'.
    # Proxies' headers are left to the guard.
    config = uvicorn.Config(app, log_config=None, access_log=False, proxy_headers=False, timeout_graceful_shutdown=3)
    server = uvicorn.Server(config)
    start_logging(site.settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.freeze()  # Or each full collection would go through all the program's code, while every request waits.
    with sweeping(site, broker), supervised(site) if workers else nullcontext(), suppress(KeyboardInterrupt):
        server.run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    reason = None
    for candidate in [port] if port else _USUAL_PORTS:
        try:
            return socket.create_server((host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            reason = error.strerror
    raise SlideSageError(f"The server cannot listen on {host} ({reason}). Choose another --host or --port.")


def _announce(site: Site, gate: Gate, port: int, page: str, browser: bool) -> None:
    address = site.settings.origin(port) + page
    token = "$SLIDESAGE_TOKEN" if site.settings.token else gate.token
    link = f"{address}#token={token}" if gate.token else address
    paragraphs = [f"SlideSage is running, with its data in {site.root}. Stop it with Ctrl+C.", f"  {link}"]
    if site.settings.has_accounts:
        paragraphs += _about_accounts(site)
    elif not _has_screen():
        tunnel = f"ssh -N -L {port}:127.0.0.1:{port} {getpass.getuser()}@{socket.gethostname()}"
        paragraphs += ["This machine has no screen. On your own, run this and then open the link:", f"  {tunnel}"]
    elif browser:
        threading.Thread(target=webbrowser.open, args=[f"{address}#token={gate.issue_ticket()}"], daemon=True).start()
    print(*paragraphs, sep="\n\n", end="\n\n", flush=True)


def _about_accounts(site: Site) -> Iterator[str]:
    if site.settings.token:
        yield "SLIDESAGE_TOKEN is not used: on a server with accounts, each person makes API tokens."
    with site.reading() as db:
        if awaits_administrator(db):
            yield "Nobody can sign in yet. With the same settings, invite the first administrator:"
            yield f"  slidesage invite EMAIL --admin --data-dir {shlex.quote(str(site.root))}"


def _has_screen() -> bool:
    if sys.platform == "linux":
        return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return not os.environ.get("SSH_CONNECTION")
