"""`slidesage morphometry`: register slides and outlines in a data folder, and measure them as the server does."""

import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.files import written_whole
from slidesage.outlines.classes import class_name, class_title
from slidesage.outlines.reading import OUTLINE_SUFFIXES
from slidesage.segmentation.cards import QUICK, Settings
from slidesage.wording import counted, listed
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.analyses.status import Stage
from slidesage_backend.artifacts import morphometry_steps as files
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.morphometry import service
from slidesage_backend.morphometry.plan import Result
from slidesage_backend.morphometry.schemas import MeasuredOut, measured_out
from slidesage_backend.morphometry.settings import MeasurementSettings
from slidesage_backend.morphometry.tables import Measurement
from slidesage_backend.outlines.files import add_in_place, find_outline_files
from slidesage_backend.outlines.service import choose_classes, outlines_of, request_fits
from slidesage_backend.outlines.tables import LayerChoice, OutlineFile
from slidesage_backend.runs.service import cancel
from slidesage_backend.segmenters import service as segmenters
from slidesage_backend.segmenters.tables import SavedSegmenter
from slidesage_backend.site import Site
from slidesage_cli import registering, runs
from slidesage_cli.display import console
from slidesage_cli.finding import slides_in
from slidesage_cli.in_process import run_showing
from slidesage_cli.opening import open_output

_PREDICTED = "predicted"


@dataclass(frozen=True)
class Inputs:
    slides: Path
    mpp: float | None
    outlines: Path | None
    layers: list[str]
    """Each as `LAYER=CLASS`."""
    scale: float
    segmenter: Path | None
    train: bool
    quick: bool


def measure(inputs: Inputs, settings: MeasurementSettings, out: Path, device: str | None) -> None:
    _check(inputs, out)
    site = open_output(out, device)
    with site.writing() as db:
        cohort_id = _register(db, site, inputs)
    run_showing(site, runs.checking)
    with site.writing() as db:
        _choose_classes(db, cohort_id, inputs.layers)
    segmenter = _segmenter(site, cohort_id, inputs, out)
    with site.writing() as db:
        measurement = service.measurement_of(db, cohort_id)
        measurement.stored_settings = settings.model_copy(update={"segmenter": segmenter}).model_dump(mode="json")
        service.start(db, measurement)
    runs.finish(site, Measurement, measurement.id, service.plan_of)
    with site.reading() as db:
        result = Result.model_validate(db.get_one(Measurement, measurement.id).result)
        _write(site, result, measured_out(db, site, result), out)


def _check(inputs: Inputs, out: Path) -> None:
    if not (inputs.outlines or inputs.segmenter):
        raise SlideSageError("Pass --outlines, or --segmenter to predict them.")
    if inputs.segmenter and inputs.train:
        raise SlideSageError("Pass --segmenter to apply a saved one, or --train-segmenter, but not both.")
    if inputs.outlines and (inputs.segmenter or inputs.train):
        given, written = inputs.outlines.resolve(), (out / _PREDICTED).resolve()
        if given.is_relative_to(written) or written.is_relative_to(given):
            raise SlideSageError(
                f"Predicted outlines would go to {out / _PREDICTED}, and replace or be taken for those in "
                f"{inputs.outlines}. Choose another --out."
            )


def _register(db: Session, site: Site, inputs: Inputs) -> uuid.UUID:
    found = find_outline_files(site, [inputs.outlines.resolve()] if inputs.outlines else [])
    # Label masks are TIFFs too, and may lie in a folder of outlines among the slides.
    apart = inputs.outlines and not inputs.slides.resolve().is_relative_to(inputs.outlines.resolve())
    masks = {state.path for state in found} if apart else set()
    slides = [path for path in slides_in(inputs.slides) if str(path) not in masks]
    cohort = runs.own_cohort(db, inputs.slides.resolve().name or "Cohort")
    cancel(db, service.measurement_of(db, cohort.id), service.plan_of)
    registering.register_slides(db, site, cohort, slides, inputs.mpp, "colour")
    given = add_in_place(db, cohort.id, found)
    if inputs.outlines and not given:
        raise SlideSageError(
            f"There are no outlines in {inputs.outlines}. Their names end in one of {', '.join(OUTLINE_SUFFIXES)}."
        )
    for file in all_within(db, cohort.id, OutlineFile):
        if file in given:
            file.scale = inputs.scale
        elif Path(file.file["path"]).is_absolute():  # Otherwise it was uploaded, and may be the only copy.
            db.delete(file)
    return cohort.id


