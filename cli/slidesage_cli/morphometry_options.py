"""The options of `slidesage morphometry` and `slidesage fuse`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from slidesage_cli import options
from slidesage_cli.options import Device, Magnification, Mpp, Out, PatchPx, Seed

Statistic = Annotated[
    Literal["mean", "median", "sd", "sum", "min", "max"], Option(help="How a slide's objects become one value.")
]

_threshold, _segmenter, _outcome, _pairs, _embedding = (
    partial(Option, rich_help_panel=panel)
    for panel in ("Thresholds", "A segmenter", "What to predict", "Which pairs pass", "Embedding slides here")
)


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


def fuse(
    morphometry: Annotated[
        list[Path],
        Option(
            help="Handcrafted features, for each slide or each object. May be repeated.", exists=True, dir_okay=False
        ),
    ],
    out: Out,
    features: Annotated[
        list[Path] | None, Option(metavar="DIR...", help="A folder of feature files for each embedding.", exists=True)
    ] = None,
    more_features: Annotated[list[Path] | None, Argument(hidden=True, metavar="", exists=True)] = None,
    slide_encoder: Annotated[bool, Option("--slide-encoder", help="Also Prov-GigaPath's, on its features.")] = False,
    slides: Annotated[Path | None, Option(help="The slides, for maps and tiles, or to embed.", exists=True)] = None,
    statistic: Statistic = "mean",
    seed: Seed = 0,
    device: Device = None,
    outcomes: options.Outcomes = None,
    patient: options.PatientColumn = None,
    time: options.TimeColumn = None,
    event: options.EventColumn = None,
    event_value: options.EventValues = None,
    label: options.LabelColumn = None,
    slide: options.SlideColumn = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    time_unit: options.TimeUnit = None,
    within: Annotated[
        float | None, _outcome(help="The event by this time. Two years, or the median time.", min=1e-9)
    ] = None,
    positive: Annotated[list[str] | None, _outcome(help="A label that means yes. May be repeated.")] = None,
    least_r: Annotated[float, _pairs(help="The least |r|.", min=0, max=1)] = 0.5,
    most_p: Annotated[float, _pairs(help="The largest p.", min=1e-12, max=1)] = 0.05,
    top: Annotated[int, _pairs(help="The most dimensions of each embedding to fuse.", min=1, max=100_000)] = 288,
    encoder: Annotated[list[str] | None, _embedding(help="Embeds --slides. May be repeated.")] = None,
    tiling: Annotated[Literal["cohort", "paper"], _embedding(help="As `run` does, or by Otsu.")] = "cohort",
    patch_px: PatchPx = None,
    magnification: Magnification = None,
    mpp: Mpp = None,
) -> None:
    """Explain embeddings by handcrafted features, and see whether fusing the two predicts better."""
    from slidesage_backend.fusions.settings import FusionSettings, PairCutoffs
    from slidesage_cli import fuse as command
    from slidesage_cli.columns import ColumnOptions

    inputs = command.Inputs(
        tables=morphometry,
        statistic=statistic,
        features=[*(features or []), *(more_features or [])],
        encoders=encoder or [],
        slide_encoder=slide_encoder,
        slides=slides,
        mpp=mpp,
        outcomes=outcomes,
        columns=ColumnOptions(patient, time, event, event_value, slide, sheet, decimal, label, time_unit),
    )
    settings = FusionSettings(
        tiling=tiling,
        patch_px=patch_px,
        magnification=magnification,
        horizon=within,
        positive_labels=[label for label in positive or [] if label.strip()],
        cutoffs=PairCutoffs(least_r=least_r, most_p=most_p, top=top),
        seed=seed,
    )
    command.fuse(inputs, settings, out, device)
