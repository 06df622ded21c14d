"""`lanestep bench modes`: the same busy match under each sync scheme, and what each one costs."""

import itertools
import math
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from game.client.link_model import PROFILES
from game.logic.model.commands import Command, CommandKind
from game.presentation.presenter import PredictMode
from game.protocol.limits import SyncScheme
from game.version import SEATS, TICK_S
from tools.bench.feel import MOVING, open_goal
from tools.bench.support.output import (
    OTHER,
    OURS,
    AsJson,
    PlotFile,
    panels,
    show,
    spread,
    with_progress,
)
from tools.simnet import lookahead_cheat
from tools.simnet.headless_viewer import FRAME_S, HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import keep_clicking, seat_all

ONE_AWFUL = "one awful"
ROOMS = {name: [name] * SEATS for name in PROFILES} | {ONE_AWFUL: ["lan"] * (SEATS - 1) + ["awful"]}
STALL_S = 0.125  # between two ticks: nearly a whole one is missing
LONGEST_RESPONSE_S = 4.0
CHEATS: list[tuple[SyncScheme, int]] = [
    ("strict", 0),
    ("committed", 0),
    *(("pipelined", reaction) for reaction in range(4)),
]
_COLOURS = OURS, OTHER, "#b8384e", "#2e9e6b"


class Stopwatch:
    """Adds up the CPU time spent in some methods."""

    def __init__(self) -> None:
        self.cpu_s = 0.0

    def watch(self, owner: object, *names: str) -> None:
        for name in names:
            setattr(owner, name, self._timed(getattr(owner, name)))

    def _timed(self, method: Callable[..., object]) -> Callable[..., object]:
        def timed(*arguments: object) -> object:
            began_s = time.thread_time()
            result = method(*arguments)
            self.cpu_s += time.thread_time() - began_s
            return result

        return timed


def response_s(viewer: HeadlessViewer, chance: random.Random, tick_s: float) -> float:
    """From a click to the first drawn frame on which the standing hero moves."""
    viewer.wait(chance.uniform(0, 0.3))  # so that clicks fall anywhere in a turn
    steps = viewer.run_to(open_goal(viewer, chance), LONGEST_RESPONSE_S)
    frames = 1 + sum(1 for _ in itertools.takewhile(lambda step: step.forward <= MOVING, steps))
    viewer.frame(Command(CommandKind.STOP))
    assert viewer.node.client.match
    pending, still_s = viewer.node.client.match.feed.pending, 0.0
    while still_s < 0.2 + 3 * tick_s:
        before = viewer.place
        viewer.frame()
        busy = pending.held or pending.in_flight or math.dist(before, viewer.place) > 2
        still_s = 0.0 if busy else still_s + FRAME_S
    del viewer.views[:-1]
    return frames * FRAME_S


def measure(
    sync: SyncScheme, links: list[str], seconds: float, clicks: int, seed: int
) -> dict[str, Any]:
    """Nine players click away. The first sits at a window, and alone runs the logic."""
    network, chance = VirtualNetwork(seed), random.Random(seed)
    first, *others = seat_all(network, [PROFILES[link] for link in links], "kaida", sync=sync)
    for node in others:
        node.runs_logic = False
        keep_clicking(node)
    healthy = [s.client for s, link in zip(others, links[1:], strict=True) if link == links[0]]
    pendings = [client.match.feed.pending for client in healthy if client.match]
    network.run(3)  # the links get measured

    relay_cpu, client_cpu = Stopwatch(), Stopwatch()
    relay_cpu.watch(network.relay, "receive", "poll")
    client_cpu.watch(healthy[0], "receive", "poll")
    ticks_at: list[float] = []
    first.client.after_tick.append(lambda _: ticks_at.append(network.now))
    for client, pending in zip(healthy, pendings, strict=True):
        client.stats.bytes_up = client.stats.bytes_down = 0
        pending.latencies_s.clear()
    network.run(seconds)
    gaps_s = [later - earlier for earlier, later in itertools.pairwise(ticks_at)]
    stalls_s = [gap_s - TICK_S for gap_s in gaps_s if gap_s > STALL_S]
    per_client = 1000 * len(healthy) * seconds
    figures = {
        "tick_hz": round(1 / statistics.mean(gaps_s), 1),
        "stalls_per_min": round(len(stalls_s) * 60 / seconds),
        "stalled_percent": round(100 * sum(stalls_s) / seconds, 1),
        "longest_wait_ms": round(1000 * max(gaps_s)),
        "latency_ms": spread([s for pending in pendings for s in pending.latencies_s], 1000),
        "up_kb_s": round(sum(client.stats.bytes_up for client in healthy) / per_client, 1),
        "down_kb_s": round(sum(client.stats.bytes_down for client in healthy) / per_client, 1),
        "relay_cpu_ms_s": round(1000 * relay_cpu.cpu_s / seconds, 1),
        "client_cpu_ms_s": round(1000 * client_cpu.cpu_s / seconds, 1),
    }

    viewer, responses = HeadlessViewer(first, PredictMode.OFF), {}
    viewer.wait(2)
    for predict in PredictMode:
        viewer.presenter.predict = predict
        samples_s = [response_s(viewer, chance, statistics.mean(gaps_s)) for _ in range(clicks)]
        responses[predict.value] = round(1000 * statistics.median(samples_s))
    return figures | {"response_ms": responses}


def modes(
    seconds: Annotated[int, typer.Option(min=3, help="Of play for each column.")] = 30,
    clicks: Annotated[int, typer.Option(min=1, help="Timed under each prediction.")] = 5,
    seed: int = 1,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Tick rate, stalls, latency, traffic and CPU under each sync scheme, and a cheat's gain."""
    rooms: dict[str, dict[str, Any]] = {room: {} for room in ROOMS}
    for room, sync in with_progress(
        list(itertools.product(ROOMS, get_args(SyncScheme))), "Playing"
    ):
        rooms[room][sync] = measure(sync, ROOMS[room], seconds, clicks, seed)
    cheats = {
        f"{sync} {reaction}": lookahead_cheat.measure(
            sync, "mobile", reaction, seconds, seed
        )._asdict()
        for sync, reaction in with_progress(CHEATS, "Cheating")
    }
    if as_json:
        show(rooms | {"cheat": cheats}, "", as_json)
    else:
        for room, rows in rooms.items():
            show(rows, room, as_json)
            print()
        show(cheats, "a cheat, by turns to react", as_json)
    if plot:
        _plot(rooms, plot)


def _plot(rooms: dict[str, dict[str, Any]], path: Path) -> None:
    readings: dict[str, Callable[[dict[str, Any]], float]] = {
        "ticks a second": lambda row: row["tick_hz"],
        "% of the time stalled": lambda row: row["stalled_percent"],
        "command to frame, median ms": lambda row: row["latency_ms"]["p50"],
        "kB/s to each client": lambda row: row["down_kb_s"],
    }
    figure, axes = panels(len(readings), share_y=False)
    for plot, (title, read) in zip(axes, readings.items(), strict=True):
        for rank, (sync, colour) in enumerate(zip(get_args(SyncScheme), _COLOURS, strict=True)):
            places = [room + (rank - 1.5) / 5 for room in range(len(rooms))]
            heights = [read(rows[sync]) for rows in rooms.values()]
            plot.bar(places, heights, 0.2, color=colour, label=sync, zorder=2)
        plot.set_xticks(range(len(rooms)), [room.replace(" ", "\n") for room in rooms])
        plot.set(title=title)
    legend = axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=len(_COLOURS), frameon=False)
    figure.savefig(path, dpi=90)
