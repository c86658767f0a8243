import time
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.features.importing.names import COORDS_ENDING, FEATURE_SUFFIXES, PICKLE_SUFFIXES
from slidesage.files import flush_to_disk
from slidesage.slides.file_sets import NO_MRXS_FOLDER
from slidesage.slides.finding import NO_SLIDES
from slidesage.slides.formats import ARCHIVE_SUFFIXES, SLIDE_SUFFIXES, TO_CONVERT, suffix_among
from slidesage.slides.limits import MOST_BYTES
from slidesage_backend.errors import NoRoomError, TooLargeError
from slidesage_backend.features.service import add_file
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.operations.room import SPARE_BYTES, free_bytes
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at, state_of
from slidesage_backend.slides.service import add_slide
from slidesage_backend.slides.tables import Slide
from slidesage_backend.uploads.tables import Upload

UNFINISHED: ColumnElement[bool] = Upload.id.not_in(select(Slide.id).union(select(FeatureFile.id)))
_ABANDONED_AFTER = timedelta(days=30)
_SLIDE_SUFFIXES = (*SLIDE_SUFFIXES, *ARCHIVE_SUFFIXES)
_ONLY_IN_PLACE = {
    COORDS_ENDING: "goes with the file beside it",
    ".zarr": "is a folder, unless it is zipped",
    **dict.fromkeys(PICKLE_SUFFIXES, "is a pickle, which can carry code and so is never taken by upload"),
}


def upload_path(site: Site, upload: Upload) -> Path:
    """A folder of its own and a name of ours: the user's name for the file never reaches the disk."""
    suffixes = FEATURE_SUFFIXES if upload.feature_set_id else _SLIDE_SUFFIXES
    return site.upload(upload.id) / f"upload{suffix_among(upload.file_name, suffixes)}"


def begin(db: Session, site: Site, upload: Upload) -> Upload:
    (_check_features if upload.feature_set_id else _check_slide)(upload)
    _require_room(site, upload, upload.size_bytes + SPARE_BYTES)
    db.add(upload)
    db.flush()
    site.upload(upload.id).mkdir(parents=True)
    upload_path(site, upload).touch()
    return upload


def append(site: Site, upload: Upload, file: BinaryIO, chunk: bytes) -> None:
    """Others may have taken the room that there was at the start. What has arrived stays, to go on from."""
    _require_room(site, upload, len(chunk) + SPARE_BYTES // 2)
    file.write(chunk)


def received_bytes(site: Site, upload: Upload) -> int:
    """Once all has arrived, this also registers the file, so that a crash just before it did is made good."""
    path = upload_path(site, upload)
    if is_unpacked(site, upload):
        return upload.size_bytes
    received = path.stat().st_size
    if received == upload.size_bytes:
        flush_to_disk(path)
        with site.writing() as db:
            if db.get(Upload, upload.id) and not (db.get(Slide, upload.id) or db.get(FeatureFile, upload.id)):
                _register(db, site, upload, path)
    return received


def forget_abandoned(site: Site) -> None:
    """Part of a patient's slide would otherwise stay for ever, where no list shows it."""
    with site.reading() as db:
        uploads = db.scalars(select(Upload).where(UNFINISHED)).all()
    for upload in filter(partial(_is_abandoned, site), uploads):
        with site.writing() as db:
            if _is_abandoned(site, upload):  # It may have been resumed while this waited for its turn.
                db.execute(delete(Upload).filter_by(id=upload.id))


def _is_abandoned(site: Site, upload: Upload) -> bool:
    try:
        file = upload_path(site, upload).stat()
    except OSError:
        return False
    return file.st_size < upload.size_bytes and time.time() - file.st_mtime > _ABANDONED_AFTER.total_seconds()


def is_unpacked(site: Site, upload: Upload) -> bool:
    """An archive is deleted once its slides are out."""
    return site.upload(upload.id).is_dir() and not upload_path(site, upload).exists()


def _require_room(site: Site, upload: Upload, size_bytes: int) -> None:
    if size_bytes > free_bytes(site):
        raise NoRoomError(
            f"The server has no room for '{upload.file_name}'. Free some, or add it from a folder on the server."
        )


def _register(db: Session, site: Site, upload: Upload, path: Path) -> None:
    if upload.feature_set_id:
        add_file(db, db.get_one(FeatureSet, upload.feature_set_id), upload.file_name, state_of(site, path), upload.id)
    else:
        name = upload.file_name[: -len(suffix_among(upload.file_name, _SLIDE_SUFFIXES))]
        add_slide(db, upload.cohort_id, Slide(id=upload.id, name=name), look_at(site, path))


def _check_features(upload: Upload) -> None:
    name = upload.file_name
    if not suffix_among(name, FEATURE_SUFFIXES):
        raise SlideSageError(
            f"'{name}' is not a feature file, whose name would end in one of {', '.join(FEATURE_SUFFIXES)}."
        )
    if ending := suffix_among(name, _ONLY_IN_PLACE):
        raise SlideSageError(f"'{name}' {_ONLY_IN_PLACE[ending]}. Add it from a folder on the server instead.")


def _check_slide(upload: Upload) -> None:
    name = upload.file_name
    if not (suffix := suffix_among(name, _SLIDE_SUFFIXES)):
        raise SlideSageError(f"'{name}' is not a slide, nor a zip of slides. {NO_SLIDES}")
    if suffix == ".mrxs":
        raise SlideSageError(NO_MRXS_FOLDER)
    if suffix in TO_CONVERT and suffix != ".czi":
        raise SlideSageError("'{}' is {}. {}".format(name, *TO_CONVERT[suffix]))
    if upload.size_bytes > MOST_BYTES:
        raise TooLargeError(
            f"'{name}' is over the limit of {MOST_BYTES / 1e9:.0f} GB for one upload. Split or compress it."
        )
