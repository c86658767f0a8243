"""The slides among a command's arguments."""

from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage.slides.finding import find_slides
from slidesage.wording import counted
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
