"""Keep freed memory in the process while torch runs a network."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h
_GIBIBYTE = 2**30


def reuse_freed_memory() -> None:
    """glibc returns large blocks at once, so every pass would fault its tensors in again.

    This holds for the whole process and cannot be undone, so only our own commands call it.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, _GIBIBYTE)
        mallopt(_TRIM_THRESHOLD, 2 * _GIBIBYTE - 1)
