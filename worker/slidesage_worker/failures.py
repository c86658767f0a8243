"""What an error means for the job that met it."""

import time
from collections.abc import Callable

from slidesage.errors import SlideError, SlideSageError
from slidesage_backend.artifacts.limit_steps import Keep
from slidesage_backend.artifacts.steps import EmbedSlide, Step
from slidesage_backend.errors import unexpected
from slidesage_backend.jobs.service import Failure
from slidesage_backend.operations import room
from slidesage_backend.operations.faults import is_database_away, is_disk_full
from slidesage_backend.site import Site


def failure_of(site: Site, step: type[Step] | None, error: Exception) -> Failure | None:
    """None where the job only has to be run again."""
    if is_database_away(error):
        return None
    if is_disk_full(error) or room.is_full(site):  # numpy and image codecs do not say why they could not write.
        return Failure("disk", room.DISK_FULL)
    if isinstance(error, SlideError) and step and issubclass(step, EmbedSlide | Keep):
        return Failure("input", str(error), "rejected")
    if isinstance(error, SlideSageError):
        return Failure("input", str(error))
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return Failure("memory", "The machine ran out of memory. Close other programs, or choose a smaller encoder.")
    return Failure("unexpected", unexpected(error))


def patiently(action: Callable[[], None]) -> None:
    """Again and again, for as long as the database is away."""
    while True:
        try:
            return action()
        except Exception as error:
            if not is_database_away(error):
                raise
        time.sleep(0.5)
