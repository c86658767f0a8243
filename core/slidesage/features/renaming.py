"""Giving a feature file another slide's name."""

from collections.abc import Mapping
from pathlib import Path

import h5py

from slidesage.files import written_whole


def rename_slide(path: Path, names: Mapping[str, str]) -> None:
    """If it has one of these names. The file is written anew, since HDF5 keeps the bytes of a text that is replaced."""
    with h5py.File(path, locking=False) as old:
        if not any(dataset.attrs.get("name") in names for dataset in old.values()):
            return
        with written_whole(path) as temporary, h5py.File(temporary, "w") as new:
            for key, dataset in old.items():
                old.copy(dataset, new, key, without_attrs=True)
                new[key].attrs.update({k: names.get(v, v) if k == "name" else v for k, v in dataset.attrs.items()})
