"""Keeping the C library from holding on to memory that the server has finished with."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before threads start. glibc gives them heaps of their own, and each stays as large as it ever was."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
