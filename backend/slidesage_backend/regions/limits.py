"""The part of each slide that an analysis is limited to: regions that are drawn, and layers of imported files."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict
from sqlalchemy.orm import Session

from slidesage.errors import OutlineError
from slidesage.outlines.classes import class_name
from slidesage.outlines.corrections import corrected
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.placing import frame_of
from slidesage.outlines.reading import read_drawing
from slidesage.outlines.regions import united
from slidesage.outlines.shapes import Outline, Outlines, Shape
from slidesage.wording import listed
from slidesage_backend.analyses.sources import Scan
from slidesage_backend.artifacts.files import MASK
from slidesage_backend.artifacts.morphometry_steps import DRAWING
from slidesage_backend.outlines.service import CohortOutlines, outlines_of
from slidesage_backend.outlines.tables import OutlineFile
from slidesage_backend.regions.frozen import FrozenCorrections, corrections_of, thawed
from slidesage_backend.regions.service import regions_in
from slidesage_backend.regions.tables import Region
from slidesage_backend.site import Site
from slidesage_backend.slides.files import open_slide


class Imported(BaseModel):
    """Some layers of one file. Its outlines stay in their artifact, since there may be thousands."""

    model_config = ConfigDict(frozen=True)

    name: str
    drawing: str
    scale: float
    layers: dict[str, str]
    """The class of each."""


class Area(BaseModel):
    model_config = ConfigDict(frozen=True)

    drawn: tuple[str, ...] = ()
    imported: tuple[Imported, ...] = ()
    corrections: FrozenCorrections = FrozenCorrections()

    @property
    def is_given(self) -> bool:
        return bool(self.drawn or self.imported or self.corrections.drawn)


class SlideLimit(BaseModel):
    """It names no path, id or time, so it can be part of a key as it is."""

    model_config = ConfigDict(frozen=True)

    include: Area = Area()
    exclude: Area = Area()

    @property
    def reads(self) -> list[str]:
        """The artifacts that `shapes_of_limit` needs."""
        return sorted({file.drawing for area in (self.include, self.exclude) for file in area.imported})


@dataclass(frozen=True)
class Shapes:
    """In level-0 pixels. None where the slide has nothing of the kind."""

    include: Shape | None
    exclude: Shape | None


def limits_of(
    db: Session, cohort_id: uuid.UUID, *, drawn: bool, include: Collection[str] = (), exclude: Collection[str] = ()
) -> dict[uuid.UUID, SlideLimit]:
    """By slide, for those that have something to include or to exclude.

    `drawn` takes the regions that were drawn for this. `include` and `exclude` name layers or classes of outlines.
    """
    limiting = regions_in(db, cohort_id, ("include", "exclude")) if drawn else {}
    if not (limiting or include or exclude):
        return {}
    cohort = outlines_of(db, cohort_id)
    if include or exclude:
        cohort.require_ready()
    outlined = regions_in(db, cohort_id, ("outline", "rejected")) if include or exclude else {}
    _check_names(cohort, [region for regions in outlined.values() for region in regions], [*include, *exclude])
    files: dict[uuid.UUID, list[OutlineFile]] = {slide.id: [] for slide in cohort.slides}
    for file in sorted(cohort.files, key=lambda file: file.name):
        if slide := cohort.slide_of[file.id]:
            files[slide.id].append(file)

    def area(slide_id: uuid.UUID, role: str, names: Collection[str]) -> Area:
        layers = {
            layer: structure or class_name(layer)
            for layer, structure in cohort.classes.items()
            if layer in names or structure in names
        }
        imported = tuple(
            Imported(name=file.name, drawing=file.check_key, scale=file.scale, layers=own)
            for file in files[slide_id]
            if (own := {layer: layers[layer] for layer, count in file.layers.items() if count and layer in layers})
        )
        classes, regions = {*names, *layers.values()}, outlined.get(slide_id, [])
        of_class = corrections_of(region for region in regions if region.structure in classes)
        moved_out = corrections_of(r for r in regions if r.replaces and r.replaces["structure"] in classes)
        return Area(
            drawn=tuple(sorted(region.shape for region in limiting.get(slide_id, []) if region.role == role)),
            imported=imported,
            corrections=of_class.model_copy(update={"replaced": moved_out.replaced}),
        )

    limits = {
        id_: SlideLimit(include=area(id_, "include", include), exclude=area(id_, "exclude", exclude)) for id_ in files
    }
    return {id_: limit for id_, limit in limits.items() if limit.include.is_given or limit.exclude.is_given}


def shapes_of_limit(site: Site, limit: SlideLimit, scan: Scan | None) -> Shapes:
    """Imported outlines are placed as for morphometry, which takes the slide. Those that miss it raise."""

    def shape(area: Area) -> Shape | None:
        if not area.is_given:
            return None
        imported = tuple(outline for file in area.imported for outline in _placed(site, file, scan))
        outlines = corrected(Outlines((), imported), area.corrections.thawed()).objects
        return united([*map(thawed, area.drawn), *(outline.shape for outline in outlines)])

    return Shapes(shape(limit.include), shape(limit.exclude))


def _check_names(cohort: CohortOutlines, drawn: Sequence[Region], names: Sequence[str]) -> None:
    """A file that cannot be read may hold the pen marks, and its slide would be analysed with them."""
    if names and (unread := [file.name for file in cohort.files if file.check_error and cohort.slide_of[file.id]]):
        raise OutlineError(f"Some files of outlines cannot be read: {listed(unread)}. Replace or remove them.")
    known = {*cohort.classes, *cohort.classes.values(), *(region.structure for region in drawn)}
    if unknown := [name for name in names if name not in known]:
        raise OutlineError(f"No outlines have the layer or class {listed(unknown)}. Add them, or choose another.")


def _placed(site: Site, file: Imported, scan: Scan | None) -> list[Outline]:
    if scan is None:
        raise OutlineError(f"'{file.name}' cannot be placed without its slide. Add the slide.")
    with Image.open(site.artifact(scan.survey) / MASK) as mask:
        frame = frame_of(open_slide(site, scan.files), scan.mpp, np.asarray(mask))
    drawing = read_drawing(site.artifact(file.drawing) / DRAWING, file.name)
    # Every layer has a say in where the file lies, since pen marks alone are off the tissue wherever it does.
    numbers = {layer: f"layer_{number}" for number, layer in enumerate(drawing.layers)}
    classes = {numbers[layer]: structure for layer, structure in file.layers.items()}
    placed = fit_to_slide(drawing, numbers, frame, file.scale).objects
    return [replace(outline, label=classes[outline.label]) for outline in placed if outline.label in classes]
