"""The options of `slidesage fuse`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from slidesage_cli import options
from slidesage_cli.column_options import NONE_GIVEN, ColumnOptions, with_column_options
from slidesage_cli.morphometry_options import Statistic
from slidesage_cli.options import Device, Magnification, Mpp, Out, PatchPx, Seed
from slidesage_cli.run_options import Exact

_outcome, _pairs, _embedding = (
    partial(Option, rich_help_panel=panel) for panel in ("What to predict", "Which pairs pass", "Embedding slides here")
)


@with_column_options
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
    columns: ColumnOptions = NONE_GIVEN,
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
    exact: Exact = False,
    mpp: Mpp = None,
) -> None:
    """Explain embeddings by handcrafted features, and see whether fusing the two predicts better."""
    from slidesage_backend.fusions.settings import FusionSettings, PairCutoffs
    from slidesage_cli import fuse as command

    inputs = command.Inputs(
        tables=morphometry,
        statistic=statistic,
        features=[*(features or []), *(more_features or [])],
        encoders=encoder or [],
        slide_encoder=slide_encoder,
        slides=slides,
        mpp=mpp,
        outcomes=outcomes,
        columns=columns,
    )
    settings = FusionSettings(
        tiling=tiling,
        patch_px=patch_px,
        magnification=magnification,
        exact=exact,
        horizon=within,
        positive_labels=[label for label in positive or [] if label.strip()],
        cutoffs=PairCutoffs(least_r=least_r, most_p=most_p, top=top),
        seed=seed,
    )
    command.fuse(inputs, settings, out, device)
