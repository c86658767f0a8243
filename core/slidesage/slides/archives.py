"""Unpacking a zip or tar of slides, whose names and sizes are not to be believed."""

import errno
import io
import os
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, cast

from slidesage.errors import SlideError
from slidesage.progress import Progress, unwatched

MOST_MEMBERS = 20_000
MOST_UNPACKED_BYTES = 500_000_000_000
MOST_SWELLING = 50
ANY_MAY_HOLD_BYTES = 1_000_000_000
"""Blank glass in a file without compression swells far more than tissue does."""

_BLOCK_BYTES = 1 << 22
_MOST_INDEX_BYTES = 16_000_000
_MOST_DEPTH = 30
_WITH_PASSWORD, _IN_UTF_8 = 1, 1 << 11
_INSTEAD = "Drop the unpacked folder instead, or add it from a folder on the server."
_TOO_MANY = f"The archive holds more than {MOST_MEMBERS:,} files. {_INSTEAD}"
_FAULTS_OF_NAMES = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EILSEQ)


@dataclass(frozen=True)
class _Member:
    name: str
    size_bytes: int
    is_folder: bool
    is_plain: bool
    """No link, device or sparse file."""
    open: Callable[[], IO[bytes] | None]


class _Wary(io.BufferedReader):
    """Both libraries read an index in one go, however long it claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MOST_INDEX_BYTES:
            raise SlideError(_TOO_MANY)
        return super().read(size)


def unpack(archive: Path, folder: Path, progress: Progress = unwatched) -> None:
    """Into a new folder, which the caller removes after an error. Everything is vetted before anything is written."""
    folder.mkdir(parents=True)
    with _members(archive) as members:
        files = {member: _place(member) for member in members if not member.is_folder}
        total = sum(member.size_bytes for member in files)
        _check_room(total, archive.stat().st_size, shutil.disk_usage(folder).free)
        written = 0
        for member, place in files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            with cast(IO[bytes], member.open()) as source, (folder / place).open("xb") as file:
                while block := source.read(_BLOCK_BYTES):
                    if (written := written + len(block)) > total:
                        raise EOFError
                    file.write(block)
                    progress(written / total)
                file.flush()
                os.fsync(file.fileno())


def safe_path(name: str) -> PurePosixPath | None:
    """None for a name that could lead out of the folder on any system. Windows writes backslashes."""
    path = PurePosixPath(name.replace("\\", "/"))
    leads_out = path.is_absolute() or ".." in path.parts or re.search(r"(^|/)[A-Za-z]:|[\0-\x1f]", str(path))
    return None if leads_out or not 0 < len(path.parts) <= _MOST_DEPTH else path


def _place(member: _Member) -> PurePosixPath:
    if not member.is_plain:
        raise SlideError(f"{member.name[:200]!a} in the archive is a link, not a file. Pack the files themselves.")
    if not (place := safe_path(member.name.encode(errors="replace").decode())):
        raise SlideError(f"{member.name[:200]!a} would lie outside the archive's folder. Pack the folder again.")
    return place


def _check_room(total: int, packed: int, free: int) -> None:
    most = min(MOST_UNPACKED_BYTES, max(ANY_MAY_HOLD_BYTES, MOST_SWELLING * packed))
    unpacked = f"Unpacked, the archive would take {total / 1e9:,.1f} GB"
    if total > most:
        raise SlideError(f"{unpacked}, and the limit for one of its size is {most / 1e9:,.1f} GB. {_INSTEAD}")
    if total > free:
        raise SlideError(f"{unpacked}, and the server has no room for that. Free some, and check it again.")


@contextmanager
def _members(archive: Path) -> Iterator[list[_Member]]:
    """Also words the errors of reading them."""
    damaged = "The archive is cut short or damaged, or is neither a zip nor a plain tar. Pack the folder again."
    with _Wary(io.FileIO(archive)) as file:
        try:
            listed = (
                _of_zip(zipfile.ZipFile(file))
                if archive.suffix.lower() == ".zip"
                else _of_tar(tarfile.TarFile(fileobj=file))
            )
            if len(members := list(islice(listed, MOST_MEMBERS + 1))) > MOST_MEMBERS:
                raise SlideError(_TOO_MANY)
            yield members
        except (
            zipfile.BadZipFile,
            tarfile.TarError,
            zlib.error,
            EOFError,
            ValueError,
            OverflowError,
            RuntimeError,
        ) as error:
            raise SlideError(damaged) from error
        except OSError as error:
            if error.errno in _FAULTS_OF_NAMES:
                raise SlideError("The archive has a name twice, or one that is too long. Pack it again.") from error
            if error.errno == errno.EINVAL:  # A seek to before the file's start.
                raise SlideError(damaged) from error
            raise


def _of_zip(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        if info.flag_bits & _WITH_PASSWORD:
            raise SlideError(f"The archive has a password. {_INSTEAD}")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SlideError(f"The archive has an unusual compression, as Windows uses for large files. {_INSTEAD}")
        is_plain = stat.S_IFMT(info.external_attr >> 16) in (0, stat.S_IFREG)
        is_folder = info.filename.endswith(("/", "\\"))
        yield _Member(_name_of(info), info.file_size, is_folder, is_plain, partial(archive.open, info))


def _name_of(info: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 without the flag that says so, and a slide's name is matched with patients."""
    with suppress(UnicodeError):
        return info.filename if info.flag_bits & _IN_UTF_8 else info.filename.encode("cp437").decode()
    return info.filename


def _of_tar(archive: tarfile.TarFile) -> Iterator[_Member]:
    for info in archive:
        is_plain = info.isreg() and not info.issparse()
        yield _Member(info.name, max(0, info.size), info.isdir(), is_plain, partial(archive.extractfile, info))
