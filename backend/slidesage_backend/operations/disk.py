"""What the data folder's room is used for."""

import os
import shutil
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from sqlalchemy import func, select

from slidesage_backend.artifacts.steps import EmbedSlide, ImportFeatures
from slidesage_backend.caching import kept
from slidesage_backend.operations.room import SPARE_BYTES
from slidesage_backend.operations.schemas import DiskOut
from slidesage_backend.site import Site

_USES = {
    "uploads": "Uploads",
    "pyramids": "Reduced copies of slides",
    "scratch": "Unfinished work",
    "cohorts": "Tables and example images",
}


def disk_use(site: Site) -> DiskOut:
    total, _, free = shutil.disk_usage(site.root)
    used = _used(site.root, site.settings.models_dir, int(time.monotonic() / 60)) | {"Database": _database_bytes(site)}
    return DiskOut(total_bytes=total, free_bytes=free, takes_uploads=free > SPARE_BYTES, used_bytes=used)


@kept
def _used(root: Path, models: Path, minute: int) -> dict[str, int]:
    used = Counter({use: _size(root / folder) for folder, use in _USES.items()} | {"Encoders": _size(models)})
    for artifact in root.glob("artifacts/*"):
        is_features = artifact.name.rpartition("-")[0] in (EmbedSlide.kind, ImportFeatures.kind)
        used["Features" if is_features else "Masks, models and results"] += _size(artifact)
    return dict(used)


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # A job has just moved it.
                size += Path(parent, name).lstat().st_size
    return size


def _database_bytes(site: Site) -> int:
    if not site.settings.database_url:
        return sum(file.stat().st_size for file in site.root.glob("*.sqlite"))
    with site.reading() as db:
        return int(db.scalar(select(func.pg_database_size(func.current_database()))) or 0)
