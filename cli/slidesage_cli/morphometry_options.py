"""The options of `slidesage morphometry` and `slidesage fuse`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from slidesage_cli.options import Device, Mpp, Out

Statistic = Annotated[
    Literal["mean", "median", "sd", "sum", "min", "max"], Option(help="How a slide's objects become one value.")
]

_threshold, _segmenter = (partial(Option, rich_help_panel=panel) for panel in ("Thresholds", "A segmenter"))


def morphometry(
    slide_dir: Annotated[Path, Argument(help="A folder of slides, or one slide.", exists=True)],
    out: Out,
    outlines: Annotated[Path | None, Option(help="Files whose names start with their slide's.", exists=True)] = None,
    layer: Annotated[
        list[str] | None, Option(help="LAYER=CLASS, LAYER=complete, or LAYER= to leave it out. May be repeated.")
    ] = None,
    scale: Annotated[float, Option(help="Multiplies the outlines' coordinates.", min=0.001, max=1000)] = 1,
    definition: Annotated[Literal["standard", "lab"], Option(help="Ours, or the Sarder lab's.")] = "standard",
    statistic: Statistic = "mean",
    mpp: Mpp = None,
    device: Device = None,
    nuclei: Annotated[float | None, _threshold(help="On the definition's scale, as are the next two.")] = None,
    pas: Annotated[float | None, _threshold(help="For PAS-positive matter.")] = None,
    lumen: Annotated[float | None, _threshold(help="The least lightness of a lumen.")] = None,
    smallest_px: Annotated[int | None, _threshold(help="Smaller specks are dropped.")] = None,
    segmenter: Annotated[Path | None, _segmenter(help="A saved one.", exists=True, dir_okay=False)] = None,
    train: Annotated[bool, _segmenter("--train-segmenter", help="Train one in the complete regions.")] = False,
    quick: Annotated[bool, _segmenter("--quick", help="Train it briefly.")] = False,
    everywhere: Annotated[bool, _segmenter("--predict-everywhere", help="Measure only what it finds.")] = False,
) -> None:
    """Measure outlined structures, and write objects.csv and slides.csv. Run it again to resume."""
    from slidesage_backend.morphometry.settings import MeasurementSettings, Splitting
    from slidesage_cli import morphometry as command

    _, thresholds = Splitting(
        definition=definition, nuclei=nuclei, pas=pas, lumen=lumen, smallest_px=smallest_px
    ).resolved()
    settings = MeasurementSettings(
        definition=definition, thresholds=thresholds, statistic=statistic, predict_everywhere=everywhere
    )
    inputs = command.Inputs(slide_dir, mpp, outlines, layer or [], scale, segmenter, train, quick)
    command.measure(inputs, settings, out, device)
