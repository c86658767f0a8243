"""A real server and a real browser, for the benchmarks that time what users wait for."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import httpx2
import psutil
from playwright.sync_api import Page, sync_playwright
from sqlalchemy.orm import Session

from slidesage_backend.accounts import credentials
from slidesage_backend.accounts.service import open_account, site_token
from slidesage_backend.site import Site
from slidesage_cli.opening import open_site

COMMAND = [sys.executable, "-m", "slidesage_cli"]
DIMENSIONS = 512


def write_encoder(folder: Path, layers: int = 12) -> None:
    """A vision-language model with random weights. With twelve layers, its text tower is BERT-base's size."""
    import open_clip
    from safetensors.torch import save_file

    vision = {"image_size": 224, "layers": layers, "width": 768, "patch_size": 32}
    text = {"context_length": 77, "vocab_size": 49408, "width": 768, "heads": 12, "layers": layers}
    model = {"embed_dim": DIMENSIONS, "vision_cfg": vision, "text_cfg": text}
    folder.mkdir(parents=True)
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": model}))
    save_file(open_clip.CLIP(**model).state_dict(), folder / "open_clip_model.safetensors")


def explain_given_model(folder: Path, encoder: Path, side_px: int, *options: str) -> None:
    """From `slides`, `features` and `model` in the folder, to `out`."""
    inputs = ["features", "--slides", "slides", "--coords-unit", "px", "--patch-side", str(side_px), *options]
    model = ["--model", "model", "--model-outputs", "risk", "--encoder", str(encoder), "--out", "out"]
    subprocess.run([*COMMAND, "run", *inputs, *model], cwd=folder, check=True, stdout=subprocess.DEVNULL)


class Server:
    """`slidesage serve` on a site, from `with` on. `http` is signed in as the site's owner."""

    def __init__(self, site: Site, *options: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._site, self._command = site, [*COMMAND, "serve", "--port", str(port), "--no-browser", *options]
        self.url = f"http://127.0.0.1:{port}"
        with site.writing() as db:
            self.token = site_token(site) or _administrators_token(db)
        self.http = self.client(self.token)

    def client(self, token: str) -> httpx2.Client:
        headers = {"Authorization": f"Bearer {token}"}
        return httpx2.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def start(self) -> None:
        """Returns once it answers."""
        environment, log = os.environ | self._site.settings.as_environment(), self._site.root.with_name("serve.log")
        with log.open("a") as output:
            self.process = subprocess.Popen(self._command, env=environment, stdout=subprocess.DEVNULL, stderr=output)
        while self.process.poll() is None:
            with suppress(httpx2.TransportError):
                self.http.get("/api/v1/health")
                return
            time.sleep(0.02)
        sys.exit(f"The server did not start.\n{log.read_text()}")

    @property
    def processor_s(self) -> float:
        """Of the API alone."""
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    @property
    def peak_mb(self) -> float:
        """The most resident memory that the API has had, mapped files included, as Linux counts it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()


def _administrators_token(db: Session) -> str:
    user = open_account(db, "administrator@example.org", "Administrator", is_admin=True)
    return credentials.issue(db, user.id, "token", None, "Benchmark")[1]


@contextmanager
def serving(folder: Path) -> Iterator[httpx2.Client]:
    """With its data in `out/.slidesage`, and its encoders in `models`."""
    with Server(open_laptop(folder)) as server:
        yield server.http


def open_laptop(folder: Path) -> Site:
    return open_site(data_dir=folder / "out/.slidesage", models_dir=folder / "models", database_url="", broker_url="")


def call(http: httpx2.Client, method: str, path: str, **arguments: Any) -> Any:
    response = http.request(method, f"/api/v1{path}", **arguments).raise_for_status()
    return response.json() if response.content else None


@contextmanager
def browsing(http: httpx2.Client) -> Iterator[Page]:
    """The system's Chromium at 1,920 × 1,080, signed in, with nothing in its cache."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=str(http.base_url), viewport={"width": 1920, "height": 1080})
        page.request.post("/api/v1/session", data={"token": http.headers["Authorization"].split()[1]})
        yield page
