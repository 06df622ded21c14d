"""Times several builds of the logic side by side, each in a process of its own.

They take turns of ten seconds of a match, so a slow spell of the machine falls on all alike.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from game.errors import LanestepError
from game.io.child_process import SOURCE_ROOT

WORKLOADS = {"match": "A bot match", "client_tick": "A client's tick", "indexing": "Indexing"}
_WORKER = Path(__file__).with_name("logic_worker.py")

Figures = dict[str, Any]


class _Worker:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        if not (folder / "game" / "logic" / "tick.py").is_file():
            raise LanestepError(f"{folder} is neither a checkout of Lanestep nor an installed one")
        command = [sys.executable, "-P", str(_WORKER)]
        if getattr(sys, "frozen", False):
            if folder != SOURCE_ROOT:
                raise LanestepError("a bundle runs only its own logic, so --against needs Python")
            command[1:] = "-m", "tools.bench.support.logic_worker"
        self._folder = folder
        self._process = stack.enter_context(
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": str(folder)},
                text=True,
            )
        )

    def ask(self, request: object = None) -> Figures:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            raise LanestepError(f"the logic in {self._folder} stopped with the error above")
        reply: Figures = json.loads(line)
        return reply


def time_builds(folders: Sequence[Path], seeds: Sequence[int], ticks: int) -> list[Figures]:
    """For each folder, the CPU time of a tick of each workload, over the matches of all seeds.

    The first match of a process also fills the map's caches, and that is counted.
    """
    builds: list[Figures] = [{"folder": str(folder)} for folder in folders]
    with ExitStack() as stack:
        workers = [_Worker(folder, stack) for folder in folders]
        for name, title in WORKLOADS.items():
            print(f"{title}...", file=sys.stderr)
            by_seed = [_in_turns(workers, [name, seed, ticks]) for seed in seeds]
            for build, runs in zip(builds, zip(*by_seed, strict=True), strict=True):
                cpu_s = sum(run["cpu_s"] for run in runs)
                build[f"{name}_us"] = round(cpu_s / sum(run["ticks"] for run in runs) * 1e6, 1)
                build |= {key: runs[0][key] for key in ("compiled", "ticks", "winner")}
    return builds


def _in_turns(workers: list[_Worker], request: object) -> list[Figures]:
    replies = [worker.ask(request) for worker in workers]
    while not all(reply["done"] for reply in replies):
        pairs = zip(workers, replies, strict=True)
        replies = [reply if reply["done"] else worker.ask() for worker, reply in pairs]
    return replies
