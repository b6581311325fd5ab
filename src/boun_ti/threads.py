"""How many threads to use."""

import os

# For fewer posts than this, starting a thread costs more than it saves.
FEW_POSTS = 200


def threads_for(posts: int, requested: int | None) -> int | None:
    return 1 if posts < FEW_POSTS else requested


def thread_count(requested: int | None = None) -> int:
    """Return the number asked for, or else the cores that this process may run on."""
    if requested:
        return requested
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
