"""The commands and their options."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from slidesage.errors import SlideSageError

app = typer.Typer(
    help="Survival models from whole-slide images, explained in the words of histology.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

DataDir = Annotated[Path | None, Option(help="Where everything is stored.", file_okay=False)]
Device = Annotated[str | None, Option(help="cpu, cuda or cuda:N. By default CUDA where there is one.")]
Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int | None, Option(help="By default the first free one from 8642.", min=1, max=65535)]
Browser = Annotated[bool, Option(help="Open the browser, where there is a screen.")]
Encoder = Annotated[str | None, Option(help="A name from `slidesage doctor`, or a model's folder.")]
PatchPx = Annotated[int | None, Option(help="A patch's side in pixels. By default the encoder's.", min=32, max=2048)]
Magnification = Annotated[float | None, Option(help="Such as 20. By default the encoder's.", min=1, max=100)]
Mpp = Annotated[float | None, Option(help="Microns per pixel, for the slides that state no scale.", min=0.05, max=4)]
Seed = Annotated[int, Option(help="One seed gives one result.", min=0, max=2**31 - 1)]
Out = Annotated[Path, Option(help="The folder to write to.", file_okay=False)]


@app.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = None,
    data_dir: DataDir = None,
    device: Device = None,
    browser: Browser = True,
    workers: Annotated[bool, Option(help="Run workers too. Without them, start `slidesage worker` apart.")] = True,
    slides: Annotated[
        list[Path] | None, Option(help="A folder from which slides may be read in place.", exists=True, file_okay=False)
    ] = None,
) -> None:
    """Start the web application."""
    from slidesage_cli.opening import open_site
    from slidesage_cli.serve import serve

    serve(
        open_site(data_dir=data_dir, device=device, slide_folders=slides), host, port, browser=browser, workers=workers
    )


@app.command()
def worker(
    queue: Annotated[list[str] | None, Option(help="heavy, checks or concepts. By default a process for each.")] = None,
    data_dir: DataDir = None,
    device: Device = None,
) -> None:
    """Run jobs for a server that shares this data folder."""
    from slidesage_cli.opening import open_site
    from slidesage_cli.workers import run_workers

    run_workers(open_site(data_dir=data_dir, device=device), queue or [])


@app.command()
def demo(
    out: Annotated[
        Path | None, Option(help="Write the results here and exit, with no browser.", file_okay=False)
    ] = None,
    tiles: Annotated[
        Path | None,
        Option(help="Real tiles at 20×, a sub-folder for each kind of tissue.", exists=True, file_okay=False),
    ] = None,
    patients: Annotated[int, Option(help="Each has one slide of 25 patches.", min=25, max=2000)] = 120,
    seed: Seed = 0,
    host: Host = "127.0.0.1",
    port: Port = None,
    data_dir: DataDir = None,
    device: Device = None,
    browser: Browser = True,
) -> None:
    """Analyse a simulated cohort with a planted effect."""
    from slidesage_cli.demo import begin_example, finish_example
    from slidesage_cli.opening import open_output, open_site
    from slidesage_cli.serve import serve

    site = open_output(out, device) if out else open_site(data_dir=data_dir, device=device)
    cohort_id = begin_example(site, patients, seed, tiles)
    if out:
        finish_example(site, cohort_id, out)
    else:
        serve(site, host, port, browser=browser, workers=True, page=f"/cohorts/{cohort_id}")


@app.command()
def embed(
    slides: Annotated[list[Path], Argument(metavar="SLIDE_OR_DIR...", exists=True)],
    out: Out,
    encoder: Encoder = None,
    patch_px: PatchPx = None,
    magnification: Magnification = None,
    mpp: Mpp = None,
    device: Device = None,
) -> None:
    """Write each slide's features to OUT/<slide>.h5. Run it again to resume."""
    from slidesage_cli.embed import embed_all
    from slidesage_cli.opening import analysis_settings, read_settings

    chosen = analysis_settings(encoder=encoder, patch_px=patch_px, magnification=magnification)
    embed_all(read_settings(device=device), slides, out, chosen, mpp)


@app.command()
def run(
    input_dir: Annotated[Path, Argument(help="A folder of slides.", exists=True, file_okay=False)],
    outcomes: Annotated[Path, Option(help="A CSV, TSV or Excel table.", exists=True, dir_okay=False)],
    out: Out,
    encoder: Encoder = None,
    concepts: Annotated[
        Path | None,
        Option(help="A text file of terms, or a folder with a sub-folder of images for each concept.", exists=True),
    ] = None,
    templates: Annotated[
        Path | None, Option(help="A text file of prompts with CLASSNAME in each.", exists=True, dir_okay=False)
    ] = None,
    patient: Annotated[str | None, Option("--id", help="The column of patient ids.")] = None,
    time: Annotated[str | None, Option(help="The column of times to the event or to the last follow-up.")] = None,
    event: Annotated[str | None, Option(help="The column that says whether the event happened.")] = None,
    event_value: Annotated[list[str] | None, Option(help="A value that means that it did. May be repeated.")] = None,
    slide: Annotated[
        str | None, Option(help="The column of slide names. Without one, file names are matched to ids.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet. By default the first.")] = None,
    decimal: Annotated[
        str | None, Option(help="The table's decimal mark, where its values do not show it: . or ,")
    ] = None,
    patch_px: PatchPx = None,
    magnification: Magnification = None,
    mpp: Mpp = None,
    one_slide_each: Annotated[
        bool, Option("--one-slide-each", help="Draw one slide per patient instead of pooling.")
    ] = False,
    seed: Seed = 0,
    quick: Annotated[bool, Option("--quick", help="Train one setting instead of nine.")] = False,
    device: Device = None,
) -> None:
    """Train and explain a survival model. Run it again to resume."""
    from slidesage_cli.columns import ColumnOptions
    from slidesage_cli.opening import analysis_settings
    from slidesage_cli.run import Inputs, run

    columns = ColumnOptions(patient, time, event, event_value, slide, sheet, decimal)
    chosen = analysis_settings(
        encoder=encoder,
        patch_px=patch_px,
        magnification=magnification,
        one_slide_each=one_slide_each,
        seed=seed,
        quick=quick,
    )
    run(Inputs(input_dir, outcomes, columns, concepts, templates, mpp), chosen, out, device)


@app.command()
def doctor(data_dir: DataDir = None, device: Device = None) -> None:
    """Check this installation, and list the encoders."""
    from slidesage_cli.doctor import examine
    from slidesage_cli.opening import read_settings

    examine(read_settings(data_dir=data_dir, device=device))


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # Otherwise torch's threads spin while they wait for each other, and crawl as soon as anything else wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    try:
        app()
    except SlideSageError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} cannot be read or written ({error.strerror or error}).")
