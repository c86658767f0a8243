"""The commands and their options."""

import gc
import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from slidesage.errors import SlideSageError
from slidesage_cli.backup_options import backup, migrate, restore
from slidesage_cli.fuse_options import fuse
from slidesage_cli.health import health
from slidesage_cli.inspect_options import inspect
from slidesage_cli.invite import invite
from slidesage_cli.morphometry_options import morphometry
from slidesage_cli.options import Browser, DataDir, Device, Encoder, Host, Magnification, Mpp, Out, PatchPx, Port, Seed
from slidesage_cli.run_options import Exact, run

app = typer.Typer(
    help="Survival models from whole-slide images, explained in the words of histology.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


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
    exact: Exact = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace features of another encoder or tool.")] = False,
    device: Device = None,
) -> None:
    """Write each slide's features to OUT/<slide>.h5. Run it again to resume."""
    from slidesage_cli.embed import embed_all
    from slidesage_cli.opening import analysis_settings, read_settings

    settings = read_settings(device=device)
    chosen = analysis_settings(settings, encoder=encoder, patch_px=patch_px, magnification=magnification, exact=exact)
    embed_all(settings, slides, out, chosen, mpp, overwrite)


app.command()(run)
app.command()(morphometry)
app.command()(fuse)
app.command()(inspect)
app.command()(invite)
app.command()(migrate)
app.command()(backup)
app.command()(restore)
app.command()(health)


@app.command()
def doctor(data_dir: DataDir = None, device: Device = None) -> None:
    """Check this installation, and list the encoders."""
    from slidesage_cli.doctor import examine
    from slidesage_cli.opening import read_settings

    examine(read_settings(data_dir=data_dir, device=device))


def main() -> None:
    gc.set_threshold(10_000)  # At the usual 700, a fifth of the start goes to searching fresh modules for garbage.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # Otherwise torch's and NumPy's threads spin while they wait, and crawl as soon as anything else wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has a minus sign, or a patient's letters.
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    try:
        app()
    except SlideSageError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} cannot be read or written ({error.strerror or error}).")
    except Exception as error:
        from slidesage_backend.operations.faults import is_database_away, is_disk_full

        if is_database_away(error):
            sys.exit("The database does not answer. Check that it runs, and run the command again.")
        if not is_disk_full(error):
            raise
        sys.exit("The disk is full. Free some space, and run the command again.")
