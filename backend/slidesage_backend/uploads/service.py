import shutil
import uuid
from pathlib import Path

from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.files import flush_to_disk
from slidesage.slides.formats import SLIDE_SUFFIXES, slide_name, suffix_among
from slidesage_backend.errors import NoRoomError
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.service import add_slide
from slidesage_backend.slides.tables import Slide
from slidesage_backend.uploads.tables import Upload

_SPARE_BYTES = 200_000_000


def upload_path(site: Site, upload: Upload) -> Path:
    """A folder of its own and a name of ours: the user's name for the file never reaches the disk."""
    return site.upload(upload.id) / f"slide{suffix_among(upload.file_name)}"


def begin(db: Session, site: Site, cohort_id: uuid.UUID, file_name: str, size_bytes: int) -> Upload:
    suffix = suffix_among(file_name)
    if not suffix:
        raise SlideSageError(
            f"'{file_name}' is not a slide. A slide's name ends in one of {', '.join(SLIDE_SUFFIXES)}."
        )
    if suffix == ".mrxs":
        raise SlideSageError("An MRXS slide is a file and a folder. Add it from a folder on the server instead.")
    if size_bytes + _SPARE_BYTES > shutil.disk_usage(site.root).free:
        raise NoRoomError(
            f"The server has no room for '{file_name}'. Free some, or add it from a folder on the server."
        )
    db.add(upload := Upload(cohort_id=cohort_id, file_name=file_name, size_bytes=size_bytes))
    db.flush()
    site.upload(upload.id).mkdir(parents=True)
    upload_path(site, upload).touch()
    return upload


def received_bytes(site: Site, upload: Upload) -> int:
    """Once all has arrived, this also registers the slide, so that a crash just before it did is made good."""
    path = upload_path(site, upload)
    received = path.stat().st_size
    if received == upload.size_bytes:
        flush_to_disk(path)
        with site.writing() as db:
            if db.get(Upload, upload.id) and db.get(Slide, upload.id) is None:
                add_slide(
                    db, upload.cohort_id, Slide(id=upload.id, name=slide_name(upload.file_name)), look_at(site, path)
                )
    return received
