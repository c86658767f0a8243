import uuid

from sqlalchemy.orm import Session

from slidesage.morphometry.aggregation import PERCENTAGES
from slidesage.morphometry.definitions import DEFINITIONS
from slidesage.morphometry.explanation import rounded
from slidesage.outcomes.roster import LeftOut
from slidesage_backend.artifacts.summaries import summaries
from slidesage_backend.morphometry import service
from slidesage_backend.morphometry.plan import Result
from slidesage_backend.morphometry.settings import DefinitionName, MeasurementSettings
from slidesage_backend.outlines.schemas import SlideOutlines, StructureOut, slide_outlines, structures_out
from slidesage_backend.outlines.service import outlined
from slidesage_backend.runs.schemas import RunOut
from slidesage_backend.schema import Output
from slidesage_backend.site import Site


class MeasurementOut(RunOut):
    settings: MeasurementSettings


class MeasuredSlideOut(Output):
    id: uuid.UUID
    name: str
    outlines: SlideOutlines
    percentages: dict[str, float | None]
    """By title."""
    notes: list[str]


class MeasuredOut(Output):
    definition: DefinitionName
    features: int
    structures: list[StructureOut]
    slides: list[MeasuredSlideOut]
    left_out: list[LeftOut]
    notes: list[str]


def measured_out(db: Session, site: Site, result: Result) -> MeasuredOut:
    outlines = outlined(db, [slide.outlines for slide in result.slides])
    objects = summaries(db, (slide.objects for slide in result.slides))
    table = service.stored_table(site, result.table)
    shares = {PERCENTAGES[name].title: values for name, values in table.tallies.items() if name in PERCENTAGES}
    mpps = [result.recipe.scans[slide.name].mpp for slide in result.slides]
    return MeasuredOut(
        definition=result.recipe.settings.definition,
        features=len(table.columns),
        structures=structures_out([column.structure for column in table.columns if column.structure]),
        slides=[
            MeasuredSlideOut(
                id=slide.id,
                name=slide.name,
                outlines=slide_outlines(slide.outlines, outlines[slide.outlines]),
                percentages={
                    title: rounded(values[table.slides.index(slide.name)]) for title, values in shares.items()
                },
                notes=objects[slide.objects]["notes"],
            )
            for slide in result.slides
        ],
        left_out=result.left_out,
        notes=[*DEFINITIONS[table.definition].doubts(mpps), *table.notes],
    )
