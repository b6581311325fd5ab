"""A setting of the whole process, which only the command may make."""

import ctypes
import platform

from boun_ti.threads import thread_count

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8


def keep_freed_memory() -> None:
    """Have glibc reuse each batch's arrays for the next. To map them anew costs a tenth of a build."""
    if platform.libc_ver()[0] == "glibc":
        arenas = max(thread_count() // 2, 1)  # Few, so that memory is shared, but not one lock for many cores.
        for setting, value in (M_TRIM_THRESHOLD, 256 << 20), (M_MMAP_THRESHOLD, 32 << 20), (M_ARENA_MAX, arenas):
            ctypes.CDLL(None).mallopt(setting, value)
