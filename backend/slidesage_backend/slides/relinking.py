"""Pointing slides to where their files are now. A slide takes a file only if every byte is the same."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage_backend.artifacts.steps import FileState, RelinkSlide
from slidesage_backend.database import seeing_bin
from slidesage_backend.jobs import service as jobs
from slidesage_backend.slides.service import replace_files, survey_again, survey_each
from slidesage_backend.slides.tables import Slide

_MOST_CANDIDATES = 10
"""Each is read to its end."""

Files = list[FileState]


def point_to(db: Session, slides: Sequence[Slide], found: Sequence[Files]) -> list[Slide]:
    """Gives the slides for which nothing was found. A file may have been renamed, so it is looked for by its size."""
    by_size, by_name = defaultdict[int, list[Files]](list), defaultdict[str, list[Files]](list)
    for files in found:
        by_size[_size(files)].append(files)
        by_name[Path(files[0].path).name].append(files)
    jobs.cancel(db, [slide.relink_key for slide in slides if slide.relink_key])
    lost, never_read = [], {}
    for slide in slides:
        was = slide.file_states
        alike = by_name[Path(was[0].path).name]
        if slide.sha256:
            same_size = by_size[_size(was)]
            named = [files for files in alike if _size(files) == _size(was)]
            alike = named if named and len(same_size) > _MOST_CANDIDATES else same_size
        slide.relink_key = None
        if not alike:
            lost.append(slide)
        elif slide.sha256:
            step = RelinkSlide(request=uuid.uuid4(), sha256=slide.sha256, candidates=_likeliest(alike, was))
            slide.relink_key = jobs.request(db, step).key
        else:
            never_read[slide] = _likeliest(alike, was)[0]
    survey_each(db, never_read)
    return lost


def move(db: Session, step: RelinkSlide, files: Files) -> None:
    """The slide keeps its check, unless that failed for want of the file."""
    with seeing_bin(db):
        slide = db.scalar(select(Slide).where(Slide.relink_key == step.key))
    if slide:
        replace_files(db, slide, files)
        if slide.check_result is None or slide.survey.status == "unreadable":
            survey_again(db, slide, files)


def _size(files: Files) -> int:
    return sum(file.size_bytes for file in files)


def _likeliest(alike: list[Files], was: Files) -> list[Files]:
    """Those whose path ends most like the old one."""
    backwards = Path(was[0].path).parts[::-1]

    def agreement(files: Files) -> list[bool]:
        return [new == old for new, old in zip(reversed(Path(files[0].path).parts), backwards, strict=False)]

    return nlargest(_MOST_CANDIDATES, alike, key=agreement)
