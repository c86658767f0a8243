"""LazySlide's SpatialData store: a table of features for each encoder, and the tiles as polygons."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.errors import SlideError
from slidesage.features.importing.corners import checked_corners
from slidesage.features.importing.layout import Layout
from slidesage.features.importing.safe_zarr import Store, check_whole, open_store, plain_array
from slidesage.features.importing.source import MOST_PATCHES, Placement, Source, as_features, chosen, positive, text

_MISMATCH = "The table's rows do not match the store's tiles. Extract the features again in LazySlide."


@contextmanager
def opened(path: Path, layout: Layout) -> Iterator[Source]:
    with open_store(path) as store:
        names = list(store.root["tables"].group_keys()) if "tables" in store.root else []
        if not names:
            raise SlideError(
                "The store has no table of features. Extract them in LazySlide, and write the store again."
            )
        name = chosen(names, layout.features, names, "table")
        table = store.root["tables"][name]
        values, tiles = plain_array(table, "X"), _tile_set(table, layout)
        features = as_features(values)
        check_whole(store, values)
        spec = store.root.attrs.get("tile_spec", {}).get(tiles, {})
        yield Source(
            "LazySlide",
            features,
            _placement(store, tiles, _tile_ids(table, features.rows)),
            name.removesuffix(f"_{tiles}"),
            positive(spec.get("width")),
            positive(spec.get("mpp")),
        )


def _tile_set(table: Any, layout: Layout) -> str:
    region = table.attrs.get("region")
    return text(region[0] if isinstance(region, list) and region else region) or layout.coords or "tiles"


def _tile_ids(table: Any, rows: int) -> Integers:
    if "obs/tile_id" not in table:
        raise SlideError("The table does not have a row for each tile. Name a table of tile features.")
    ids = plain_array(table, "obs/tile_id")
    if ids.shape != (rows,) or ids.dtype.kind not in "iu":
        raise SlideError(_MISMATCH)
    return np.asarray(ids[:])


def _placement(store: Store, tiles: str, wanted: Integers) -> Placement | None:
    if f"shapes/{tiles}/shapes.parquet" not in store.names:
        return None
    ids, bounds = _read_tiles(store, tiles)
    order = np.argsort(ids)
    if any(len(np.unique(each)) < len(each) for each in (ids, wanted)) or not np.isin(wanted, ids).all():
        raise SlideError(_MISMATCH)
    boxes = checked_corners(bounds[order[np.searchsorted(ids[order], wanted)]])
    sides = boxes[:, 2:] - boxes[:, :2]
    if np.ptp(sides) > 1:
        raise SlideError("The tiles are not squares of one size. Tile the slide again with a single width.")
    return Placement(boxes[:, :2], "px", float(np.median(sides)))


def _read_tiles(store: Store, tiles: str) -> tuple[Integers, Floats]:
    """Each tile's id, and its left, top, right and bottom in level-0 pixels."""
    import shapely
    from pyarrow import parquet

    with (store.files / "shapes" / tiles / "shapes.parquet").open("rb") as file:
        stored = parquet.ParquetFile(file)
        if stored.metadata.num_rows > MOST_PATCHES:
            raise SlideError(f"The store has over {MOST_PATCHES:,} tiles. Tile the slide again with larger ones.")
        table = stored.read(["tile_id", "geometry"], use_threads=False)
    # LazySlide numbers in order the tiles that came without ids.
    ids = table["tile_id"].to_numpy() if "tile_id" in table.column_names else np.arange(len(table))
    return ids, shapely.bounds(shapely.from_wkb(table["geometry"].to_numpy()))
