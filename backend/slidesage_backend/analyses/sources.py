"""What an analysis can take as one slide's share of a bag: a slide to embed, or imported features."""

import uuid
from dataclasses import replace

from pydantic import BaseModel, Field

from slidesage.errors import SlideError
from slidesage.features.importing.layout import Imported
from slidesage.outcomes.roster import Candidate
from slidesage.slides.patches import PatchSize, check_resolution
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.features.tables import FeatureFile
from slidesage_backend.slides.tables import Slide


class Scan(BaseModel):
    """A slide that has passed its check."""

    id: uuid.UUID
    survey: str
    sha256: str
    mpp: float
    segmenter: str
    tissue_mm2: float
    scanner: str | None
    files: list[FileState]
    features_of: uuid.UUID | None = Field(None, exclude_if=lambda owner: owner is None)


class Source(BaseModel):
    name: str
    scan: Scan | None
    """For imported features, there is one only where their coordinates fit a slide of the same name."""
    imported: str | None = None
    """The key of the imported features."""
    patches: int | None = None
    contents: list[str]
    """Hashes by which a model knows the slide again."""


def of_slide(slide: Slide, patches: list[PatchSize]) -> tuple[Candidate, Source | None]:
    """There is no source while the slide is being checked, nor where it cannot be used."""
    scan = _scan(slide)
    candidate = Candidate(str(slide.id), slide.name, slide.survey.sha256, slide.survey.problem)
    if scan is None:
        return candidate, None
    return _resolving(candidate, scan, patches), Source(name=slide.name, scan=scan, contents=[scan.sha256])


def of_feature_file(
    file: FeatureFile, slides: list[Slide], patches: list[PatchSize]
) -> tuple[Candidate, Source | None]:
    """`slides` are those of the file's name. `patches` are for a second encoder, which needs the slide itself."""
    found = file.imported
    candidate = Candidate(str(file.id), file.name, found.sha256 if found else None, file.check_error)
    if found is None or any(slide.survey.status == "checking" for slide in slides):
        return candidate, None
    scan = _scan(slides[0]) if len(slides) == 1 and _fits(found, slides[0]) else None
    contents = {found.sha256, found.slide_sha256, scan.sha256 if scan else None}
    source = Source(
        name=file.name,
        scan=scan,
        imported=file.check_key,
        patches=found.patches,
        contents=sorted(filter(None, contents)),
    )
    if patches and scan is None:
        return replace(candidate, problem="A second encoder needs the slide, and coordinates that fit it."), source
    return _resolving(candidate, scan, patches) if scan else candidate, source


def _scan(slide: Slide) -> Scan | None:
    if slide.survey.status != "ok":
        return None
    where = {"id": slide.id, "survey": slide.check_key, "files": slide.file_states, "features_of": slide.features_of}
    return Scan.model_validate(vars(slide.survey) | where)


def _fits(found: Imported, slide: Slide) -> bool:
    survey = slide.survey
    if not (found.extent and survey.mpp and survey.width_px and survey.height_px):
        return False
    per_px = survey.mpp if found.unit == "um" else 1
    inside = found.extent[0] / per_px < survey.width_px and found.extent[1] / per_px < survey.height_px
    return inside and found.slide_sha256 in (None, survey.sha256) and found.slide_width_px in (None, survey.width_px)


def _resolving(candidate: Candidate, scan: Scan, patches: list[PatchSize]) -> Candidate:
    try:
        for patch in patches:
            check_resolution(scan.mpp, patch)
    except SlideError as error:
        return replace(candidate, problem=str(error))
    return candidate
