"""`slidesage embed`."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from slidesage.devices import fast_precisions
from slidesage.encoders.fidelity import choose_precision, sample_patches
from slidesage.encoders.precision import EXACT, Precision
from slidesage.errors import SlideError, SlideSageError
from slidesage.features.embedding import PatchEncoder, embed_slide
from slidesage.features.store import FeatureSpace, Origin, feature_space, precision_of, was_made_from
from slidesage.files import content_hash
from slidesage.progress import Progress
from slidesage.slides.file_sets import slide_files
from slidesage.slides.finding import name_of
from slidesage.slides.patches import PatchGrid, PatchSize, patch_grid
from slidesage.slides.reader import Slide
from slidesage.slides.survey import survey_slide
from slidesage.wording import counted, listed
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.settings import Settings
from slidesage_cli.display import console, progress_display
from slidesage_cli.finding import slides_in
from slidesage_worker.loaded import weights_of


@dataclass(frozen=True)
class _Tiled:
    slide: Slide
    grid: PatchGrid
    mpp: float


def embed_all(
    settings: Settings, given: Sequence[Path], out: Path, chosen: AnalysisSettings, mpp: float | None, overwrite: bool
) -> None:
    """A slide that cannot be used does not stop the others, but does make the command fail at the end."""
    paths = slides_in(*given)
    names = {path: name_of(path) for path in paths}
    if shared := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise SlideSageError(f"Several slides are called {listed(shared)}, and would share one file. Rename them.")
    weights = weights_of(settings, chosen.encoder)
    tower, space = weights.image_tower(), feature_space(weights.spec, weights.sha256, chosen.patch(weights.spec))
    precision = _precision_in(out, space, chosen.exact, {f"{name}.h5" for name in names.values()}, overwrite)

    failed = []
    out.mkdir(parents=True, exist_ok=True)
    with progress_display() as show, tempfile.TemporaryDirectory(prefix=".pyramids-", dir=out) as scratch:
        pyramids = {path: Path(scratch, str(number)) for number, path in enumerate(paths)}
        sampled: dict[Path, _Tiled] = {}

        def tile(path: Path) -> _Tiled:
            return sampled.pop(path, None) or _tiled(path, pyramids[path], space.patch, mpp)

        def sample(path: Path) -> tuple[Slide, PatchGrid]:
            sampled[path] = tiled = tile(path)
            return tiled.slide, tiled.grid

        if precision is None and (fast := fast_precisions(tower.device)):
            show("Choosing the precision", 0, None, None)
            precision = choose_precision(tower, fast, sample_patches(paths, sample, space.patch_px)).precision
        space = replace(space, precision=precision or EXACT)
        for number, path in enumerate(paths):

            def progress(done: float, number: int = number) -> None:
                where = f"slide {number + 1:,} of {len(paths):,}, in {space.precision}"
                show("Embedding patches", (number + done) / len(paths), where, None)

            try:
                print(_embed(path, tile(path), tower.at(space.precision), space, out, progress))
            except SlideError as error:
                console.print(f"{path.name}: {error}")
                failed.append(path.name)
            shutil.rmtree(pyramids[path], ignore_errors=True)
    if failed:
        raise SlideSageError(
            f"{counted(len(failed), 'slide')} of {len(paths):,} could not be embedded: {listed(failed)}."
        )


def _precision_in(out: Path, space: FeatureSpace, exact: bool, written: set[str], overwrite: bool) -> Precision | None:
    """The folder is a cohort, so slides that are added to it get the precision of those that are there."""
    found = {file.name: precision_of(file, space) for file in sorted(out.glob("*.h5"))}
    usual = next((precision for precision, _ in Counter(filter(None, found.values())).most_common()), None)
    precision = EXACT if exact else usual
    if apart := [name for name, its in found.items() if its not in (None, precision) and name not in written]:
        raise SlideSageError(
            f"{out} has features that are not in {precision}, such as {listed(apart, 3)}, and a cohort must have one "
            "precision. Choose another --out, or include those slides and pass --overwrite."
        )
    others = [name for name, its in found.items() if name in written and (its is None or its != precision)]
    if others and not overwrite:
        raise SlideSageError(
            f"{out} has other features under {listed(others)}. Choose another --out, or pass --overwrite."
        )
    return precision


def _tiled(path: Path, pyramid: Path, patch: PatchSize, mpp: float | None) -> _Tiled:
    survey = survey_slide(path, if_unstated_mpp=mpp, pyramid=pyramid)
    if survey.status != "ok" or survey.mask is None or survey.mpp is None:
        raise SlideError(f"{survey.problem} Pass --mpp." if survey.status == "needs_scale" else survey.problem)
    slide = Slide(path, pyramid)
    return _Tiled(slide, patch_grid(survey.mask, slide.width_px, slide.height_px, survey.mpp, patch), survey.mpp)


def _embed(path: Path, tiled: _Tiled, tower: PatchEncoder, space: FeatureSpace, out: Path, progress: Progress) -> Path:
    slide, grid, name = tiled.slide, tiled.grid, name_of(path)
    origin = Origin(name, content_hash(slide_files(path)), tiled.mpp, slide.width_px, slide.height_px)
    if not was_made_from(features := out / f"{name}.h5", space, origin):
        identity = sha256(repr((space, origin)).encode() + grid.corners_px.tobytes()).hexdigest()[:32]
        journal = out / f".{identity}.rows"
        embedded = embed_slide(slide, grid, tower, space, origin, out=features, journal=journal, progress=progress)
        journal.unlink()
        if embedded.damaged:
            console.print(f"{path.name}: skipped {embedded.damaged:,} of {len(grid):,} patches, which are damaged.")
    return features
