"""A busy match with one player on a bad link: what that costs the others, and that player."""

import itertools
from typing import NamedTuple

from game.client.link_model import PROFILES, Conditions
from game.client.report import spread
from game.protocol.limits import SyncScheme
from game.version import SEATS
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import keep_clicking, seat_all

SETTLE_S = 10  # in which the sender must find the link's rate, or a bot must take the seat


class BadLinkCost(NamedTuple):
    """Measured after SETTLE_S, except for the seat's losses."""

    tick_hz: float
    others_latency_ms: dict[str, float]
    seat_losses: int
    bot_percent: int  # of the time
    own_latency_ms: dict[str, float]
    own_down_kb_s: float


def measure(
    sync: SyncScheme,
    up: Conditions,
    down: Conditions,
    seconds: int,
    seed: int,
    players: int = SEATS,
) -> BadLinkCost:
    """The others are on `lan`."""
    network = VirtualNetwork(seed)
    *others, own = nodes = seat_all(network, [PROFILES["lan"]] * (players - 1) + [up], sync=sync)
    own.down.conditions = down
    for node in nodes:
        node.runs_logic = False
        keep_clicking(node)
    assert network.relay and own.client.match
    (match,) = (room.match for room in network.relay.rooms.values())
    seat = own.client.match.seat
    assert match and seat is not None
    present = [True]  # at each second

    def play(seconds: int) -> None:
        for _ in range(seconds):
            network.run(1)
            present.append(match.frames.present[seat])

    play(SETTLE_S)
    first_tick, own.client.stats.bytes_down = match.frames.tick, 0
    for node in nodes:
        node.report.latencies_s.clear()
    play(seconds)
    return BadLinkCost(
        round((match.frames.tick - first_tick) / seconds, 1),
        spread([s for node in others for s in node.report.latencies_s], 1000),
        sum(was and not still for was, still in itertools.pairwise(present)),
        round(100 * present[-seconds:].count(False) / seconds),
        spread(own.report.latencies_s, 1000),
        round(own.client.stats.bytes_down / seconds / 1000, 1),
    )
