"""`lanestep bench start`: from starting the process to the main menu's first frame."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Annotated

import typer

from game.errors import LanestepError
from tools.output import AsJson

# The real `lanestep` command at full HD, cut short once it has shown its first frame.
_UNTIL_FIRST_FRAME = """
import time
from game.ui.app import App
from tools.cli import main

def full_hd(app, init=App.__init__):
    init(app, (1920, 1080))

def first_frame(app, frame=App.frame):
    frame(app)
    print(*app.window.size, time.process_time(), flush=True)
    app.quit()

App.__init__, App.frame = full_hd, first_frame
main()
"""


def start(
    runs: Annotated[int, typer.Option(min=1, help="Starts to time, after one to warm up.")] = 5,
    window: Annotated[bool, typer.Option(help="Open a real window.")] = False,
    as_json: AsJson = False,
) -> None:
    """Time a warm start, from a new process to the main menu's first frame."""
    with tempfile.TemporaryDirectory() as home:
        drivers = {} if window else {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        environment = (
            os.environ | drivers | {"LANESTEP_HOME": home, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        )
        # Warm means that the first start has left compiled modules, whatever this shell prefers.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        _, *starts = (_start_once(environment) for _ in range(runs + 1))
    walls, cpus, sizes = zip(*starts, strict=True)
    median_s, worst_s, cpu_s = statistics.median(walls), max(walls), statistics.median(cpus)
    if as_json:
        start_s = {"p50": round(median_s, 3), "max": round(worst_s, 3)}
        print(json.dumps({"start_s": start_s, "cpu_s": round(cpu_s, 3), "window": sizes[0]}))
    else:
        print(
            f"Main menu at {sizes[0]} after {median_s:.2f} s "
            f"(median of {runs}; slowest {worst_s:.2f} s; {cpu_s:.2f} s of CPU)"
        )


def _start_once(environment: dict[str, str]) -> tuple[float, float, str]:
    """Wall seconds, CPU seconds and the window's size."""
    began_s = time.perf_counter()
    command = [sys.executable, "-c", _UNTIL_FIRST_FRAME]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as game:
        assert game.stdout
        report = game.stdout.readline()
        wall_s = time.perf_counter() - began_s
    if not report:
        raise LanestepError("the game did not reach its menu")
    width, height, cpu_s = report.split()
    return wall_s, float(cpu_s), f"{width}x{height}"
