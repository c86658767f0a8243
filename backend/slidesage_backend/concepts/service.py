import hashlib
import io
import uuid
from collections.abc import Iterable
from pathlib import Path

from PIL import Image
from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.arrays import Pixels
from slidesage.concepts.examples import read_example
from slidesage.files import written_whole
from slidesage_backend.concepts.tables import Concept
from slidesage_backend.site import Site


def examples_folder(site: Site, cohort_id: uuid.UUID) -> Path:
    return site.cohort(cohort_id) / "examples"


def example_path(folder: Path, image: str) -> Path:
    return folder / f"{image}.png"


def store_example(site: Site, cohort_id: uuid.UUID, pixels: Pixels) -> str:
    """Pixels alone are kept, so whatever else the file said of its patient is not. Returns the image's hash."""
    image, encoded = hashlib.sha256(pixels.tobytes()).hexdigest(), io.BytesIO()
    if not (path := example_path(examples_folder(site, cohort_id), image)).exists():
        Image.fromarray(pixels).save(encoded, "PNG", compress_level=1)
        with written_whole(path) as temporary:
            temporary.write_bytes(encoded.getvalue())
    return image


def concept_named(db: Session, cohort_id: uuid.UUID, name: str) -> Concept:
    """Made if there is none."""
    concept = db.scalar(select(Concept).where(Concept.cohort_id == cohort_id, Concept.name == name))
    if concept is None:
        db.add(concept := Concept(cohort_id=cohort_id, name=name))
        db.flush()
    return concept


def concept_from_files(db: Session, site: Site, cohort_id: uuid.UUID, name: str, files: Iterable[Path]) -> Concept:
    concept = concept_named(db, cohort_id, name)
    concept.images = sorted({store_example(site, cohort_id, read_example(file, file.name)) for file in files})
    return concept
