"""`slidesage embed`."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from slidesage.errors import SlideError, SlideSageError
from slidesage.features.embedding import PatchEncoder, embed_slide
from slidesage.features.store import FeatureSpace, Origin, feature_space, was_made_from
from slidesage.files import content_hash
from slidesage.progress import Progress
from slidesage.slides.file_sets import slide_files
from slidesage.slides.finding import name_of
from slidesage.slides.patches import patch_grid
from slidesage.slides.reader import Slide
from slidesage.slides.survey import survey_slide
from slidesage.wording import counted, listed
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.settings import Settings
from slidesage_cli.display import console, progress_display
from slidesage_cli.finding import slides_in
from slidesage_worker.loaded import weights_of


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

    taken = (out / f"{name}.h5" for name in names.values())
    if not overwrite and (others := [file.name for file in taken if file.exists() and not was_made_from(file, space)]):
        raise SlideSageError(
            f"{out} has other features under {listed(others)}. Choose another --out, or pass --overwrite."
        )

    failed = []
    out.mkdir(parents=True, exist_ok=True)
    with progress_display() as show:
        for number, path in enumerate(paths):

            def progress(done: float, number: int = number) -> None:
                show("Embedding patches", (number + done) / len(paths), f"slide {number + 1:,} of {len(paths):,}", None)

            try:
                with tempfile.TemporaryDirectory(prefix=".pyramid-", dir=out) as pyramid:
                    print(_embed(path, Path(pyramid), tower, space, out, mpp, progress))
            except SlideError as error:
                console.print(f"{path.name}: {error}")
                failed.append(path.name)
    if failed:
        raise SlideSageError(
            f"{counted(len(failed), 'slide')} of {len(paths):,} could not be embedded: {listed(failed)}."
        )


def _embed(
    path: Path,
    pyramid: Path,
    tower: PatchEncoder,
    space: FeatureSpace,
    out: Path,
    mpp: float | None,
    progress: Progress,
) -> Path:
    survey = survey_slide(path, if_unstated_mpp=mpp, pyramid=pyramid)
    if survey.status != "ok" or survey.mask is None or survey.mpp is None:
        raise SlideError(f"{survey.problem} Pass --mpp." if survey.status == "needs_scale" else survey.problem)
    slide, name = Slide(path, pyramid), name_of(path)
    origin = Origin(name, content_hash(slide_files(path)), survey.mpp, slide.width_px, slide.height_px)
    if not was_made_from(features := out / f"{name}.h5", space, origin):
        grid = patch_grid(survey.mask, slide.width_px, slide.height_px, survey.mpp, space.patch)
        identity = sha256(repr((space, origin)).encode() + grid.corners_px.tobytes()).hexdigest()[:32]
        journal = out / f".{identity}.journal"
        embedded = embed_slide(slide, grid, tower, space, origin, out=features, journal=journal, progress=progress)
        journal.unlink()
        if embedded.damaged:
            console.print(f"{path.name}: skipped {embedded.damaged:,} of {len(grid):,} patches, which are damaged.")
    return features
