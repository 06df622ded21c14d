"""`lanestep bench logic`: how fast the logic runs on one core, and where the time goes."""

import json
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time, thread_time_ns
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from game.io.child_process import SOURCE_ROOT
from game.logic.rules import Rules, load_rules
from game.logic.scene_builder import SceneBuilder
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.tick import SYSTEMS, step
from game.state_hash import state_hash
from game.version import SEATS, TICK_RATE, TICK_S
from tools.bench.support.logic_builds import WORKLOADS, Figures, time_builds
from tools.output import AsJson
from tools.simulate import BOT_SEATS, MAX_TICKS, play_match

_MINUTE_TICKS = 60 * TICK_RATE
_CROWD_TICKS = 3 * _MINUTE_TICKS
_CROWDING = 10


def logic(
    seed: Annotated[int, typer.Option(min=0, help="Of the first bot match.")] = 1,
    matches: Annotated[int, typer.Option(min=1, help="With the seeds that follow it.")] = 1,
    ticks: Annotated[int | None, typer.Option(min=TICK_RATE, help="Stop at this tick.")] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER",
            help="Also time this checkout, or this target of `pip install --target`. "
            "Repeat it for more; the first is the baseline.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time a bot match, a client's tick, indexing, each system, and ten times the minions."""
    folders = [SOURCE_ROOT, *(folder.expanduser().resolve() for folder in against or ())]
    builds = time_builds(folders, range(seed, seed + matches), ticks or MAX_TICKS)
    own, baseline = builds[0], builds[min(1, len(builds) - 1)]
    for build in builds:
        build["speedup"] = {n: round(baseline[f"{n}_us"] / build[f"{n}_us"], 2) for n in WORKLOADS}
    figures = {
        "ticks": own["ticks"],
        "winner": own["winner"],
        "tick_us": own["match_us"],
        "times_real_time": round(TICK_S * 1e6 / own["match_us"], 1),
        "builds": builds,
    }
    rules = load_rules()
    print("System by system...", file=sys.stderr)
    figures |= time_systems(rules, seed, figures["ticks"])
    print(f"{_CROWDING} times the minions...", file=sys.stderr)
    figures["crowding"] = time_crowding(rules, seed, min(ticks or _CROWD_TICKS, _CROWD_TICKS))
    if as_json:
        print(json.dumps(figures))
    else:
        _print(figures)


def time_systems(rules: Rules, seed: int, ticks: int) -> Figures:
    """Also what a client adds to a tick, and the memory in use at each minute and at the end."""
    play_match(rules, seed, ticks)  # fills the map's caches, which would look like a leak
    world, builder = create_world(rules, seed, BOT_SEATS), SceneBuilder()
    spent_ns: Counter[str] = Counter()
    runs: Counter[str] = Counter()

    def timed(name: str, work: Callable[[], Any]) -> Any:
        start_ns = thread_time_ns()
        result = work()
        spent_ns[name] += thread_time_ns() - start_ns
        runs[name] += 1
        return result

    systems = {system.__name__: partial(system, world) for system in SYSTEMS}
    blocks, largest = [], 0
    while world.tick < ticks:
        world.tick, world.events = world.tick + 1, []
        for name, system in systems.items():
            timed(name, system)
        timed("clock", lambda: None)
        timed("scene", partial(builder.build, world, world.events))
        if world.tick % 7 == 0:  # out of step with every system's period
            snapshot = timed("snapshot", partial(take_snapshot, world))
            timed("hash", partial(state_hash, snapshot))
            largest = max(largest, len(snapshot))
        if world.tick % _MINUTE_TICKS == 0 or world.tick == ticks:
            timed("restore", partial(restore, rules, take_snapshot(world)))
            blocks.append(sys.getallocatedblocks())
    clock_us = spent_ns.pop("clock") / runs["clock"] / 1000
    mean_us = {n: round(max(ns / runs[n] / 1000 - clock_us, 0), 1) for n, ns in spent_ns.items()}
    return {
        "systems_us": {name: mean_us.pop(name) for name in systems},
        "client_us": mean_us,
        "snapshot_bytes": largest,
        "memory_blocks": blocks,
    }


def time_crowding(rules: Rules, seed: int, ticks: int) -> Figures:
    """Heroes stand idle, so that the bots' steady cost does not flatter the ratio."""
    melee, ranged = rules.waves.melee * _CROWDING, rules.waves.ranged * _CROWDING
    waves = replace(rules.waves, melee=melee, ranged=ranged, spacing_ms=rules.waves.spacing_ms // 4)
    usual = replace(rules.files.match, idle_ms=0)  # no bot stands in
    minions, tick_us = [], []
    for match in (usual, replace(usual, waves=waves)):
        variant = Rules(replace(rules.files, match=match))
        world = create_world(variant, seed, (SeatSetup(human=True),) * SEATS)
        counted, start_s = 0, process_time()
        for _ in range(ticks):
            step(world, ())
            counted += len(world.minions)
        tick_us.append(round((process_time() - start_s) / ticks * 1e6, 1))
        minions.append(round(counted / ticks, 1))
    return {"minions": minions, "tick_us": tick_us, "cost_ratio": round(tick_us[1] / tick_us[0], 1)}


def _print(figures: Figures) -> None:
    print(
        f"A match of {figures['ticks']} ticks: {figures['tick_us']} us a tick, "
        f"{figures['times_real_time']} times real time"
    )
    print(f"{'us a tick':<9}", *(f"{title:>18}" for title in WORKLOADS.values()))
    for build in figures["builds"]:
        cells = [f"{build[f'{name}_us']:.0f} ({build['speedup'][name]:.2f}x)" for name in WORKLOADS]
        kind = "compiled" if build["compiled"] else "pure"
        print(f"{kind:<9}", *(f"{cell:>18}" for cell in cells), "", build["folder"])
    for title, key in (("Systems, us a tick", "systems_us"), ("Beside, us a call", "client_us")):
        print(title)
        for name, cost_us in figures[key].items():
            print(f"  {name:<16}{cost_us:>8.1f}")
    print(f"Largest snapshot: {figures['snapshot_bytes']} bytes")
    print("Allocated blocks at each minute:", *figures["memory_blocks"])
    crowding = figures["crowding"]
    for minions, tick_us in zip(crowding["minions"], crowding["tick_us"], strict=True):
        print(f"{minions} minions on average: {tick_us} us a tick")
    print(f"{_CROWDING} times the minions cost {crowding['cost_ratio']} times as much")
