"""OpenMP pins the main thread to one core, and a peer's own threads and processes would inherit that."""

import contextlib
import os
from collections.abc import Iterator

from harness import CPUS


@contextlib.contextmanager
def on_all_cores() -> Iterator[None]:
    pinned = os.sched_getaffinity(0)
    os.sched_setaffinity(0, CPUS)
    try:
        yield
    finally:
        os.sched_setaffinity(0, pinned)
