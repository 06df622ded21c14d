"""The same client with no window, and the report that `join --report` writes."""

import math
import signal
from collections.abc import Sequence

from game.client.client import Client, Phase
from game.client.io.udp_client import UdpClient
from game.protocol.messages import Pick
from game.version import TEAM_SIZE

PATIENCE_S = 60.0  # long enough for a relay to be restarted, short enough for a script


def play_headless(udp_client: UdpClient, get_ready: bool) -> None:
    """Until the match or the last tick is over, the connection fails, or a signal comes."""
    client = udp_client.client
    signals: list[int] = []
    for request in (signal.SIGINT, signal.SIGTERM):  # noted, so that no tick is left half run
        signal.signal(request, lambda number, _: signals.append(number))
    client.connection.patience_s = PATIENCE_S
    while not (client.finished or client.phase is Phase.FAILED or signals):
        udp_client.wait()
        udp_client.pump()
        if get_ready and (me := client.me) and me.seat is not None:
            client.send(Pick(me.seat // TEAM_SIZE, me.hero, ready=True))
            get_ready = False
        if client.match and client.phase is Phase.LOBBY and not client.finished:
            client.connection.failure = (
                "the match ended, and its room moved on, while we were cut off"
            )
    udp_client.linger()


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank, and 0 for no values."""
    return sorted(values)[max(math.ceil(len(values) * percent / 100), 1) - 1] if values else 0.0


def report(client: Client) -> dict[str, object]:
    match = client.match
    latencies_s = match.feed.pending.latencies_s if match else []
    return {
        "seat": match.seat if match else None,
        "tick": match.world.tick if match else 0,
        "hash": match.hash().hex() if match else None,
        "winner": match.world.winner if match else None,
        "desyncs": client.desyncs,
        "commands_sent": match.feed.pending.sent if match else 0,
        "commands_applied": len(latencies_s),
        "latency_ms": {f"p{p}": round(1000 * percentile(latencies_s, p), 1) for p in (50, 99)},
        "longest_wait_ms": round(1000 * match.feed.longest_wait_s, 1) if match else 0,
        "bytes_up": client.stats.bytes_up,
        "bytes_down": client.stats.bytes_down,
    }
