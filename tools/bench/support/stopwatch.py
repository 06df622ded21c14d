"""Wall time and CPU time, of this process together with all that it has started."""

import contextlib
import os
import time
from typing import NamedTuple

from tools.output import needs


class Elapsed(NamedTuple):
    wall_s: float
    cpu_s: float


class Stopwatch:
    def __init__(self) -> None:
        self._descendants_s = _descendants_cpu_s()
        self._wall_s, self._own_s = time.perf_counter(), time.process_time()

    def read(self) -> Elapsed:
        wall_s, own_s = time.perf_counter() - self._wall_s, time.process_time() - self._own_s
        # A process whose parent has ended is no descendant any more, so their sum can fall.
        return Elapsed(wall_s, own_s + max(_descendants_cpu_s() - self._descendants_s, 0))


def kill_descendants() -> None:
    """A relay and an indexer outlive their window, and would slow the next measurement."""
    psutil = needs("psutil")
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()


def _descendants_cpu_s() -> float:
    """User and system time. Windows does not report that of a process which has ended."""
    psutil, own = needs("psutil"), os.times()
    total_s = own.children_user + own.children_system
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total_s += sum(process.cpu_times()[:4])
    return total_s
