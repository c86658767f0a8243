"""`slidesage migrate`, `backup` and `restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from slidesage.errors import SlideSageError
from slidesage.progress import Progress
from slidesage.wording import counted, listed
from slidesage_backend.backups.restoring import backup_at, restore_backup, restore_database
from slidesage_backend.backups.store import Manifest, damaged_in, manifest_of
from slidesage_backend.backups.taking import take_backup
from slidesage_backend.migrate import MARKER, migrate, pair_with_folder
from slidesage_backend.site import Site
from slidesage_cli.display import progress_display
from slidesage_cli.opening import read_settings


def bring_up_to_date(data_dir: Path | None) -> None:
    copy = migrate(site := Site(read_settings(data_dir=data_dir)))
    pair_with_folder(site)
    print(f"The database was upgraded. A copy of it as it was is in {copy}." if copy else "The database is up to date.")


def back_up(data_dir: Path | None, store: Path, keep: int | None, verify: bool) -> None:
    """The database is not upgraded for it, since an older SlideSage may be running."""
    settings = read_settings(data_dir=data_dir)
    if not (settings.data_dir / MARKER).exists():
        raise SlideSageError(f"There is no data of SlideSage's in {settings.data_dir}. Give its --data-dir.")
    with _shown("Backing up") as progress:
        taken = take_backup(Site(settings), store, keep=keep, verify=verify, progress=progress)
    print(f"Backed up the database and {_files(taken.manifest)}, of which {decimal(taken.copied_bytes)} is new, in")
    print(f"  {taken.path}\nSlides that are read in place are not in it.")
    if taken.lost:
        raise SlideSageError(
            f"The data folder has lost {listed(taken.lost)}, so the backup lacks that too. "
            "Earlier backups may have it, and none of them was deleted."
        )


def check_backup(path: Path) -> None:
    with _shown("Checking") as progress:
        damaged = damaged_in(backup := backup_at(path), progress)
    if damaged:
        raise SlideSageError(
            f"In {backup}, {listed(damaged)} is damaged or missing. Take a new backup there with --verify."
        )
    print(f"In {backup}, the database and {_files(manifest_of(backup))} have their checksums.")


def bring_back(data_dir: Path | None, path: Path, moved: list[str], merge: bool, owner: str | None) -> None:
    settings, folders = read_settings(data_dir=data_dir), dict(map(_move, moved))
    if path.is_file():
        restore_database(Site(settings), path)
        print("Restored the database.")
        return
    backup = backup_at(path)
    with _shown("Restoring") as progress:
        done = restore_backup(Site(settings), backup, moved=folders, merge=merge, owner=owner, progress=progress)
    moment = f"{done.manifest.taken_at:%Y-%m-%d %H:%M} UTC"
    print(f"Restored the database of {moment} and {_files(done.manifest)} into {settings.data_dir}.")
    if done.followed:
        print(f"A worker will compare {counted(done.followed, 'slide')} with the files that were found for them.")
    if done.astray:
        print(
            f"No file was found for {counted(len(done.astray), 'slide')} in place, such as {done.astray[0]}. "
            "In the list of slides, choose 'Point to a new place'."
        )


@contextmanager
def _shown(title: str) -> Iterator[Progress]:
    with progress_display() as show:
        yield lambda done: show(title, done, None, None)
        show(title, 1, None, None)


def _move(given: str) -> tuple[Path, Path]:
    old, _, new = given.partition("=")
    if not (Path(old).is_absolute() and new and Path(new).is_dir()):
        raise SlideSageError(f"--moved takes OLD=NEW: the whole path as it was, and a folder that exists, not {given}.")
    return Path(old), Path(new).resolve()


def _files(manifest: Manifest) -> str:
    return f"{counted(len(manifest.files), 'file')} ({decimal(manifest.size_bytes)})"
