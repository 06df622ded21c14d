"""A bot match under state sync, with a real client on each team: traffic, events and freezes."""

import itertools
import statistics
from collections import Counter
from dataclasses import replace
from typing import Any

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.client.link_model import Conditions
from game.logic.model.scene import Event
from game.logic.rules import load_rules
from game.presentation.prediction.modes import PredictMode
from game.protocol.address import Address
from game.version import TICK_RATE, TICK_S
from tools.scenarios.feel import frozen
from tools.scenarios.zstd_baseline import ZstdBaseline
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import ClientNode, VirtualNetwork
from tools.simnet.view_oracle import ViewOracle

CRASH_EVERY_S = 60


class StateMatch:
    """Both clients autoplay. One sits at a window and is measured; the other keeps crashing."""

    def __init__(self, link: Conditions, seed: int) -> None:
        self._network = network = VirtualNetwork(seed)
        self._link, self._rules = link, load_rules()
        self._measured = self._join(JoinRequest("measured", players=2, sync="state"))
        self._baseline = ZstdBaseline(self._measured)
        network.run(5, until=lambda: self._measured.client.phase is Phase.LOBBY)
        self._crashing = self._join(JoinRequest("crashing", players=2))
        self._oracle = ViewOracle(network, self._rules)
        self._rejoins_s: list[float] = []
        self._sizes: list[int] = []  # of the datagrams that are sent to the measured client
        network.taps.append(self._on_datagram)
        network.run(10, until=lambda: self._measured.client.phase is Phase.LIVE)

    def measure(self, seconds: int | None) -> dict[str, Any]:
        """To the end of the match, or for so long."""
        client, viewer = self._measured.client, HeadlessViewer(self._measured, PredictMode.OFF)
        viewer.draw()
        shown: list[Event] = []
        happened: list[Event] = []
        stills: Counter[bool | None] = Counter()
        tick, played_s = int(viewer.view.tick), 0
        while viewer.view.winner is None and played_s != seconds:
            if played_s % CRASH_EVERY_S == min(CRASH_EVERY_S, seconds or CRASH_EVERY_S) // 2:
                self._crash()
            del viewer.views[:-1]
            viewer.wait(1)
            played_s += 1
            assert client.match and not client.failure, client.failure
            views = [view for _, view in viewer.views]
            shown += [event for view in views[1:] for event in view.events]
            stills.update(itertools.starmap(frozen, itertools.pairwise(views)))
            while tick < min(int(viewer.view.tick), client.match.tick):
                tick += 1
                happened += self._oracle.view(tick, client.match.team).events
        figures = self._traffic(tick) | _compare(shown, happened) | self._rejoins()
        running = max(stills[True] + stills[False], 1)
        return figures | {"frozen_percent": round(100 * stills[True] / running, 2)}

    def _join(self, request: JoinRequest) -> ClientNode:
        node = self._network.join(request, self._rules, self._link)
        node.client.autoplay = True
        return node

    def _on_datagram(self, data: bytes, client: Address, up: bool) -> None:
        if client == self._measured.address and not up and not self._measured.client.finished:
            self._sizes.append(len(data))

    def _crash(self) -> None:
        """The time runs from the end of the handshake until the first view."""
        self._crashing.dead = True
        node = self._crashing = self._join(replace(self._crashing.request, returning=True))
        times: dict[bool, float] = {}

        def note() -> None:
            if node.client.connection.open and True not in times:
                times.setdefault(False, self._network.now)
                if node.client.phase is Phase.LIVE:
                    times[True] = self._network.now
                    self._rejoins_s.append(times[True] - times[False])

        node.client.after_pump.append(note)

    def _traffic(self, ticks: int) -> dict[str, Any]:
        def kb_s(size: int) -> float:
            return round(size / 1000 / (ticks * TICK_S), 2)

        return {
            "minutes": round(ticks / TICK_RATE / 60, 1),
            "payload_kb_s": kb_s(self._baseline.payload_bytes),
            "zstd_payload_kb_s": kb_s(self._baseline.zstd_bytes),
            "down_kb_s": kb_s(sum(self._sizes)),
            "up_kb_s": kb_s(self._measured.client.stats.bytes_up),
            "largest_datagram_bytes": max(self._sizes),
            "latency_ms": self._measured.report.summary()["latency_ms"],
        }

    def _rejoins(self) -> dict[str, Any]:
        trips = [seconds / (2 * self._link.delay_ms / 1000) for seconds in self._rejoins_s] or [0]
        return {
            "rejoins": len(self._rejoins_s),
            "rejoin_round_trips": {
                "p50": round(statistics.median(trips), 1),
                "max": round(max(trips), 1),
            },
        }


def _compare(shown: list[Event], happened: list[Event]) -> dict[str, Any]:
    """An event is reordered if it is out of place once the lost and the doubled are set aside."""
    lost, doubled = Counter(happened) - Counter(shown), Counter(shown) - Counter(happened)
    rest = (
        [it for it in both if it not in lost and it not in doubled] for both in (shown, happened)
    )
    reordered = sum(one != other for one, other in zip(*rest, strict=True))
    faults = {"lost": lost.total(), "doubled": doubled.total(), "reordered": reordered}
    return {"events": len(happened), "wrong_events": faults}
