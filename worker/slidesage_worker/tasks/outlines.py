import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
from PIL import Image

from slidesage.arrays import Flags
from slidesage.errors import OutlineError, SlideError
from slidesage.morphometry.pictures import sample_objects
from slidesage.outlines.combining import completed, merged
from slidesage.outlines.corrections import corrected
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.packing import packed
from slidesage.outlines.placing import frame_of
from slidesage.outlines.reading import read_drawing
from slidesage.outlines.shapes import Outlines, shapes_of
from slidesage.outlines.storage import load_outlines, save_outlines
from slidesage.segmentation.cards import BACKBONE
from slidesage.segmentation.examples import Example
from slidesage.slides.reader import Slide
from slidesage_backend.artifacts import morphometry_steps as steps
from slidesage_backend.artifacts.files import MASK
from slidesage_backend.outlines.service import Outlined
from slidesage_backend.regions.frozen import FrozenCorrections
from slidesage_backend.slides.files import open_slide
from slidesage_worker.loaded import fetched
from slidesage_worker.work import Made, Work


def read(step: steps.ReadOutlines, work: Work) -> Made:
    """It keeps a copy, so that a file which is later edited in place cannot change what was made of it."""
    drawing = read_drawing(path := work.site.root / step.file.path, step.name)
    shutil.copyfile(path, work.out / steps.DRAWING)
    layers = dict.fromkeys(drawing.layers, 0) | Counter(outline.label for outline in drawing.objects)
    return Made({"format": drawing.format, "layers": layers})


def fit(step: steps.FitOutlines, work: Work) -> Made:
    frame = frame_of(opened(step, work), step.slide_mpp, _tissue(step, work))

    def fitted(file: steps.Drawn) -> Outlines:
        drawing = read_drawing(work.site.artifact(file.drawing) / steps.DRAWING, file.name)
        return fit_to_slide(drawing, step.classes, frame, file.scale)

    try:
        return _save(merged({file.name: fitted(file) for file in step.drawn}), step, work)
    except OutlineError as error:
        return _unusable(step, error)


def find(step: steps.FindOutlines, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.segmentation.finding import find_outlines, tissue_region
    from slidesage.segmentation.network import load_segmenter

    device, slide = choose_device(work.site.settings.device), opened(step, work)
    segmenter = load_segmenter(work.site.artifact(step.segmenter) / steps.SEGMENTER, device)
    try:
        found = find_outlines(
            segmenter, slide, step.slide_mpp, tissue_region(_tissue(step, work), slide), work.progress
        )
    except SlideError as error:
        return _unusable(step, error)
    outlines = completed(stored(step.given, work), found) if step.given else found
    return _save(outlines, step, work)


def correct(step: steps.CorrectOutlines, work: Work) -> Made:
    given = stored(step.outlines, work) if step.outlines else Outlines(tuple(step.classes), ())
    return _save(corrected(given, step.corrections.thawed()), step, work, step.outlines)


def train(step: steps.TrainSegmenter, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.segmentation.network import save_segmenter
    from slidesage.segmentation.training import train_segmenter

    def example(one: steps.FitOutlines) -> Example:
        made = step.corrections.get(one.name, FrozenCorrections()).thawed()
        outlines = corrected(stored(one.key, work) if one.drawn else Outlines((), ()), made)
        checked = tuple(shapes_of((*made.drawn, *made.rejected)))
        return Example(one.name, opened(one, work), one.slide_mpp, outlines, step.patients.get(one.name), checked)

    examples = [example(one) for one in step.slides]
    (backbone, _), device = fetched(work.site.settings, BACKBONE), choose_device(work.site.settings.device)
    segmenter = train_segmenter(examples, backbone, step.settings, device, work.progress, work.scratch / "checkpoint")
    save_segmenter(segmenter, work.out / steps.SEGMENTER)
    return Made(segmenter.card.model_dump(mode="json"))


def take_segmenter(step: steps.ImportSegmenter, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.segmentation.network import load_segmenter

    shutil.copyfile(work.site.root / step.file.path, work.out / steps.SEGMENTER)
    return Made(load_segmenter(work.out / steps.SEGMENTER, choose_device("cpu")).card.model_dump(mode="json"))


def opened(step: steps.OnSlide, work: Work) -> Slide:
    return open_slide(work.site, step.files)


def stored(key: str, work: Work) -> Outlines:
    return load_outlines(work.site.artifact(key) / steps.OUTLINES)


def _tissue(step: steps.OnSlide, work: Work) -> Flags:
    with Image.open(work.site.artifact(step.survey) / MASK) as mask:
        return np.asarray(mask)


def _save(outlines: Outlines, step: steps.OnSlide, work: Work, corrects: str | None = None) -> Made:
    """A few objects are also kept apart, so that a preview need not read twenty thousand."""
    samples = tuple(outlines.objects[number] for number in sample_objects(outlines))
    save_outlines(outlines, work.out / steps.OUTLINES)
    (work.out / steps.PACKED).write_bytes(packed(outlines))
    save_outlines(replace(outlines, objects=samples, complete=()), work.out / steps.SAMPLES)
    summary = Outlined(
        slide_sha256=step.slide_sha256,
        counts={label: len(outlines.of(label)) for label in outlines.classes},
        predicted=sum(outline.predicted for outline in outlines.objects),
        complete_regions=len(outlines.complete),
        notes=list(outlines.notes),
        samples=[outline.label for outline in samples],
        corrects=corrects,
    )
    return Made(summary.model_dump())


def _unusable(step: steps.OnSlide, error: Exception) -> Made:
    return Made(Outlined(slide_sha256=step.slide_sha256, problem=str(error)).model_dump())
