import uuid
from typing import Literal

from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.features.importing.layout import Layout
from slidesage_backend.features.service import files_of, shared_space
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.schema import Input, Name, Output
from slidesage_backend.slides.service import slides_of


class FeatureSetIn(Input):
    name: Name
    encoder: Name | None = None
    """A name from `/encoders`, or `other`. Null leaves it to what the files state."""
    layout: Layout = Layout()


class FeatureFileOut(Output):
    id: uuid.UUID
    name: str
    status: Literal["checking", "ok", "refused"]
    problem: str | None
    tool: str | None
    patches: int | None
    dimensions: int | None
    has_coordinates: bool
    has_slide: bool


class FeatureSetOut(Output):
    id: uuid.UUID
    name: str
    encoder: str | None
    layout: Layout
    resolved_encoder: str | None
    """The encoder from `/encoders` that will read concepts for these features, whether confirmed or stated."""
    needs_encoder: bool
    """Neither the files nor the user have said which encoder made them."""
    problem: str | None
    """Why the files cannot be used together."""
    files: list[FeatureFileOut]


def feature_set_out(db: Session, feature_set: FeatureSet) -> FeatureSetOut:
    files, slides = files_of(db, feature_set), {slide.name for slide in slides_of(db, feature_set.cohort_id)}
    shared = problem = None
    try:
        shared = shared_space(feature_set, files)
    except SlideSageError as error:
        problem = str(error)
    return FeatureSetOut(
        id=feature_set.id,
        name=feature_set.name,
        encoder=feature_set.encoder,
        layout=Layout(**feature_set.layout),
        resolved_encoder=shared.encoder.name if shared and shared.encoder else None,
        needs_encoder=bool(shared and not shared.encoder and not feature_set.encoder),
        problem=problem,
        files=[_file_out(file, file.name in slides) for file in files],
    )


def _file_out(file: FeatureFile, has_slide: bool) -> FeatureFileOut:
    found = file.imported
    return FeatureFileOut(
        id=file.id,
        name=file.name,
        status="ok" if found else "refused" if file.check_error else "checking",
        problem=file.check_error,
        tool=found.tool if found else None,
        patches=found.patches if found else None,
        dimensions=found.dimensions if found else None,
        has_coordinates=bool(found and found.side),
        has_slide=has_slide,
    )
