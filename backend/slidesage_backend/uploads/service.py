import shutil
from pathlib import Path

from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage.features.importing.names import COORDS_ENDING, FEATURE_SUFFIXES, PICKLE_SUFFIXES
from slidesage.files import flush_to_disk
from slidesage.slides.formats import SLIDE_SUFFIXES, slide_name, suffix_among
from slidesage_backend.errors import NoRoomError
from slidesage_backend.features.service import add_file
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at, state_of
from slidesage_backend.slides.service import add_slide
from slidesage_backend.slides.tables import Slide
from slidesage_backend.uploads.tables import Upload

_SPARE_BYTES = 200_000_000
_ONLY_IN_PLACE = {
    ".mrxs": "keeps its pixels in a folder beside it",
    COORDS_ENDING: "goes with the file beside it",
    ".zarr": "is a folder, unless it is zipped",
    **dict.fromkeys(PICKLE_SUFFIXES, "is a pickle, which can carry code and so is never taken by upload"),
}


def upload_path(site: Site, upload: Upload) -> Path:
    """A folder of its own and a name of ours: the user's name for the file never reaches the disk."""
    return site.upload(upload.id) / f"upload{suffix_among(upload.file_name, (*SLIDE_SUFFIXES, *FEATURE_SUFFIXES))}"


def begin(db: Session, site: Site, upload: Upload) -> Upload:
    file_name, size_bytes = upload.file_name, upload.size_bytes
    what, suffixes = ("a feature file", FEATURE_SUFFIXES) if upload.feature_set_id else ("a slide", SLIDE_SUFFIXES)
    if not suffix_among(file_name, suffixes):
        raise SlideSageError(f"'{file_name}' is not {what}, whose name would end in one of {', '.join(suffixes)}.")
    if ending := suffix_among(file_name, _ONLY_IN_PLACE):
        raise SlideSageError(f"'{file_name}' {_ONLY_IN_PLACE[ending]}. Add it from a folder on the server instead.")
    if size_bytes + _SPARE_BYTES > shutil.disk_usage(site.root).free:
        raise NoRoomError(
            f"The server has no room for '{file_name}'. Free some, or add it from a folder on the server."
        )
    db.add(upload)
    db.flush()
    site.upload(upload.id).mkdir(parents=True)
    upload_path(site, upload).touch()
    return upload


def received_bytes(site: Site, upload: Upload) -> int:
    """Once all has arrived, this also registers the file, so that a crash just before it did is made good."""
    path = upload_path(site, upload)
    received = path.stat().st_size
    if received == upload.size_bytes:
        flush_to_disk(path)
        with site.writing() as db:
            if db.get(Upload, upload.id) and not (db.get(Slide, upload.id) or db.get(FeatureFile, upload.id)):
                _register(db, site, upload, path)
    return received


def _register(db: Session, site: Site, upload: Upload, path: Path) -> None:
    if upload.feature_set_id:
        add_file(db, db.get_one(FeatureSet, upload.feature_set_id), upload.file_name, state_of(site, path), upload.id)
    else:
        add_slide(db, upload.cohort_id, Slide(id=upload.id, name=slide_name(upload.file_name)), look_at(site, path))
