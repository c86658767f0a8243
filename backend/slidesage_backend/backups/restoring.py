"""From a backup into either database. Nothing of it is seen until all its files are there and checked."""

import shutil
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.progress import Progress, tracked, unwatched
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.accounts.tables import User
from slidesage_backend.artifacts.steps import InstallEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.audit.service import record
from slidesage_backend.backups import merging
from slidesage_backend.backups import store as stored
from slidesage_backend.backups.moving import follow_slides
from slidesage_backend.backups.snapshots import copy_rows, upgraded_copy
from slidesage_backend.backups.store import DATABASE, MANIFEST, Manifest
from slidesage_backend.bin.kinds import KINDS
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.database import Database, now, seeing_bin
from slidesage_backend.jobs.tables import UNDER_WAY, Job
from slidesage_backend.migrate import MARKER, database_errors, migrate, pair_with_folder, require_pair
from slidesage_backend.site import Site
from slidesage_backend.tables import METADATA
from slidesage_backend.uploads.service import UNFINISHED
from slidesage_backend.uploads.tables import Upload

_ANOTHER = "Nothing was restored. Use another backup, or another copy of this one."


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    followed: int
    """Slides in place that are being compared with the files at their new place."""
    astray: list[str]
    """The files of slides in place that are not to be found."""


def backup_at(path: Path) -> Path:
    """One backup, or the latest in a folder of them."""
    if (path / MANIFEST).exists():
        return path
    if not (backups := stored.backups_in(path)):
        raise SlideSageError(f"There is no finished backup in {path}. Give the folder that `slidesage backup` wrote.")
    return backups[-1]


def restore_backup(
    site: Site,
    backup: Path,
    *,
    moved: Mapping[Path, Path] | None = None,
    merge: bool = False,
    owner: str | None = None,
    progress: Progress = unwatched,
) -> Restored:
    """Into an installation that holds nothing or, with `merge`, beside what it holds and for the person `owner`."""
    manifest, staging = stored.manifest_of(backup), site.root / ".slidesage-restoring"
    if not stored.has_hash(backup / DATABASE, manifest.database_sha256):
        raise SlideSageError(f"The database in {backup} is damaged. {_ANOTHER}")

    def check(db: Session, copy: Database) -> uuid.UUID | None:
        require_pair(site, db.scalar(select(User.id).order_by(User.created_at)))
        if merge:
            return merging.taker(db, copy, owner)
        _require_empty(db)
        return None

    with stored.alone_in(site.root), database_errors(), upgraded_copy(backup / DATABASE, _work(site), site) as copy:
        migrate(site)
        with site.writing() as db:
            check(db, copy)
        with copy.writing() as old:
            _settle(old)
            followed, astray = follow_slides(old, site, moved or {})
        _stage(backup, manifest, staging, progress)
        with site.writing() as db:
            if taker := check(db, copy):
                folders = merging.merge(db, copy, taker, manifest.folders)
            else:
                folders = manifest.folders
                _replace(db, copy)
                (site.root / MARKER).unlink(missing_ok=True)
            record(db, None, "changed", "restore a backup", backup.name)
            for folder in folders:
                (target := site.root / folder).parent.mkdir(exist_ok=True)
                shutil.rmtree(target, ignore_errors=True)  # Left by a restore that died before its commit.
                (staging / folder).rename(target)
        shutil.rmtree(staging, ignore_errors=True)
        pair_with_folder(site)
    return Restored(manifest, followed, astray)


def restore_database(site: Site, snapshot: Path) -> None:
    """From the copy that an upgrade took, into an empty database, for the data folder that it was taken in."""
    with stored.alone_in(site.root), database_errors(), upgraded_copy(snapshot, _work(site), site) as copy:
        with copy.writing() as old:
            if not (site.root / MARKER).exists():
                raise SlideSageError("That is a database without its files. Give its data folder with --data-dir.")
            require_pair(site, owner_id(old))
            _settle(old)
        migrate(site)
        with site.writing() as db:
            _require_empty(db)
            _replace(db, copy)


def _work(site: Site) -> Path:
    return site.root / ".slidesage-restoring.sqlite"


def _require_empty(db: Session) -> None:
    with seeing_bin(db):
        used = any(db.scalar(select(kind.table.id).limit(1)) for kind in KINDS.values())
    if used or db.scalar(select(User.id).where(User.email.is_not(None)).limit(1)):
        raise SlideSageError(
            "This installation is in use, and a restore overwrites nothing. Choose a new data folder and, on Postgres, "
            "a new database. To add a laptop's data to what is here, use --merge."
        )


def _settle(old: Session) -> None:
    """What was under way starts again. Encoders' weights are in no backup, so none counts as installed.

    The bin's days start again too, or what the backup was fetched for could be deleted as the server starts.
    """
    old.execute(update(BinEntry).values(created_at=now()))
    old.execute(delete(Upload).where(UNFINISHED))
    old.execute(update(Job).where(Job.state.in_(UNDER_WAY)).values(state="queued", lease_until=None))
    for table in (Job, Artifact):
        old.execute(delete(table).where(table.kind == InstallEncoder.kind))


def _stage(backup: Path, manifest: Manifest, staging: Path, progress: Progress) -> None:
    """What an interrupted restore has copied is checked, and not copied again."""
    for folder in manifest.folders:
        (staging / folder).mkdir(parents=True, exist_ok=True)
    for path in staging.rglob("*"):
        if path.is_file() and path.relative_to(staging).as_posix() not in manifest.files:
            path.unlink()
    needed = sum(file.size_bytes for place, file in manifest.files.items() if not (staging / place).exists())
    if needed and needed > shutil.disk_usage(staging).free:
        raise SlideSageError(f"The backup needs {needed / 1e9:,.1f} GB in {staging.parent}. Free that much.")
    for place, file in tracked(list(manifest.files.items()), progress):
        try:
            if not stored.has_hash(staging / place, file.sha256):
                stored.copy_checked(stored.stored_path(backup.parent, file), staging / place, file.sha256)
        except (stored.ChecksumError, FileNotFoundError) as error:
            raise SlideSageError(f"The backup's copy of {place} is damaged or missing. {_ANOTHER}") from error


def _replace(db: Session, copy: Database) -> None:
    for table in reversed(METADATA.sorted_tables):
        db.execute(table.delete())
    with copy.engine.connect() as source:
        copy_rows(source, db.connection(), METADATA.sorted_tables)
