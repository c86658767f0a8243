"""Either size as processes of the test's own, which can be killed, and come back as Docker would bring them."""

import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest
import yaml

from slidesage_backend.settings import Settings
from slidesage_backend.site import Site
from tests.support.server import COMMAND, free_port, wait_for

ROOT = Path(__file__).parents[2]


@dataclass
class Service:
    command: list[str]
    environment: dict[str, str]
    log: Path
    user: str | None = None
    health_check: list[str] = field(default_factory=list)
    process: subprocess.Popen | None = None
    down_until: float = 0

    def revive(self):
        if not self.is_running() and time.monotonic() > self.down_until:
            with self.log.open("a") as log:
                self.process = subprocess.Popen(
                    self.command, env=self.environment, user=self.user, cwd="/", stdout=subprocess.DEVNULL, stderr=log
                )

    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def is_healthy(self):
        return not subprocess.run(self.health_check, env=self.environment, cwd="/", capture_output=True).returncode

    def kill(self, for_s=0, children=True):
        if self.is_running():
            main = psutil.Process(self.process.pid)
            for process in [main, *(main.children(recursive=True) if children else [])]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()
        self.down_until = time.monotonic() + for_s


@dataclass
class Deployment:
    services: dict[str, Service]
    url: str
    site: Site

    def revive(self):
        for service in self.services.values():
            service.revive()

    def wait_for(self, condition):
        return wait_for(lambda: self.revive() or condition(), timeout_s=600)

    def stop(self):
        for service in self.services.values():
            service.kill()


def laptop(folder, lease_s):
    port = free_port()
    command = [*COMMAND, "serve", "--data-dir", str(folder / "data"), "--port", str(port), "--no-browser"]
    serve = Service(command, os.environ | {"SLIDESAGE_LEASE_S": str(lease_s)}, folder / "api.log")
    return Deployment({"api": serve}, f"http://127.0.0.1:{port}", Site(Settings(data_dir=folder / "data")))


def composed(folder, **variables):
    """The services of docker-compose.yml, as Compose itself reads them with these variables in `.env`."""
    if not shutil.which("docker-compose"):
        pytest.skip("There is no docker-compose on the PATH")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    command = ["docker-compose", "--profile", "gpu", "config"]
    read = subprocess.run(command, env={"PATH": os.environ["PATH"]}, cwd=folder, capture_output=True)
    if read.returncode:
        raise ValueError(read.stderr.decode())
    return yaml.safe_load(read.stdout)["services"]


def team(folder, postgres_folder, lease_s, workers):
    """The compose file's commands, environments and health checks, with only its addresses and folders replaced."""
    programs = os.pathsep.join([*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"]])
    if not all(shutil.which(name, path=programs) for name in ("initdb", "redis-server")):
        pytest.skip("Postgres and Redis are not installed")
    passwords = {name: secrets.token_hex(8) for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD")}
    described = composed(folder, **passwords, SLIDES=str(folder), SLIDESAGE_LEASE_S=str(lease_s))
    api, postgres, redis = (str(free_port()) for _ in range(3))
    whole = {"/data": str(folder / "data"), "/models": os.environ["SLIDESAGE_MODELS_DIR"], "/slides": str(folder)}
    whole |= {"/models/.hub": str(folder / "hub"), "0.0.0.0": "127.0.0.1", "python": sys.executable}
    whole |= {"8642": api, "5432": postgres, "6379": redis}
    parts = {"@postgres:5432": f"@127.0.0.1:{postgres}", "@redis:6379": f"@127.0.0.1:{redis}", ":8642/": f":{api}/"}

    def here(text):
        for there, place in parts.items():
            text = text.replace(there, place)
        return whole.get(text, text)

    def runnable(words):
        return [*COMMAND, *map(here, words[1:])] if words[0] == "slidesage" else list(map(here, words))

    def service(name, *more, log=None, user=None):
        one = described[name]
        entry_point = ["slidesage"] if one["image"] == "slidesage" else []
        environment = os.environ | {"PATH": programs} | {key: here(value) for key, value in one["environment"].items()}
        check = runnable(one["healthcheck"]["test"][1:]) if "healthcheck" in one else []
        command = [*runnable([*entry_point, *one["command"]]), *more]
        return Service(command, environment, folder / f"{log or name}.log", user, check)

    data, user = str(postgres_folder / "data"), "postgres" if os.geteuid() == 0 else None
    services = {
        "postgres": service("postgres", "-D", data, "-h", "127.0.0.1", "-p", postgres, "-k", "", user=user),
        "redis": service("redis", "--bind", "127.0.0.1", "--port", redis),
        "api": service("api"),
        **{f"worker-{number}": service("worker", log=f"worker-{number}") for number in range(workers)},
    }
    if user:
        shutil.chown(postgres_folder, user)
    _initialise(services["postgres"], data)
    url = services["api"].environment["SLIDESAGE_DATABASE_URL"]
    site = Site(Settings(data_dir=folder / "data", database_url=url, lease_s=lease_s))
    return Deployment(services, f"http://127.0.0.1:{api}", site), service("migrate")


def _initialise(postgres, data):
    """What the official image does at its first start."""
    script = (
        'initdb -D "$0" -U "$POSTGRES_USER" --pwfile <(echo "$POSTGRES_PASSWORD") -A scram-sha-256 -E UTF8 --no-sync'
        ' && echo "CREATE DATABASE $POSTGRES_USER" | postgres --single -D "$0" postgres'
    )
    subprocess.run(
        ["bash", "-c", script, data],
        env=postgres.environment,
        user=postgres.user,
        cwd="/",
        check=True,
        stdout=subprocess.DEVNULL,
    )
