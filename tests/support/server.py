"""Real `slidesage` processes."""

import os
import re
import socket
import subprocess
import sys
import time

import httpx2
import psutil

from tests.support.api import Api

COMMAND = [sys.executable, "-m", "slidesage_cli"]


def slidesage(*arguments, check=True):
    finished = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600)
    assert not check or finished.returncode == 0, finished.stderr
    return finished


def wait_for(condition, timeout_s=180):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.25)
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
        self._options = ["--data-dir", data_dir, "--port", self.port, "--no-browser", *options]

    def start(self):
        with self.log.open("w") as log:
            command = [*COMMAND, "serve", *map(str, self._options)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"http://\S+#token=(\S+)", self.log.read_text())

        self.link, token = wait_for(announced).group(0, 1)
        self.api = Api(httpx2.Client(base_url=self.url, timeout=60, trust_env=False), token, wait_for)
        self.api.get("/health")
        return self

    def worker(self, queue):
        children = psutil.Process(self.process.pid).children()
        return next((child for child in children if child.status() != "zombie" and queue in child.cmdline()), None)

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
