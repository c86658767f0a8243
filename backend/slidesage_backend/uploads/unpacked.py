"""The slides of an unpacked archive, each moved to a folder of its own and registered."""

import json
import shutil
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import event, select
from sqlalchemy.orm import Session

from slidesage.files import written_whole
from slidesage_backend.site import Site
from slidesage_backend.slides.files import state_of
from slidesage_backend.slides.service import add_slide, survey_again
from slidesage_backend.slides.tables import CohortSlide, Slide

_PASSED_OVER = "passed-over.json"


@dataclass(frozen=True)
class Unpacked:
    name: str | None
    """None for a slide that goes by the archive's name."""
    files: list[Path]


def register_unpacked(
    db: Session, site: Site, stand_in_id: uuid.UUID, slides: Sequence[Unpacked], passed_over: dict[str, str]
) -> None:
    """The first slide takes over the stand-in, and so keeps the id of the upload."""
    stand_in = db.get_one(Slide, stand_in_id)
    archive, archive_name = site.root / stand_in.files[0].path, stand_in.name
    cohort_ids = db.scalars(select(CohortSlide.cohort_id).filter_by(slide_id=stand_in_id)).all()
    for position, unpacked in enumerate(slides):
        slide = Slide(id=uuid.uuid4()) if position else stand_in
        slide.name = unpacked.name or archive_name
        files = [state_of(site, path) for path in _moved(unpacked.files, site.upload(slide.id) / "files")]
        if slide is stand_in:
            survey_again(db, slide, files)
        elif cohort_ids:
            add_slide(db, cohort_ids[0], slide, files)
    keep_passed_over(site, stand_in_id, passed_over)
    event.listen(db, "after_commit", lambda _: archive.unlink(missing_ok=True), once=True)


def keep_passed_over(site: Site, upload_id: uuid.UUID, passed_over: dict[str, str]) -> None:
    with written_whole(site.upload(upload_id) / _PASSED_OVER) as temporary:
        temporary.write_text(json.dumps(passed_over))


def passed_over_in(site: Site, upload_id: uuid.UUID) -> dict[str, str]:
    path = site.upload(upload_id) / _PASSED_OVER
    return dict(json.loads(path.read_text())) if path.exists() else {}


def _moved(files: list[Path], folder: Path) -> list[Path]:
    shutil.rmtree(folder, ignore_errors=True)  # Left by a worker that died before its commit.
    places = {file: folder / file.relative_to(files[0].parent) for file in files if file.exists()}
    for file, place in places.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        file.rename(place)
    return list(places.values())
