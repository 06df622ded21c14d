"""`lanestep bench start`: the time to the main menu, and from there back into a match."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Annotated

import typer

from game.errors import LanestepError
from tools.output import AsJson

_PATIENCE_S = 300


def start(
    runs: Annotated[int, typer.Option(min=1, help="Starts to time, after one to warm up.")] = 5,
    window: Annotated[bool, typer.Option(help="Open a real window.")] = False,
    rejoin: Annotated[
        bool, typer.Option(help='Also time "Return to match", after playing for 45 s.')
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Time a warm start, from a new process to the main menu's first frame."""
    with tempfile.TemporaryDirectory() as home:
        environment = game_environment(home, window)
        _, *starts = (start_once(environment) for _ in range(runs + 1))
        back = _time_rejoins(environment, runs) if rejoin else {}
    walls, cpus, sizes = zip(*starts, strict=True)
    start_s, cpu_s = _spread_s(walls), round(statistics.median(cpus), 3)
    if as_json:
        result = {"start_s": start_s, "cpu_s": cpu_s, "window": sizes[0]}
        print(json.dumps(result | back))
        return
    words = f"after {{p50:.2f}} s (median of {runs}; slowest {{max:.2f}} s"
    print(f"Main menu at {sizes[0]} {words.format(**start_s)}; {cpu_s:.2f} s of CPU)")
    if rejoin:
        back_s, back_cpu_s = back["rejoin_s"], back["rejoin_cpu_s"]["p50"]
        print(f"Back in the match {words.format(**back_s)}; {back_cpu_s:.2f} s of CPU)")


def game_environment(home: str, window: bool) -> dict[str, str]:
    drivers = {} if window else {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    environment = os.environ | drivers | {"LANESTEP_HOME": home, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    # Warm means that the first start has left compiled modules, whatever this shell prefers.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return environment


def _spread_s(times_s: Sequence[float]) -> dict[str, float]:
    return {"p50": round(statistics.median(times_s), 3), "max": round(max(times_s), 3)}


def _time_rejoins(environment: dict[str, str], runs: int) -> dict[str, dict[str, float]]:
    """A first process plays on a relay on the loopback, which fills the image cache."""

    def play(*arguments: str) -> str:
        command = [sys.executable, "-m", "tools.bench.support.returning_player", *arguments]
        try:
            return subprocess.check_output(command, env=environment, timeout=_PATIENCE_S, text=True)
        except subprocess.SubprocessError as error:
            raise LanestepError(f"the game did not reach its match: {error}") from error

    command = [sys.executable, "-m", "tools", "server", "--bind=127.0.0.1", "--port=0", "--json"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as relay:
        try:
            assert relay.stdout
            play(f"127.0.0.1:{json.loads(relay.stdout.readline())['port']}")
            walls_s, cpus_s = zip(*(map(float, play().split()) for _ in range(runs)), strict=True)
        finally:
            relay.terminate()
    return {"rejoin_s": _spread_s(walls_s), "rejoin_cpu_s": _spread_s(cpus_s)}


def start_once(environment: dict[str, str]) -> tuple[float, float, str]:
    """Wall seconds, CPU seconds and the window's size."""
    began_s = time.perf_counter()
    command = [sys.executable, "-m", "tools.bench.support.first_frame"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as game:
        assert game.stdout
        report = game.stdout.readline()
        wall_s = time.perf_counter() - began_s
    if not report:
        raise LanestepError("the game did not reach its menu")
    width, height, cpu_s = report.split()
    return wall_s, float(cpu_s), f"{width}x{height}"
