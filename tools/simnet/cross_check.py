"""Compares the recordings of one match, and has other Pythons run it again."""

import dataclasses
import subprocess
from collections.abc import Sequence
from pathlib import Path

from game.errors import LanestepError
from game.io.child_process import SOURCE_ROOT, last_error_line
from game.replay.format import Replay, pack_replay

# Appended to the path, so that the other Python finds its own msgspec and compiled build first.
_PRELUDE = "import sys; sys.path.append(sys.argv[1])\n"
_DESCRIBE = """
import inspect, platform
from game.logic.tick import step
build = "compiled" if inspect.isbuiltin(step) else "pure"
print(f"{build} logic on Python {platform.python_version()}, {sys.platform}")
"""
_VERIFY = """
import pathlib
from game.replay.format import load_replay
from game.replay.resimulate import verify
result = verify(load_replay(pathlib.Path(sys.argv[2])))
print(result.first_bad_tick, result.last_good_tick)
"""


def describe_build(python: str) -> str:
    return _run(python, _DESCRIBE)


def cross_check(replays: Sequence[Replay], pythons: Sequence[str], scratch: Path) -> int:
    """Returns the tick up to which every Python agrees, and raises at any difference.

    The relay compares a hash each second. The recordings have one for every tick.
    """
    agreed: dict[int, bytes] = {}
    tick_hashes = [pair for replay in replays for pair in replay.tick_hashes.items()]
    if bad := [tick for tick, it in tick_hashes if agreed.setdefault(tick, it) != it]:
        raise LanestepError(f"the clients' hashes differ from tick {min(bad)}")
    with_log = [replay for replay in replays if not replay.about.view_only]
    if not (with_log and pythons):
        return 0
    longest, path = max(with_log, key=lambda it: it.last_tick), scratch / "all-hashes"
    path.write_bytes(pack_replay(dataclasses.replace(longest, tick_hashes=agreed)))
    good_ticks = []
    for python in pythons:
        bad_tick, good_tick = _run(python, _VERIFY, path).split()
        if bad_tick != "None":
            raise LanestepError(f"{python} gets another state from tick {bad_tick}")
        good_ticks.append(int(good_tick))
    return min(good_ticks)


def _run(python: str, script: str, *arguments: Path) -> str:
    command: list[str | Path] = [python, "-I", "-c", _PRELUDE + script, SOURCE_ROOT, *arguments]
    try:
        done = subprocess.run(command, capture_output=True, check=False)
    except OSError as error:
        raise LanestepError(f"cannot run {python}: {error.strerror}") from None
    if done.returncode:
        cause = last_error_line(done.stderr)
        needs = "Python 3.11 or newer with the package msgspec"
        raise LanestepError(f"{python} failed (it must be {needs}): {cause}")
    return done.stdout.decode().strip()
