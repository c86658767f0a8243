"""The slides among a command's arguments."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage.slides.archives import unpack
from slidesage.slides.finding import find_slides, name_of
from slidesage.slides.formats import ARCHIVE_SUFFIXES, suffix_among
from slidesage.wording import counted, listed
from slidesage_cli.display import console

_MOST_NAMED = 10


def slides_in(*given: Path, required: bool = True) -> list[Path]:
    """Also says which files were passed over, since one of them may be a slide after all."""
    found = find_slides(*(path.resolve() if path.is_dir() else path.absolute() for path in given))
    if required and not found.slides:
        raise SlideSageError(f"There are no slides in {', '.join(map(str, given))}. {found.why_none}")
    if found.passed_over:
        console.print(f"Passed over {counted(len(found.passed_over), 'file')}:")
        for path, why in list(found.passed_over.items())[:_MOST_NAMED]:
            console.print(f"  {path.name}: {why}")
    return found.slides


@contextmanager
def one_slide(given: Path) -> Iterator[Path]:
    """The file to open, of a slide that is given as a file, as a folder or as an archive."""
    with tempfile.TemporaryDirectory(prefix="slidesage-") as scratch:
        place = given
        if given.is_file() and suffix_among(given.name, ARCHIVE_SUFFIXES):
            unpack(given, place := Path(scratch, given.stem))
        found = find_slides(place)
        if not found.slides:
            raise SlideSageError(f"There are no slides in {given}. {found.why_none}")
        if len(names := list(map(name_of, found.slides))) > 1:
            raise SlideSageError(f"{given} holds {len(names):,} slides: {listed(names)}. Name the file of one.")
        yield found.slides[0]
