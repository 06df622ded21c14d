"""`lanestep bench waits`: the time that each command and each change of screen takes."""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from game.errors import LanestepError
from game.io.child_process import last_error_line
from game.logic.rules import unpack_rules
from game.logic.state.snapshot import restore
from game.replay.format import load_replay
from game.replay.store import ReplayStore
from tools.bench.start import game_environment, start_once
from tools.bench.support.sample_replays import desynced_twin, fill_folder, record_sample
from tools.bench.support.stopwatch import Elapsed, Stopwatch, kill_descendants
from tools.output import AsJson, needs, show

_PATIENCE_S = 900
_LANESTEP = sys.executable, "-m", "tools"
_LISTED_REPLAYS = 500

Waits = Iterator[tuple[str, Elapsed]]


def waits(
    minutes: Annotated[
        list[float] | None,
        typer.Option(min=0.05, max=60, help="A match's length; repeatable. 5 and 60 without."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**32 - 1, help="Of the matches; new in each run.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, help="Of each command's start.")] = 3,
    height: Annotated[int, typer.Option(min=360, max=2160, help="Of the window.")] = 1080,
    keep: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the matches here, to use again.")
    ] = None,
    screens: Annotated[bool, typer.Option(help="Time the screens as well as the commands.")] = True,
    pause: Annotated[
        float, typer.Option(min=0, max=60, metavar="S", help="Before each button, as a person's.")
    ] = 0,
    window: Annotated[bool, typer.Option(help="Open a real window.")] = False,
    as_json: AsJson = False,
) -> None:
    """Time each command and each change of screen, on a short match and a long one."""
    needs("psutil")
    seed = random.randrange(2**32) if seed is None else seed
    print(f"Seed {seed}", file=sys.stderr)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        game, samples = (
            _Game(Path(folder), height if screens else None, window, pause),
            keep or Path(folder),
        )
        samples.mkdir(parents=True, exist_ok=True)
        general = {"any match": _medians(game.starts(runs)) | _medians(game.screens())}
        by_length = {}
        for length in minutes or (5, 60):
            if not (sample := samples / f"{length:g}-minutes-seed-{seed}.replay").exists():
                record_sample(sample, length, seed)
            by_length[f"{length:g} minutes"] = _medians(game.with_replay(sample))
    for table in [general | by_length] if as_json else [general, by_length]:
        show(table, "median", as_json)


def _medians(timed: Waits) -> dict[str, dict[str, int]]:
    by_name = defaultdict(list)
    for name, elapsed in timed:
        by_name[name].append(elapsed)
    return {
        name: {
            "wall_ms": round(1000 * statistics.median(it.wall_s for it in tries)),
            "cpu_ms": round(1000 * statistics.median(it.cpu_s for it in tries)),
        }
        for name, tries in by_name.items()
    }


class _Game:
    """Runs the real program in new processes, with a home folder of its own."""

    def __init__(self, folder: Path, height: int | None, window: bool, pause_s: float) -> None:
        """Without a height it opens no screen but the main menu."""
        self._home, self._height, self._pause_s = folder / "home", height, pause_s
        self._environment = game_environment(str(self._home), window)

    def starts(self, runs: int) -> Waits:
        start_once(self._environment)  # leaves compiled modules
        for _ in range(runs):
            yield "--help", self._command("--help")
            yield "simulate, to tick 1", self._command("simulate", "--ticks=1")
            yield "main menu", Elapsed(*start_once(self._environment)[:2])
            yield from self._serve_and_join()

    def screens(self) -> Waits:
        for script in ("first_match", "menus"):
            yield from self._window(script)

    def with_replay(self, sample: Path) -> Waits:
        yield "replay info", self._command("replay", "info", str(sample))
        yield "replay verify", self._command("replay", "verify", str(sample))
        both = str(sample), str(desynced_twin(sample))
        yield "replay diff", self._command("replay", "diff", *both, prints="gold")
        twin = load_replay(desynced_twin(sample))
        rules = unpack_rules(twin.rules)
        for tick in twin.states:
            stopwatch = Stopwatch()
            restore(rules, twin.state(tick))
            yield "restore a snapshot", stopwatch.read()
        fill_folder(ReplayStore(self._home).folder, sample, _LISTED_REPLAYS)
        yield from self._window("newest_replay")

    def _serve_and_join(self) -> Waits:
        command = *_LANESTEP, "server", "--bind=127.0.0.1", "--port=0", "--json"
        stopwatch = Stopwatch()
        with subprocess.Popen(
            command, env=self._environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as relay:
            try:
                assert relay.stdout
                address = f"127.0.0.1:{json.loads(relay.stdout.readline())['port']}"
                yield "server, to listening", stopwatch.read()
                options = "--headless", "--players=1", "--ticks=1"
                yield "join, to tick 1", self._command("join", address, *options)
            finally:
                kill_descendants()
        self._forget_matches()

    def _command(self, *words: str, prints: str = "") -> Elapsed:
        """It must succeed, or else print those words."""
        stopwatch = Stopwatch()
        self._run(*_LANESTEP, *words, prints=prints)
        return stopwatch.read()

    def _window(self, script: str) -> Waits:
        if self._height is None:
            return
        module = "tools.bench.support.timed_window"
        arguments = script, str(self._height), str(self._pause_s)
        for line in self._run(sys.executable, "-m", module, *arguments).splitlines():
            name, wall_s, cpu_s = json.loads(line)
            yield name, Elapsed(wall_s, cpu_s)
        self._forget_matches()

    def _run(self, *command: str, prints: str = "") -> str:
        try:
            done = subprocess.run(
                command, env=self._environment, capture_output=True, timeout=_PATIENCE_S
            )
        except subprocess.TimeoutExpired as error:
            kill_descendants()
            raise LanestepError(str(error)) from None
        output = done.stdout.decode(errors="replace")
        if prints not in output or (done.returncode and not prints):
            raise LanestepError(f"{' '.join(command[2:])}: {last_error_line(done.stderr)}")
        return output

    def _forget_matches(self) -> None:
        """Or the next start would offer to return to them, and would index their replays."""
        for name in ("replays", "seats", "journals"):
            shutil.rmtree(self._home / name, ignore_errors=True)
