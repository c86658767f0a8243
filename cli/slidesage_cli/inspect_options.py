"""The options of `slidesage inspect`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from slidesage_cli.column_options import ColumnOptions, with_column_options
from slidesage_cli.options import Mpp
from slidesage_cli.run_options import CoordsName, CoordsUnit, FeaturesName, PatchSide

Kind = Literal["slide", "table", "features", "annotations"]


@with_column_options
def inspect(
    path: Annotated[Path, Argument(help="A slide, an outcome table, a feature file or annotations.", exists=True)],
    columns: ColumnOptions,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    kind: Annotated[Kind | None, Option(help="Where the file's name misleads.")] = None,
    against: Annotated[
        Path | None, Option(help="Slides or features, to show how they match the table's patients.", exists=True)
    ] = None,
    mpp: Mpp = None,
    features_name: FeaturesName = None,
    coords_name: CoordsName = None,
    coords_unit: CoordsUnit = None,
    patch_side: PatchSide = None,
) -> None:
    """Say how a file will be read, or why it cannot be."""
    from slidesage.features.importing.layout import Layout
    from slidesage_cli import inspecting

    layout = Layout(features_name, coords_name, coords_unit, patch_side)
    inspecting.inspect(path, kind, as_json, inspecting.Told(columns, against, mpp, layout))
