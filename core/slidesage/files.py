"""Writing files whole or not at all, and naming them by their content."""

import gc
import hashlib
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from slidesage.errors import SlideSageError
from slidesage.progress import Progress, unwatched


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a temporary name, which becomes `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        yield temporary
        flush_to_disk(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_secret(path: Path, secret: str) -> None:
    """Readable by its owner alone, from the first byte on."""
    with written_whole(path) as temporary:
        temporary.touch(mode=0o600)
        temporary.write_text(secret)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def content_hash(paths: Sequence[Path], progress: Progress = unwatched) -> str:
    """SHA-256 of the files' bytes, one after the other."""
    digest, done = hashlib.sha256(), 0
    total = sum(path.stat().st_size for path in paths)
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                digest.update(block)
                done += len(block)
                progress(done / max(total, done))
    return digest.hexdigest()


def is_text(path: Path) -> bool:
    """False for a name in an old encoding, which can be neither stored nor shown."""
    return str(path).encode(errors="replace").decode() == str(path)


def as_text(content: bytes) -> str:
    """Decode a text file as editors and Excel save them."""
    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Bytes are not valid UTF-8 by accident, however odd the text looks.
    decoded = max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset, default=None)
    if decoded is None or "\0" in str(decoded):
        raise SlideSageError("The file is not text. Save it as UTF-8.")
    return str(decoded)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For building large structures. Python would search their millions of lists for cycles again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
