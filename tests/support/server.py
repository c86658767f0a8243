"""The `slidesage` command, and real servers."""

import io
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from functools import cached_property
from unittest.mock import patch

import httpx2
import psutil

from slidesage_backend.settings import Settings
from slidesage_backend.site import Site
from slidesage_cli.main import main
from tests.support.api import Api

COMMAND = [sys.executable, "-m", "slidesage_cli"]


def slidesage(*arguments, check=True, own_process=False):
    """By default in this process, which has spent the ten seconds of loading torch already."""
    command = [*COMMAND, *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=600) if own_process else _here(command)
    assert not check or finished.returncode == 0, finished.stderr
    return finished


def _here(command):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(err), patch.object(sys, "argv", command[len(COMMAND) - 1 :]):
        try:
            main()
        except SystemExit as ended:
            status = ended.code
    if isinstance(status, str):
        err.write(status)
        status = 1
    return subprocess.CompletedProcess(command, status, out.getvalue(), err.getvalue())


def wait_for(condition, timeout_s=180):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, data_dir, options, settings):
        self.data_dir, self.port = data_dir, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data_dir.with_name(f"serve-{self.port}.log")
        self.environment = os.environ | {f"SLIDESAGE_{name.upper()}": str(value) for name, value in settings.items()}
        self._settings = settings
        self._options = ["--data-dir", data_dir, "--port", self.port, "--no-browser", *options]

    def start(self):
        with self.log.open("w") as log:
            command = [*COMMAND, "serve", *map(str, self._options)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"(?m)^  (https?://[^#\s]+(?:#token=(\S+))?)$", self.log.read_text())

        self.link, token = wait_for(announced).groups()
        self.api = Api(httpx2.Client(base_url=self.url, timeout=60, trust_env=False), token, wait_for, self.site)
        self.api.get("/health")
        return self

    @cached_property
    def site(self):
        return Site(Settings(**self._settings | {"data_dir": self.data_dir}))

    def worker(self, queue):
        children = psutil.Process(self.process.pid).children()
        return next((child for child in children if child.status() != "zombie" and queue in child.cmdline()), None)

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
