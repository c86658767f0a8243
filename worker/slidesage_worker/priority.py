"""Hours of embedding give way to someone who is waiting for a typed concept, or panning a slide."""

import os
from contextlib import suppress
from pathlib import Path

_NICENESS = 15


def give_way() -> None:
    """Call it before torch starts its threads, which inherit it."""
    if not hasattr(os, "nice"):
        return
    os.nice(_NICENESS)
    # Many Linux systems share the processor evenly between sessions, and heed niceness only within one.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICENESS))
