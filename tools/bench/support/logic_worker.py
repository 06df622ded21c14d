"""Times the logic of whichever Lanestep is on PYTHONPATH, ten seconds of a match at a time.

`logic_builds.py` runs this file by its path, so it imports nothing that the release lacks.
A line of input starts a workload, as [name, seed, last tick], and each further line runs a slice of
it. Every line is answered with the totals so far.
"""

import importlib
import inspect
import json
import sys
from collections.abc import Callable, Iterator
from time import process_time
from typing import Any

from game.logic.rules import load_rules
from game.logic.setup import create_world
from game.logic.tick import step
from game.version import LOGIC_VERSION
from tools.simulate import BOT_SEATS, record_match

_SLICE_TICKS = 150

Slices = Iterator[tuple[int, int | None]]  # the tick that was reached, and the winner


def _find(today: str, released: str) -> Any:
    module, name = (released if LOGIC_VERSION == 1 else today).rsplit(".", 1)
    return getattr(importlib.import_module(f"game.{module}"), name)


take_snapshot = _find("logic.state.snapshot.take_snapshot", "logic.snapshot.take_snapshot")
state_hash = _find("state_hash.state_hash", "logic.snapshot.state_hash")
make_track = _find("replay.indexer.make_track", "replay.finishing.make_track")
scenes = _find("logic.scene_builder.SceneBuilder", "logic.picture.build_scene")


def match(seed: int, ticks: int) -> Slices:
    return _play(create_world(load_rules(), seed, BOT_SEATS), ticks, lambda world: step(world, ()))


def client_tick(seed: int, ticks: int) -> Slices:
    build_scene = scenes if LOGIC_VERSION == 1 else scenes().build

    def advance(world: Any) -> None:
        build_scene(world, step(world, ()))
        state_hash(take_snapshot(world))

    return _play(create_world(load_rules(), seed, BOT_SEATS), ticks, advance)


def indexing(seed: int, ticks: int) -> Slices:
    world, replay = record_match(load_rules(), seed, ticks)
    return ((getattr(it, "last_tick", world.tick), world.winner) for it in make_track(replay))


def _play(world: Any, ticks: int, advance: Callable[[Any], object]) -> Slices:
    while world.winner is None and world.tick < ticks:
        advance(world)
        if world.tick % _SLICE_TICKS == 0:
            yield world.tick, world.winner
    yield world.tick, world.winner


def main() -> None:
    workloads = {work.__name__: work for work in (match, client_tick, indexing)}
    for line in sys.stdin:
        name, seed, ticks = json.loads(line)
        slices = workloads[name](seed, ticks)
        reply: dict[str, Any] = {"compiled": inspect.isbuiltin(step), "done": False, "cpu_s": 0}
        while not reply["done"]:
            print(json.dumps(reply), flush=True)
            if not sys.stdin.readline():  # waits for its turn
                return
            start_s = process_time()
            reached = next(slices, None)
            reply["cpu_s"] += process_time() - start_s
            reply |= {"ticks": reached[0], "winner": reached[1]} if reached else {"done": True}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
