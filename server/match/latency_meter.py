"""The relay's own measure of each player's latency, which bounds lag compensation.

A cast says which moment its sender saw, and a modified client could claim any. So the relay times
round trips itself, and writes into each such cast how old an honest picture could be by the time
that it runs. The logic rewinds no further than that.
"""

import bisect
from collections import deque

from game.protocol import wire
from game.protocol.log import with_latency
from game.version import TICK_MS, TICK_RATE, TICK_S
from server.session.peer import Peer

ECHO_TICKS = 4  # between two probes
SAMPLES = 16
QUANTILE = 0.9  # of round trips, since a client's jitter buffer waits for the slow frames too
DRAWN_FRAME_S = 0.02  # a player acts on the picture of the drawn frame before
INTERPOLATION_TICKS = 1  # the picture trails the newest frame by this much on any link


class LatencyMeter:
    """Probes a match's subscribers, and stamps their commands."""

    def __init__(self) -> None:
        self._ticks = 0
        self._sent_at: dict[bytes, float] = {}  # by probe id
        self._round_trips_s: dict[Peer, deque[float]] = {}
        self._closed_at: deque[float] = deque(maxlen=TICK_RATE)  # the newest frames

    def tick(self, subscribers: list[Peer], now: float) -> None:
        probes, remainder = divmod(self._ticks, ECHO_TICKS)
        self._ticks += 1
        if remainder:
            return
        known, probe = self._round_trips_s, bytes((probes % 256,))
        self._round_trips_s = {peer: known.get(peer, deque(maxlen=SAMPLES)) for peer in subscribers}
        self._sent_at[probe] = now
        for peer in subscribers:
            peer.send_datagram(wire.ECHO, probe)

    def on_echo(self, peer: Peer, probe: bytes, now: float) -> None:
        if probe in self._sent_at and peer in self._round_trips_s:
            self._round_trips_s[peer].append(now - self._sent_at[probe])

    def on_frame(self, now: float) -> None:
        self._closed_at.append(now)

    def stamp(
        self, peer: Peer | None, commands: list[bytes], received_at: float, queued_ticks: int = 0
    ) -> list[bytes]:
        """For commands that go into the open frame.

        The time since `received_at` counts, so an input that is held back gets a shorter rewind.
        `queued_ticks` is how long an honest client may have to wait before it can send one.
        """
        ordered = sorted(self._round_trips_s.get(peer, ()) if peer else ())
        round_trip_s = ordered[int(QUANTILE * (len(ordered) - 1))] if ordered else 0.0
        ticks = self._ticks_since(received_at - round_trip_s - DRAWN_FRAME_S)
        latency_ms = round((ticks + INTERPOLATION_TICKS + queued_ticks) * TICK_MS)
        return [with_latency(command, latency_ms) for command in commands]

    def _ticks_since(self, moment: float) -> float:
        """From then to the newest frame, in the match's time, which a turn-based room may slow."""
        closed_at = self._closed_at
        after = bisect.bisect(closed_at, moment)
        if after == 0:
            return len(closed_at)
        start = closed_at[after - 1]
        length_s = closed_at[after] - start if after < len(closed_at) else TICK_S
        return len(closed_at) - after - min((moment - start) / length_s, 1)
