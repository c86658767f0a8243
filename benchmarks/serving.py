"""A real server and a real browser, for the benchmarks that time what users wait for."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2
from playwright.sync_api import Page, sync_playwright

COMMAND = [sys.executable, "-m", "slidesage_cli"]
DIMENSIONS = 512
_PORT = 8699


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


@contextmanager
def serving(folder: Path) -> Iterator[httpx2.Client]:
    """With its data in `out/.slidesage`, and its encoders in `models`."""
    token = secrets.token_hex(16)
    environment = os.environ | {"SLIDESAGE_TOKEN": token, "SLIDESAGE_MODELS_DIR": str(folder / "models")}
    options = ["serve", "--data-dir", str(folder / "out/.slidesage"), "--port", str(_PORT), "--no-browser"]
    http = httpx2.Client(
        base_url=f"http://127.0.0.1:{_PORT}", headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False
    )
    with subprocess.Popen([*COMMAND, *options], env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(httpx2.TransportError):
                    http.get("/api/v1/health")
                    break
                time.sleep(0.2)
            yield http
        finally:
            server.terminate()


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
