"""Opening a Zarr store of unknown origin, as a folder or zipped, without unpacking it or running its code."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slidesage.errors import SlideError
from slidesage.features.importing.source import check_chunks

MOST_ZIP_MEMBERS = 200_000
MOST_UNZIPPED_BYTES = 16 * 10**9

# Zarr runs whichever installed codec an array names, and pickle is among them.
_PLAIN_CODECS = {"blosc", "bytes", "crc32c", "gzip", "lz4", "sharding_indexed", "transpose", "zlib", "zstd"}
_GROUP_FILES = ("zarr.json", ".zgroup")


@dataclass(frozen=True)
class Store:
    root: Any
    """The Zarr group."""
    files: Path | zipfile.Path
    """The same folder, for what is not Zarr."""
    names: list[str]
    """Of all its files, as paths from the folder."""


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    import zarr

    if path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        yield Store(zarr.open_group(path, mode="r", use_consolidated=False), path, names)
        return
    with zipfile.ZipFile(path) as archive:
        folder = _root_folder(archive)
        with zarr.storage.ZipStore(path, mode="r") as zipped:
            root = zarr.open_group(zipped, path=folder, mode="r", use_consolidated=False)
            names = [name.removeprefix(folder) for name in archive.namelist()]
            yield Store(root, zipfile.Path(archive, folder), names)


def plain_array(group: Any, name: str) -> Any:
    import zarr

    array = group[name]
    if not isinstance(array, zarr.Array):
        raise SlideError(f"“{array.path}” is not a dense array of numbers. Save it as one.")
    check_chunks(array.shards or array.chunks)
    stored = array.metadata.to_dict()
    codecs: Any = stored.get("codecs") or [*array.filters, *array.compressors]
    if unknown := sorted(set(_codec_names(codecs)) - _PLAIN_CODECS):
        raise SlideError(
            f"“{array.path}” is encoded with {unknown[0]}, which is not read. Save it with Zarr's defaults."
        )
    return array


def check_whole(store: Store, array: Any) -> None:
    """Zarr answers with zeros for a chunk that is not there. It omits chunks of zeros too, which no encoder gives."""
    needed = math.prod(math.ceil(n / size) for n, size in zip(array.shape, array.shards or array.chunks, strict=True))
    folder = array.path.removeprefix(store.root.path).strip("/") + "/"
    if sum(name.startswith(folder) and name[-1].isdigit() for name in store.names) < needed:
        raise SlideError("Some of the store's files are missing. Copy or write the whole store again.")


def _codec_names(codecs: Any) -> Iterator[str]:
    for codec in codecs:
        if isinstance(codec, dict):
            yield codec["name"]
            inner = codec.get("configuration", {})
            yield from _codec_names([*inner.get("codecs", ()), *inner.get("index_codecs", ())])
        else:
            yield codec.codec_id


def _root_folder(archive: zipfile.ZipFile) -> str:
    """People zip either the store or what is in it."""
    members = archive.infolist()
    if len(members) > MOST_ZIP_MEMBERS or sum(member.file_size for member in members) > MOST_UNZIPPED_BYTES:
        raise SlideError(
            f"The archive holds over {MOST_ZIP_MEMBERS:,} files or {MOST_UNZIPPED_BYTES // 10**9} GB. "
            "Import the store as a folder."
        )
    groups = {name.removesuffix(end) for name in archive.namelist() for end in _GROUP_FILES if name.endswith(end)}
    groups = {folder for folder in groups if folder[-1:] in ("", "/")}
    root = min(groups, key=len, default=None)
    if root is None or not all(folder.startswith(root) for folder in groups):
        raise SlideError("The archive does not hold exactly one Zarr store. Zip each slide's store by itself.")
    return root
