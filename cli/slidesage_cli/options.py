"""The options that several commands share."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

DataDir = Annotated[Path | None, Option(help="Where everything is stored.", file_okay=False)]
Device = Annotated[str | None, Option(help="cpu, cuda or cuda:N. By default CUDA where there is one.")]
Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int | None, Option(help="By default the first free one from 8642.", min=1, max=65535)]
Browser = Annotated[bool, Option(help="Open the browser, where there is a screen.")]
Encoder = Annotated[str | None, Option(help="A name from `slidesage doctor`, a model's folder, or a hub id.")]
PatchPx = Annotated[int | None, Option(help="A patch's side in pixels. By default the encoder's.", min=32, max=2048)]
Magnification = Annotated[float | None, Option(help="Such as 20. By default the encoder's.", min=1, max=100)]
Mpp = Annotated[float | None, Option(help="Microns per pixel, for the slides that state no scale.", min=0.05, max=4)]
Seed = Annotated[int, Option(help="One seed gives one result.", min=0, max=2**31 - 1)]
Out = Annotated[Path, Option(help="The folder to write to.", file_okay=False)]

_table = partial(Option, rich_help_panel="Outcome table")

Outcomes = Annotated[Path | None, _table(help="A CSV, TSV or Excel table.", exists=True, dir_okay=False)]
