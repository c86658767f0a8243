"""Opening an HDF5 file of unknown origin without letting it read other files."""

import math
from pathlib import Path

import h5py

from slidesage.errors import SlideError
from slidesage.features.importing.source import check_chunks


def open_hdf5(path: Path) -> h5py.File:
    # HDF5's locks fail on network disks and on read-only ones.
    return h5py.File(path, "r", locking=False)


def datasets_of(file: h5py.File) -> dict[str, h5py.Dataset]:
    """By their paths. All links are looked at before any is followed, since a soft one can lead to an external one."""
    links: dict[str, object] = {}
    file.visititems_links(links.__setitem__)
    for name, link in links.items():
        if isinstance(link, h5py.ExternalLink):
            raise _elsewhere(name, "a link to another file")
    datasets = {name: found for name in links if isinstance(found := file.get(name), h5py.Dataset)}
    for name, dataset in datasets.items():
        if dataset.is_virtual:
            raise _elsewhere(name, "a virtual dataset")
        if dataset.external:
            raise _elsewhere(name, "stored in another file")
    return datasets


def check_written(dataset: h5py.Dataset) -> None:
    """HDF5 answers with zeros for whatever was declared and never written."""
    check_chunks(dataset.chunks)
    if dataset.chunks:
        needed = math.prod(math.ceil(size / chunk) for size, chunk in zip(dataset.shape, dataset.chunks, strict=True))
        whole = dataset.id.get_num_chunks() >= needed
    else:
        whole = dataset.id.get_storage_size() > 0
    if not whole:
        raise SlideError(f"Part of “{dataset.name.lstrip('/')}” was never written. Export the file again.")


def _elsewhere(name: str, what: str) -> SlideError:
    return SlideError(f"“{name}” is {what}, which is not read. Save the values in the feature file itself.")
