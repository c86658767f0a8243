import uuid

from pydantic import Field
from sqlalchemy.orm import Session

from slidesage.outlines.classes import COMPLETE, STRUCTURES, class_title, classes_of
from slidesage_backend.jobs.service import jobs_by_key
from slidesage_backend.outlines.service import CohortOutlines, Outlined, outlined
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.regions.service import Tallies
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.slides.tables import Slide

_NO_SLIDE = "No slide has the name that this file's name starts with. Add the slide, or rename the file."


class LayerClassesIn(Input):
    classes: dict[str, Name | None]
    """By layer: any name, `complete` for regions in which every structure is outlined, or null to leave it out."""


class OutlineScaleIn(Input):
    scale: float = Field(ge=0.001, le=1000)
    """Multiplies the file's coordinates."""


class StructureOut(Output):
    name: str
    title: str


class LayerOut(Output):
    name: str
    outlines: int
    structure: str | None


class SlideOutlines(Output):
    """A slide's outlines, once they are fitted to it or predicted."""

    key: str
    counts: dict[str, int]
    predicted: int
    complete_regions: int
    notes: list[str]
    """What was repaired or left out, by name."""
    samples: list[str]
    """The class of each object that previews can be made of."""


class OutlineFileOut(Output):
    id: uuid.UUID
    name: str
    format: str | None
    scale: float
    slide_id: uuid.UUID | None
    slide: str | None
    checking: bool
    problem: str | None
    fitted: SlideOutlines | None


class DrawnOut(Output):
    """What was outlined or corrected on one slide in the viewer."""

    slide_id: uuid.UUID
    slide: str
    outlines: int
    rejected: int
    complete_regions: int


class OutlinesOut(Output):
    files: list[OutlineFileOut]
    drawn: list[DrawnOut]
    layers: list[LayerOut]
    structures: list[StructureOut]
    """Those of the presets, and the others that are in use."""
    slides_without: list[str]


def slide_outlines(key: str, found: Outlined) -> SlideOutlines:
    return SlideOutlines.model_validate(dict(found, key=key))


def structures_out(names: list[str]) -> list[StructureOut]:
    return [StructureOut(name=name, title=class_title(name)) for name in dict.fromkeys(names) if name != COMPLETE]


def outlines_out(db: Session, cohort: CohortOutlines, drawn: Tallies) -> OutlinesOut:
    keys = {slide_id: step.key for slide_id, step in cohort.fits.items()}
    fitted, jobs = outlined(db, list(keys.values())), jobs_by_key(db, keys.values())

    def file_out(file: OutlineFile) -> OutlineFileOut:
        slide = cohort.slide_of[file.id]
        key, scan = (keys.get(slide.id, ""), cohort.scans.get(slide.id)) if slide else ("", _NO_SLIDE)
        unfit = fitted[key].problem if key in fitted else jobs[key].error if key in jobs else None
        problem = file.check_error or (scan if isinstance(scan, str) else unfit)
        return OutlineFileOut(
            id=file.id,
            name=file.name,
            format=file.check_result.summary["format"] if file.check_result else None,
            scale=file.scale,
            slide_id=slide.id if slide else None,
            slide=slide.name if slide else None,
            checking=file.is_being_read or not (problem or key in fitted),
            problem=problem,
            fitted=slide_outlines(key, fitted[key]) if key in fitted and not problem else None,
        )

    def drawn_out(slide: Slide) -> DrawnOut:
        roles = drawn.by_slide[slide.id]
        counts = {"outlines": roles["outline"], "rejected": roles["rejected"], "complete_regions": roles["complete"]}
        return DrawnOut(slide_id=slide.id, slide=slide.name, **counts)

    in_viewer = [drawn_out(slide) for slide in cohort.slides if slide.id in drawn.by_slide]
    having = {slide.id for slide in cohort.slide_of.values() if slide} | {s.slide_id for s in in_viewer if s.outlines}
    return OutlinesOut(
        files=[file_out(file) for file in sorted(cohort.files, key=lambda file: file.name)],
        drawn=in_viewer,
        layers=[LayerOut(name=name, outlines=n, structure=cohort.classes[name]) for name, n in cohort.layers.items()],
        structures=structures_out([*STRUCTURES, *classes_of(cohort.classes), *drawn.structures]),
        slides_without=[slide.name for slide in cohort.slides if slide.id not in having],
    )
