"""Keeps a process that runs for days at the size that it had after its first jobs."""

import ctypes
import gc
import os
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def prepare_backend() -> None:
    """Call before the first thread starts and before torch loads."""
    # oneDNN keeps machine code for each shape that it meets, and each count of detections is a new shape.
    # torch's wrapper round it, ideep, has caches of its own, which would take hours to fill.
    os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
    gc.set_threshold(100_000)  # at the usual 700, collecting takes most of the time of reading a large body
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # otherwise each thread keeps a heap as large as its largest request


def give_back() -> None:
    """Returns to the system what finished jobs have left behind."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
