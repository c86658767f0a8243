"""Room on the data folder's disk. Uploads stop first and jobs next, so that the database can still be written."""

import os
import shutil

from slidesage.files import written_whole
from slidesage_backend.site import Site

SPARE_BYTES = 200_000_000
"""What an upload must leave free to be accepted."""
LEAST_BYTES = 16_000_000
"""With less, the disk counts as full."""
DISK_FULL = "The disk that holds the data folder is full. Free some space."

_RESERVE, _RESERVE_BYTES = ".slidesage-reserve", 8_000_000


def free_bytes(site: Site) -> int:
    return shutil.disk_usage(site.root).free


def is_full(site: Site) -> bool:
    return free_bytes(site) < LEAST_BYTES


def balance_reserve(site: Site) -> None:
    """Hold some room back for when another program fills the disk, since SQLite needs room even to delete."""
    release_reserve(site)
    if not site.settings.database_url and not (site.root / _RESERVE).exists() and free_bytes(site) > SPARE_BYTES:
        with written_whole(site.root / _RESERVE) as temporary:
            temporary.write_bytes(os.urandom(_RESERVE_BYTES))  # Zeros would take no room on a disk that compresses.


def release_reserve(site: Site) -> None:
    """If it is needed."""
    if is_full(site):
        (site.root / _RESERVE).unlink(missing_ok=True)