def _choose_classes(db: Session, cohort_id: uuid.UUID, options: list[str]) -> None:
    layers = outlines_of(db, cohort_id).layers
    chosen = {layer: name.strip() for layer, _, name in (option.rpartition("=") for option in options)}
    if chosen.keys() - layers.keys():
        raise SlideSageError(f"--layer takes LAYER=CLASS, where the layers are {listed(layers, 40) or 'none'}.")
    db.execute(delete(LayerChoice).filter_by(cohort_id=cohort_id))
    choose_classes(db, cohort_id, {layer: class_name(name) if name else None for layer, name in chosen.items()})
    cohort = outlines_of(db, cohort_id)
    for layer, name in cohort.classes.items():
        console.print(f"Layer '{layer}', with {counted(layers[layer], 'outline')}: {name or 'left out'}.")
    if strays := [file.name for file in cohort.files if cohort.slide_of[file.id] is None]:
        console.print(f"These files' names start with no slide's name, and were left out: {listed(strays, 50)}.")


def _segmenter(site: Site, cohort_id: uuid.UUID, inputs: Inputs, out: Path) -> uuid.UUID | None:
    if not (inputs.segmenter or inputs.train):
        return None
    request_fits(site, cohort_id)
    run_showing(site, runs.checking)
    with site.writing() as db:
        segmenter = registering.found_or_new(db, SavedSegmenter, owner_id=owner_id(db), name=registering.NAME)
        if inputs.segmenter:
            segmenters.take_from(db, site, segmenter, inputs.segmenter.resolve())
        else:
            segmenters.train(db, cohort_id, segmenter, QUICK if inputs.quick else Settings())

    def training(db: Session) -> list[Stage]:
        job = db.get_one(SavedSegmenter, segmenter.id).check_job
        return [Stage("Training the segmenter", "running", job.progress, job.seconds_left, None)] if job else []

    run_showing(site, training if inputs.train else runs.checking)
    with site.reading() as db:
        segmenter = db.get_one(SavedSegmenter, segmenter.id)
    if (card := segmenter.card) is None:
        raise SlideSageError(segmenter.check_error)
    if inputs.train:
        _copy(site.artifact(segmenter.check_key) / files.SEGMENTER, out / files.SEGMENTER)
        for name, score in card.scores.items():
            dice = "none" if score.dice is None else f"{score.dice:.2f}"
            print(f"{class_title(name)}, held out: Dice {dice}, {score.found:,} found of {score.outlined:,}.")
        console.print("\n".join(card.notes), end="\n" if card.notes else "")
    return segmenter.id


def _write(site: Site, result: Result, measured: MeasuredOut, out: Path) -> None:
    for name in (files.OBJECTS_CSV, files.SLIDES_CSV):
        _copy(site.artifact(result.table) / name, out / name)
    for slide in measured.slides:
        if slide.outlines.predicted and result.recipe.segmenter:  # Otherwise they are the input, corrected.
            _copy(site.artifact(slide.outlines.key) / files.OUTLINES, out / _PREDICTED / f"{slide.name}.geojson")
        for note in slide.notes:
            console.print(f"{slide.name}: {note}")
    for note in measured.notes:
        console.print(note)
    runs.name_left_out("slide", measured.left_out)
    objects = sum(sum(slide.outlines.counts.values()) for slide in measured.slides)
    predicted = sum(slide.outlines.predicted for slide in measured.slides)
    print(
        f"Measured {counted(objects, 'object')}{f', {predicted:,} of them predicted,' if predicted else ''} on "
        f"{counted(len(measured.slides), 'slide')}: {out / files.OBJECTS_CSV} and {out / files.SLIDES_CSV}."
    )


def _copy(source: Path, destination: Path) -> None:
    with written_whole(destination) as temporary:
        shutil.copyfile(source, temporary)
