"""Measures the link to the relay, from pings and from the count of datagrams each way."""

from collections import deque
from typing import NamedTuple

from game.protocol.wire import IP_UDP_HEADER_SIZE
from game.version import TICK_MS

LOSS_WINDOW_S = 20.0  # long enough that a 2% loss is never mistaken for none
COMMAND_SAMPLES = 16  # which average out each one's wait for its frame


class _Counts(NamedTuple):
    at: float
    sent_up: int
    arrived_up: int  # the low 16 bits
    sent_down: int
    arrived_down: int
    bytes_down: int


class DeliveryRate(NamedTuple):
    """What has crossed the link in a second."""

    up: float  # datagrams, which is all that the relay counts
    down: float  # bytes, with IP and UDP headers


class LinkStats:
    """Round-trip time, loss and traffic."""

    def __init__(self) -> None:
        self.bytes_up = self.bytes_down = 0
        self.rtt_ms = 0.0  # smoothed
        self.loss = 0.0  # 0 to 1, of both directions together
        self._rtt_known = False
        self._gain_ms, self._commands = 0.0, 0  # by which their trips were shorter than pings'
        self._counts: deque[_Counts] = deque()

    @property
    def clean(self) -> bool:
        """No loss and a short round trip, so nothing is gained by repeats or by prompt acks."""
        return self.loss == 0 and self.rtt_ms < 40

    def reset(self) -> None:
        self._counts.clear()
        self._rtt_known, self._gain_ms, self._commands = False, 0.0, 0

    def add_round_trip(self, rtt_ms: float) -> None:
        self.rtt_ms += (rtt_ms - self.rtt_ms) / (4 if self._rtt_known else 1)
        self._rtt_known = True

    def add_command_trip(self, trip_ms: float) -> None:
        """From sending a command until its frame came, less the mean wait for a frame to close."""
        self._commands += 1
        gain_ms = max(self.rtt_ms - trip_ms, -TICK_MS / 2)  # a stall says nothing of the usual trip
        self._gain_ms += (gain_ms - self._gain_ms) / min(self._commands + 2, COMMAND_SAMPLES)

    @property
    def command_rtt_ms(self) -> float:
        """Under jitter, the quickest of a command's copies and of its frame's beats a ping."""
        return self.rtt_ms - min(max(self._gain_ms, 0), self.rtt_ms / 3)

    @property
    def datagrams_down(self) -> tuple[int, int]:
        """Sent and arrived on this connection, as of the newest pong."""
        return self._counts[-1].sent_down, self._counts[-1].arrived_down

    def delivery_rate(self, seconds: float) -> DeliveryRate:
        """Between the newest pong and one that is at least so much older, or else the oldest."""
        counts = self._counts
        new = counts[-1]
        old = next((it for it in reversed(counts) if new.at - it.at >= seconds), counts[0])
        headers = IP_UDP_HEADER_SIZE * (new.arrived_down - old.arrived_down)
        span_s = max(new.at - old.at, seconds)
        up = (new.arrived_up - old.arrived_up) % 0x10000
        return DeliveryRate(up / span_s, (new.bytes_down - old.bytes_down + headers) / span_s)

    def add_counts(self, now: float, up: tuple[int, int], down: tuple[int, int]) -> None:
        """Each direction's running totals of datagrams: (sent, arrived)."""
        new = _Counts(now, *up, *down, self.bytes_down)
        counts = self._counts
        if counts and new.sent_up <= counts[-1].sent_up:
            return  # a pong that was reordered
        counts.append(new)
        while now - counts[0].at > LOSS_WINDOW_S:
            counts.popleft()
        old = counts[0]
        sent = new.sent_up - old.sent_up + new.sent_down - old.sent_down
        arrived = (new.arrived_up - old.arrived_up) % 0x10000 + new.arrived_down - old.arrived_down
        if sent:
            self.loss = max(1 - arrived / sent, 0.0)
