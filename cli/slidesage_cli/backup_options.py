"""The options of `slidesage migrate`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from slidesage_cli.options import DataDir


def migrate(data_dir: DataDir = None) -> None:
    """Bring the database to this version, after taking a copy of it. The server and workers do so too as they start."""
    from slidesage_cli.backups import bring_up_to_date

    bring_up_to_date(data_dir)


def backup(
    folder: Annotated[Path, Argument(help="An empty folder, or one that holds earlier backups.", file_okay=False)],
    keep: Annotated[int | None, Option(help="Then delete all but the latest so many backups there.", min=1)] = None,
    verify: Annotated[bool, Option("--verify", help="Read the stored files again, and replace damaged ones.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Back up the database and the data folder, also while they are in use. Only new files are copied."""
    from slidesage_cli.backups import back_up

    back_up(data_dir, folder.resolve(), keep, verify)


def restore(
    backup: Annotated[Path, Argument(help="A folder of backups, for its latest, or one backup in it.", exists=True)],
    moved: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Where a folder of slides that are read in place is now.")
    ] = None,
    merge: Annotated[bool, Option("--merge", help="Add one person's backup to an installation in use.")] = False,
    owner: Annotated[str | None, Option(metavar="EMAIL", help="Whose it will be there. It implies --merge.")] = None,
    check: Annotated[bool, Option("--check", help="Only compare the backup with its checksums.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Restore a backup of either database into either. It overwrites nothing."""
    from slidesage_cli.backups import bring_back, check_backup

    if check:
        check_backup(backup.resolve())
    else:
        bring_back(data_dir, backup.resolve(), moved or [], merge or owner is not None, owner)
