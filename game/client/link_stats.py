"""Measures the link, and decides from that how often datagrams are repeated in both directions."""

from collections import deque
from typing import NamedTuple

from game.protocol.wire import CONGESTED

LOSS_WINDOW_S = 20.0  # long enough that a 2% loss is never mistaken for none
MOST_SENDS = 3
FIRST_PROBE_S = 8.0  # of calm before a step up; doubled each time that ends in a queue again
LONGEST_PROBE_S = 120.0
NEW_ROUTE_S = 6.0  # a delay that outlasts backing off by this long is distance, not a queue


class _Counts(NamedTuple):
    at: float
    sent_up: int
    arrived_up: int  # the low 16 bits
    sent_down: int
    arrived_down: int


class LinkStats:
    def __init__(self) -> None:
        self.bytes_up = 0
        self.bytes_down = 0
        self.rtt_ms = 0.0
        self.loss = 0.0  # 0 to 1, of both directions together
        self.congested = False
        self._rtts_ms: deque[float] = deque(maxlen=6)
        self._empty_rtt_ms = float("inf")  # the round trip with nothing queued
        self._counts: deque[_Counts] = deque()
        self._allowed_sends = MOST_SENDS
        self._stepped_at = 0.0
        self._probe_s = FIRST_PROBE_S / 2

    @property
    def calm(self) -> bool:
        """Like a cable: nothing is gained by repeating, or by acknowledging at once."""
        return self.loss == 0 and self.rtt_ms < 40

    @property
    def sends(self) -> int:
        """How many times a new frame or command is sent within its tick, or LEAN."""
        wanted = 1 if self.calm else 2 if self.loss < 0.005 else MOST_SENDS
        return min(wanted, self._allowed_sends)

    def new_connection(self) -> None:
        self._counts.clear()

    def new_route(self) -> None:
        self._counts.clear()
        self._rtts_ms.clear()
        self._empty_rtt_ms, self._allowed_sends = float("inf"), MOST_SENDS

    def count(self, now: float, up: tuple[int, int], down: tuple[int, int]) -> None:
        """Each direction's running totals of datagrams: (sent, arrived)."""
        new = _Counts(now, *up, *down)
        counts = self._counts
        if counts and new.sent_up <= counts[-1].sent_up:
            return  # an answer that was overtaken
        counts.append(new)
        while now - counts[0].at > LOSS_WINDOW_S:
            counts.popleft()
        old = counts[0]
        sent = new.sent_up - old.sent_up + new.sent_down - old.sent_down
        arrived = (new.arrived_up - old.arrived_up) % 0x10000 + new.arrived_down - old.arrived_down
        if sent:
            self.loss = max(1 - arrived / sent, 0.0)

    def round_trip(self, now: float, rtt_ms: float) -> None:
        self.rtt_ms += (rtt_ms - self.rtt_ms) / 4 if self._rtts_ms else rtt_ms - self.rtt_ms
        self._rtts_ms.append(rtt_ms)
        self._empty_rtt_ms = min(self._empty_rtt_ms, rtt_ms)
        # Jitter delays some round trips. A queue delays every one, the quickest too.
        self.congested = min(self._rtts_ms) > 1.5 * self._empty_rtt_ms + 80
        self._steer(now)

    def _steer(self, now: float) -> None:
        """Repeats cure random loss but feed the queue of a link that is too narrow.

        So does resending all that is unacknowledged, since the queue itself delays the
        acknowledgements. Only LEAN traffic is sure to let it drain.
        """
        since_step_s = now - self._stepped_at
        if not self.congested:
            if self._allowed_sends < MOST_SENDS and since_step_s > self._probe_s:
                self._allowed_sends, self._stepped_at = self._allowed_sends + 1, now
        elif self._allowed_sends != CONGESTED:
            self._allowed_sends, self._stepped_at = CONGESTED, now
            self._probe_s = min(2 * self._probe_s, LONGEST_PROBE_S)
        elif since_step_s > NEW_ROUTE_S:
            self._empty_rtt_ms, self._probe_s = min(self._rtts_ms), FIRST_PROBE_S / 2
            self._allowed_sends = MOST_SENDS
