"""A folder of backups. Each has its own database and manifest, and all share one copy of each file, by its hash."""

import hashlib
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from filelock import FileLock, Timeout
from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from slidesage.errors import SlideSageError
from slidesage.files import content_hash, written_whole
from slidesage.progress import Progress, tracked

DATABASE, MANIFEST, FILES = "database.sqlite", "manifest.json", "files"
STAMP = "%Y-%m-%dT%H-%M-%S.%fZ"
_BLOCK_BYTES = 1 << 22


def _within_data_folder(path: str) -> str:
    parts = PurePosixPath(path).parts
    if len(parts) < 2 or parts[0] not in ("artifacts", "uploads", "cohorts", "pyramids") or ".." in parts:
        raise ValueError("not a place in a data folder")
    return path


Place = Annotated[str, AfterValidator(_within_data_folder)]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]


class SavedFile(BaseModel):
    sha256: Sha256
    size_bytes: int
    modified_ns: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    installation: uuid.UUID
    taken_at: datetime
    database_sha256: Sha256
    folders: list[Place]
    files: dict[Place, SavedFile]

    @property
    def size_bytes(self) -> int:
        return sum(file.size_bytes for file in self.files.values())


def backups_in(store: Path) -> list[Path]:
    """The oldest first. One gets its name only once it is whole."""
    return sorted(store.glob("????-??-??T??-??-??.*Z"))


def manifest_of(backup: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((backup / MANIFEST).read_bytes())
    except ValidationError as error:
        raise SlideSageError(
            f"The backup {backup} is damaged, or was made by a newer SlideSage. Upgrade this one, or use another."
        ) from error


def stored_path(store: Path, file: SavedFile) -> Path:
    return store / FILES / file.sha256[:2] / file.sha256


def has_hash(path: Path, sha256: str) -> bool:
    return path.is_file() and content_hash([path]) == sha256


def copy_checked(source: Path, target: Path, sha256: str) -> None:
    """`target` appears only if what was read has this hash."""
    with source.open("rb") as reading, written_whole(target) as temporary, temporary.open("wb") as writing:
        digest = hashlib.sha256()
        while block := reading.read(_BLOCK_BYTES):
            digest.update(block)
            writing.write(block)
        if digest.hexdigest() != sha256:
            raise ChecksumError(f"{source} has changed, although it never should. Check the disk that it is on.")


def damaged_in(backup: Path, progress: Progress) -> list[str]:
    """Every byte is read."""
    manifest = manifest_of(backup)
    damaged = [] if has_hash(backup / DATABASE, manifest.database_sha256) else [DATABASE]
    files = tracked(list(manifest.files.items()), progress)
    return damaged + [place for place, file in files if not has_hash(stored_path(backup.parent, file), file.sha256)]


def prune(store: Path, keep: int | None) -> None:
    """Delete all but the latest `keep`, and then the files that no backup holds."""
    for backup in backups_in(store)[:-keep] if keep else []:
        shutil.rmtree(backup.rename(backup.with_name(f".old-{backup.name}")))
    held = {file.sha256 for backup in backups_in(store) for file in manifest_of(backup).files.values()}
    for path in store.glob(f"{FILES}/??/*"):
        if path.name not in held:
            path.unlink()
    for leftover in store.glob(".old-*"):
        shutil.rmtree(leftover)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".backup-lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise SlideSageError(f"Another backup or restore is at work in {folder}. Wait for it.") from error
    try:
        yield
    finally:
        lock.release()


class ChecksumError(SlideSageError):
    pass
