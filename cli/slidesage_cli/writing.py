"""Writing results into a folder that may hold the user's own files."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from slidesage.files import written_whole
from slidesage_cli.display import console


def write_files(
    out: Path, files: Mapping[str, Callable[[], bytes]], command: str, promised: set[str], spared: Path | None = None
) -> None:
    """A file that the command did not write is never removed, and is replaced only if its name is `promised`.

    `spared` is an input, which an earlier run may have written here, as it does the model that is now applied.
    """
    record = out / ".slidesage" / f"written-by-{command}.json"
    ours = set(json.loads(record.read_text())) if record.exists() else set()
    theirs = {name for name in files.keys() - ours - promised if (out / name).exists()}
    for name in theirs:
        console.print(f"{out / name} is not from an earlier run, and is left as it is. That table is in tables.xlsx.")
    for stale in ours - files.keys():
        if not (spared and spared.resolve() == (out / stale).resolve()):
            (out / stale).unlink(missing_ok=True)  # It would pass for this run's.
    with written_whole(record) as temporary:
        temporary.write_text(json.dumps(sorted(files.keys() - theirs)))
    for name in files.keys() - theirs:
        with written_whole(out / name) as temporary:
            temporary.write_bytes(files[name]())
