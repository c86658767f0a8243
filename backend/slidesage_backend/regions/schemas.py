import uuid
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from slidesage.outlines.classes import COMPLETE, class_name
from slidesage.outlines.regions import Polygons
from slidesage_backend.regions.frozen import thawed
from slidesage_backend.regions.tables import Kind, Region, Role
from slidesage_backend.schema import Input, Name, Output

MOST_REGIONS = 20_000
MOST_VERTICES = 50_000


def _drawable(polygons: Polygons) -> Polygons:
    """They go back to the viewer as they came."""
    if not all(rings and all(len(ring) >= 3 for ring in rings) for rings in polygons):
        raise ValueError("each part needs a ring, and each ring three vertices")
    if sum(len(ring) for rings in polygons for ring in rings) > MOST_VERTICES:
        raise ValueError(f"a region may have {MOST_VERTICES:,} vertices")
    return polygons


def _structure(text: str) -> str:
    if (name := class_name(text)) == COMPLETE:
        raise ValueError(f"'{COMPLETE}' is a role, so choose another name for the class")
    return name


Geometry = Annotated[Polygons, AfterValidator(_drawable)]
Structure = Annotated[Name, AfterValidator(_structure)]


class Original(Input):
    """An imported or predicted outline, as it was when it was corrected."""

    structure: Structure
    polygons: Geometry


class RegionIn(Input):
    id: uuid.UUID
    """Made by the client."""
    kind: Kind = "polygon"
    polygons: Geometry
    """As in a GeoJSON MultiPolygon, in level-0 pixels from the slide's corner."""
    role: Role = "note"
    structure: Structure | None = None
    """The class of an `outline`, or of the outline that is `rejected`."""
    replaces: Original | None = None
    label: Annotated[str, StringConstraints(max_length=255, pattern=r"^[^\x00-\x1f]*$")] = ""
    comment: Annotated[str, StringConstraints(max_length=10_000, pattern=r"^[^\x00]*$")] = ""

    @model_validator(mode="after")
    def _has_its_class(self) -> Self:
        if self.role in ("outline", "rejected") and self.structure is None:
            raise ValueError("an outline needs a class, given as `structure`")
        return self


class RegionChanges(Input):
    put: list[RegionIn] = Field([], max_length=MOST_REGIONS)
    """Each is added, or takes the place of the one with its id."""
    delete: list[uuid.UUID] = Field([], max_length=MOST_REGIONS)


class RegionOut(Output):
    id: uuid.UUID
    kind: Kind
    polygons: Polygons
    role: Role
    structure: str | None
    replaces: Original | None
    label: str
    comment: str
    area_px2: float
    """Of all that it goes round, once. Multiply by the square of the slide's µm/px."""
    perimeter_px: float


def region_out(region: Region) -> RegionOut:
    shape, fields = thawed(region.shape), {name: getattr(region, name) for name in RegionIn.model_fields}
    return RegionOut(**fields, area_px2=shape.area, perimeter_px=shape.length)
