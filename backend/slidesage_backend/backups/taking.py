"""Taking a backup without stopping anyone.

The database is copied at one moment, and then the files that the copy speaks of. Those never change, but they may be
deleted meanwhile. If one is, a new copy of the database is taken, for which only the new files are read.
"""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage.files import content_hash, written_whole
from slidesage.progress import Progress, tracked, unwatched
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.backups import store as stored
from slidesage_backend.backups.contents import Contents, contents_of, files_in
from slidesage_backend.backups.snapshots import upgraded_copy, write_snapshot
from slidesage_backend.backups.store import DATABASE, FILES, MANIFEST, Manifest, SavedFile
from slidesage_backend.database import now
from slidesage_backend.migrate import database_errors, require_pair
from slidesage_backend.site import Site

_MOST_ROUNDS = 20


@dataclass(frozen=True)
class Taken:
    path: Path
    manifest: Manifest
    copied_bytes: int
    lost: list[str]
    """What the database speaks of, and the data folder does not have."""


def take_backup(
    site: Site, store: Path, *, keep: int | None = None, verify: bool = False, progress: Progress = unwatched
) -> Taken:
    """With `verify`, the files that earlier backups stored are read again, and replaced where they are damaged."""
    if store.is_relative_to(site.root):
        raise SlideSageError("A backup inside the data folder would be lost with it. Choose a folder outside.")
    if not (store / FILES).is_dir() and any(store.glob("[!.]*")) and not (store / "lost+found").exists():
        raise SlideSageError(f"{store} holds other things. Choose an empty folder, or one that holds backups.")
    store.mkdir(mode=0o700, parents=True, exist_ok=True)
    with stored.alone_in(store), database_errors():
        (store / FILES).mkdir(mode=0o700, exist_ok=True)
        shutil.rmtree(work := store / ".unfinished", ignore_errors=True)
        work.mkdir(mode=0o700)
        try:
            taken = _take(_Saver(site, store, verify), work, progress)
        finally:
            shutil.rmtree(work, ignore_errors=True)
        stored.prune(store, None if taken.lost else keep)  # An earlier backup may have the only copy.
        return taken


class _Saver:
    """It knows files again by their place, size and time, so that a slide is read for its first backup only."""

    def __init__(self, site: Site, store: Path, verify: bool) -> None:
        self.site, self.store, self.verify, self.copied_bytes = site, store, verify, 0
        self.latest = next(map(stored.manifest_of, reversed(stored.backups_in(store))), None)
        self.known = dict(self.latest.files) if self.latest else {}
        self.sound: set[str] = set()

    def place(self, path: Path) -> str:
        return path.relative_to(self.site.root).as_posix()

    def folders(self, contents: Contents, progress: Progress) -> tuple[list[str], dict[str, SavedFile], set[str]]:
        """Those that exist, their files, and what is missing."""
        folders, files, missing = [], {}, set()
        for folder in tracked([folder for folder in contents.folders if folder.is_dir()], progress):
            try:
                paths = list(files_in(folder))
                folder.stat()
            except FileNotFoundError:
                missing.add(self.place(folder))
                continue
            folders.append(self.place(folder))
            for path in paths:
                with suppress(FileNotFoundError):
                    files[self.place(path)] = self.file(path)
            missing |= set(map(self.place, paths)) - files.keys()
        return folders, files, missing | set(map(self.place, contents.needed)) - {*folders, *files}

    def file(self, path: Path) -> SavedFile:
        stat, file = path.stat(), self.known.get(self.place(path))
        if not file or (file.size_bytes, file.modified_ns) != (stat.st_size, stat.st_mtime_ns):
            file = SavedFile(sha256=content_hash([path]), size_bytes=stat.st_size, modified_ns=stat.st_mtime_ns)
        if file.sha256 not in self.sound and not self._is_stored(file):
            stored.copy_checked(path, stored.stored_path(self.store, file), file.sha256)
            self.copied_bytes += file.size_bytes
        self.sound.add(file.sha256)
        self.known[self.place(path)] = file
        return file

    def _is_stored(self, file: SavedFile) -> bool:
        copy = stored.stored_path(self.store, file)
        if self.verify:
            return stored.has_hash(copy, file.sha256)
        return copy.exists() and copy.stat().st_size == file.size_bytes


def _take(saver: _Saver, work: Path, progress: Progress) -> Taken:
    site, missing_before = saver.site, set[str]()
    for _ in range(_MOST_ROUNDS):
        moment = now()
        write_snapshot(site.database, work / DATABASE)
        with upgraded_copy(work / DATABASE, work / "upgraded.sqlite", site) as copy, copy.writing() as db:
            installation, contents = owner_id(db), contents_of(db, site)
        require_pair(site, installation)
        if saver.latest and saver.latest.installation != installation:
            raise SlideSageError(f"{saver.store} holds the backups of another installation. Choose another folder.")
        folders, files, missing = saver.folders(contents, progress)
        if missing <= missing_before:  # What a later copy of the database still speaks of was not deleted, but lost.
            break
        missing_before = missing
    else:
        raise SlideSageError("Files kept being deleted while the backup was taken. Try again at a quieter time.")
    database = content_hash([work / DATABASE])
    manifest = Manifest(
        installation=installation, taken_at=moment, database_sha256=database, folders=folders, files=files
    )
    with written_whole(work / MANIFEST) as temporary:
        temporary.write_text(manifest.model_dump_json(), encoding="utf-8")
    path = work.rename(saver.store / moment.strftime(stored.STAMP))
    return Taken(path, manifest, saver.copied_bytes, sorted(missing))
