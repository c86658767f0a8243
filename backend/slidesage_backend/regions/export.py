"""A slide's regions, and its outlines as they stand with their corrections, for QuPath."""

from collections.abc import Sequence
from dataclasses import replace

from slidesage.outlines.classes import COMPLETE
from slidesage.outlines.corrections import superseded
from slidesage.outlines.drafts import UNCLASSIFIED
from slidesage.outlines.shapes import Outline, Outlines
from slidesage_backend.regions.frozen import corrections_of, outline_name, thawed
from slidesage_backend.regions.tables import Region

_CLASSES = {"note": UNCLASSIFIED, "include": "Include", "exclude": "Exclude", "complete": COMPLETE}


def exported(regions: Sequence[Region], outlines: Outlines) -> Outlines:
    gone = superseded(outlines.objects, corrections_of(regions).thawed())
    kept = [outline for outline, is_gone in zip(outlines.objects, gone, strict=True) if not is_gone]
    drawn = [
        Outline(
            name=region.label or outline_name(region),
            label=_CLASSES.get(region.role) or region.structure or UNCLASSIFIED,
            shape=thawed(region.shape),
            comment=region.comment,
        )
        for region in regions
        if region.role != "rejected"
    ]
    return replace(outlines, objects=(*kept, *drawn))
