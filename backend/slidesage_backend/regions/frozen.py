"""Regions as recipes and steps hold them: by value, so that a later change cannot alter a run."""

from collections.abc import Iterable

import shapely
from pydantic import BaseModel, ConfigDict

from slidesage.outlines.corrections import Corrections
from slidesage.outlines.regions import shape_of
from slidesage.outlines.shapes import Outline, Shape
from slidesage_backend.regions.tables import Region, Role

CORRECTING: tuple[Role, ...] = ("outline", "rejected", "complete")


class FrozenOutline(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    structure: str
    shape: str

    def thawed(self) -> Outline:
        return Outline(self.name, self.structure, thawed(self.shape))


class FrozenCorrections(BaseModel):
    """It holds no label or comment, so that writing one leaves measurements up to date."""

    model_config = ConfigDict(frozen=True)

    drawn: tuple[FrozenOutline, ...] = ()
    replaced: tuple[FrozenOutline, ...] = ()
    rejected: tuple[FrozenOutline, ...] = ()
    complete: tuple[str, ...] = ()

    def thawed(self) -> Corrections:
        outlines = (tuple(one.thawed() for one in some) for some in (self.drawn, self.replaced, self.rejected))
        drawn, replaced, rejected = outlines
        return Corrections(drawn, replaced, rejected, tuple(map(thawed, self.complete)))


def frozen(shape: Shape) -> str:
    return str(shapely.to_wkb(shape, hex=True, byte_order=1))


def thawed(shape: str) -> Shape:
    return shapely.from_wkb(shape)


def outline_name(region: Region) -> str:
    """In tables of objects, and in notes."""
    return f"{'rejected' if region.role == 'rejected' else 'drawn'} {region.id.hex[:8]}"


def corrections_of(regions: Iterable[Region]) -> FrozenCorrections:
    ordered = sorted(regions, key=lambda region: region.id)

    def outlines(role: Role) -> tuple[FrozenOutline, ...]:
        having = (region for region in ordered if region.role == role)
        return tuple(FrozenOutline(name=outline_name(r), structure=r.structure or "", shape=r.shape) for r in having)

    originals = (region.replaces for region in ordered if region.role == "outline" and region.replaces)
    return FrozenCorrections(
        drawn=outlines("outline"),
        replaced=tuple(
            FrozenOutline(name="", structure=one["structure"], shape=frozen(shape_of(one["polygons"])))
            for one in originals
        ),
        rejected=outlines("rejected"),
        complete=tuple(region.shape for region in ordered if region.role == "complete"),
    )
