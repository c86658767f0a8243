"""`slidesage serve`."""

import getpass
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import nullcontext, suppress

import uvicorn

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.access import Gate
from slidesage_backend.app import create_app
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.sweeper import sweeping
from slidesage_backend.site import Site
from slidesage_cli.workers import check_device, supervised

_USUAL_PORTS = range(8642, 8662)


def serve(site: Site, host: str, port: int | None, *, browser: bool, workers: bool, page: str = "/") -> None:
    if workers:
        check_device(site)
    app, broker = create_app(site), Broker(site)
    broker.check()
    listener = _listen(host, port)
    _announce(site, app.state.gate, listener.getsockname()[1], page, browser)
    # Without an access log, since addresses can hold file names, and file names patients'.
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=3))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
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
    address = f"http://{next(iter(site.settings.allowed_hosts), '127.0.0.1')}:{port}{page}"
    if site.settings.has_accounts:
        print(f"SlideSage is running, with its data in {site.root}. Stop it with Ctrl+C.\n\n  {address}\n", flush=True)
        return
    token = "$SLIDESAGE_TOKEN" if site.settings.token else gate.token
    print(
        f"SlideSage is running, with its data in {site.root}. Stop it with Ctrl+C.\n\n  {address}#token={token}\n",
        flush=True,
    )
    if not _has_screen():
        if not site.settings.allowed_hosts:
            tunnel = f"ssh -N -L {port}:127.0.0.1:{port} {getpass.getuser()}@{socket.gethostname()}"
            print(
                f"This machine has no screen. On your own, run this and then open the link:\n\n  {tunnel}\n", flush=True
            )
    elif browser:
        threading.Thread(target=webbrowser.open, args=[f"{address}#token={gate.issue_ticket()}"], daemon=True).start()


def _has_screen() -> bool:
    if sys.platform == "linux":
        return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return not os.environ.get("SSH_CONNECTION")
