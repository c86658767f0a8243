"""Pointing the slides that are read in place at the folders where they are now."""

from collections.abc import Mapping
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.database import seeing_bin
from slidesage_backend.site import Site
from slidesage_backend.slides.files import look_at
from slidesage_backend.slides.relinking import point_to
from slidesage_backend.slides.tables import Slide


def follow_slides(db: Session, site: Site, moved: Mapping[Path, Path]) -> tuple[int, list[str]]:
    """How many were pointed to a file, which a job will compare with them, and the files of those that were not.

    A file that is where it was, but whose time has changed, is compared too.
    """
    followed, astray = 0, []
    with seeing_bin(db):
        for slide in (slide for slide in db.scalars(select(Slide)).all() if slide.in_place):
            path = Path(slide.files[0].path)
            if old := max(filter(path.is_relative_to, moved), key=lambda folder: len(folder.parts), default=None):
                path = moved[old] / path.relative_to(old)
            if (files := look_at(site, path) if path.is_file() else None) == slide.file_states:
                continue
            if files and not point_to(db, [slide], [files]):
                followed += 1
            else:
                astray.append(str(path))
    return followed, astray
