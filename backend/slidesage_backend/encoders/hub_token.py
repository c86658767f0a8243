"""The Hugging Face token. It is kept in a file that only its owner can read, away from the database and results."""

from pathlib import Path

from slidesage.files import write_secret
from slidesage_backend.settings import Settings


def read(settings: Settings) -> str | None:
    """None leaves it to `HF_TOKEN` and to `hf auth login`."""
    return _path(settings).read_text() if _path(settings).exists() else None


def store(settings: Settings, token: str) -> None:
    write_secret(_path(settings), token)


def forget(settings: Settings) -> None:
    _path(settings).unlink(missing_ok=True)


def _path(settings: Settings) -> Path:
    return settings.models_dir / ".hub-token"
