"""A busy match under one sync scheme: its tick rate, stalls, traffic and response to a click."""

import itertools
import math
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

from game.client.link_model import PROFILES
from game.client.report import spread
from game.logic.model.commands import Command, CommandKind
from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import SyncScheme
from game.version import TICK_S
from tools.scenarios.feel import MOVING, open_goal
from tools.simnet.headless_viewer import FRAME_S, HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import keep_clicking, seat_all

STALL_S = 0.125  # between two ticks: nearly a whole one is missing
LONGEST_RESPONSE_S = 4.0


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


def response_s(viewer: HeadlessViewer, rng: random.Random, tick_s: float) -> float:
    """From a click to the first drawn frame on which the standing hero moves."""
    viewer.wait(rng.uniform(0, 0.3))  # so that clicks fall anywhere in a turn
    steps = viewer.run_to(open_goal(viewer, rng), LONGEST_RESPONSE_S)
    frames = 1 + sum(1 for _ in itertools.takewhile(lambda step: step.forward <= MOVING, steps))
    viewer.frame(Command(CommandKind.STOP))
    assert viewer.node.client.match
    pending, still_s = viewer.node.client.match.stream.commands, 0.0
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
    network, rng = VirtualNetwork(seed), random.Random(seed)
    first, *others = seat_all(network, [PROFILES[link] for link in links], "kaida", sync=sync)
    for node in others:
        node.runs_logic = False
        keep_clicking(node)
    healthy = [node for node, link in zip(others, links[1:], strict=True) if link == links[0]]
    stats = [node.client.stats for node in healthy]
    network.run(3)  # the links get measured

    relay_cpu, client_cpu = Stopwatch(), Stopwatch()
    relay_cpu.watch(network.relay, "receive", "poll")
    client_cpu.watch(healthy[0].client, "receive", "poll")
    ticks_at: list[float] = []
    first.client.after_tick.append(lambda _: ticks_at.append(network.now))
    for node in healthy:
        node.client.stats.bytes_up = node.client.stats.bytes_down = 0
        node.report.latencies_s.clear()
    network.run(seconds)
    gaps_s = [later - earlier for earlier, later in itertools.pairwise(ticks_at)]
    stalls_s = [gap_s - TICK_S for gap_s in gaps_s if gap_s > STALL_S]
    per_client = 1000 * len(healthy) * seconds
    figures = {
        "tick_hz": round(1 / statistics.mean(gaps_s), 1),
        "stalls_per_min": round(len(stalls_s) * 60 / seconds),
        "stalled_percent": round(100 * sum(stalls_s) / seconds, 1),
        "longest_wait_ms": round(1000 * max(gaps_s)),
        "latency_ms": spread([s for node in healthy for s in node.report.latencies_s], 1000),
        "up_kb_s": round(sum(it.bytes_up for it in stats) / per_client, 1),
        "down_kb_s": round(sum(it.bytes_down for it in stats) / per_client, 1),
        "relay_cpu_ms_s": round(1000 * relay_cpu.cpu_s / seconds, 1),
        "client_cpu_ms_s": round(1000 * client_cpu.cpu_s / seconds, 1),
    }

    viewer, responses = HeadlessViewer(first, PredictMode.OFF), {}
    viewer.wait(2)
    for predict in PredictMode:
        viewer.presenter.predict = predict
        samples_s = [response_s(viewer, rng, statistics.mean(gaps_s)) for _ in range(clicks)]
        responses[predict.value] = round(1000 * statistics.median(samples_s))
    return figures | {"response_ms": responses}
