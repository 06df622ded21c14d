"""Redundant sending: how many times each new frame and command is sent, in both directions.

Repeats hide random loss, but they fill the queue of a link that is too narrow. So this is also the
congestion control. The client decides, because it knows the round trip and both loss rates.
The repeats themselves are sent by `game.client.sync.optimistic` and `server.sync.redundancy`.
"""

from game.client.link_stats import LinkStats
from game.protocol.wire import CONGESTED

MAX_SENDS = 3
REPEAT_S = 0.012  # between the sends of a new command
FIRST_PROBE_S = 8.0  # without congestion before a step up; doubled each time that it returns
LONGEST_PROBE_S = 120.0
# If the round trip stays high for this long after we send less, the path is long rather than
# congested, so we use it as the new base.
NEW_BASE_S = 6.0


class RedundancyControl:
    """Chooses the number of sends from the link's loss, and backs off when a queue builds up."""

    def __init__(self, stats: LinkStats) -> None:
        self.congested = False
        self._stats = stats
        self._base_rtt_ms = float("inf")  # the round trip with nothing queued
        self._allowed_sends = MAX_SENDS
        self._stepped_at = 0.0
        self._probe_s = FIRST_PROBE_S / 2

    @property
    def sends(self) -> int:
        """From 1 to 3 within a tick, or CONGESTED."""
        wanted = 1 if self._stats.clean else 2 if self._stats.loss < 0.005 else MAX_SENDS
        return min(wanted, self._allowed_sends)

    def reset(self) -> None:
        """The path has changed, so what was measured on the old one no longer holds."""
        self._stats.reset_counts()
        self._stats.recent_rtts_ms.clear()
        self._base_rtt_ms, self._allowed_sends = float("inf"), MAX_SENDS

    def on_round_trip(self, now: float) -> None:
        """Update the congestion state from the newest round trip.

        A queue delays the acks, which makes each datagram longer, which keeps the queue full. So
        the first step down is all the way to CONGESTED, which is sure to let it drain.
        """
        quickest_ms, since_step_s = min(self._stats.recent_rtts_ms), now - self._stepped_at
        self._base_rtt_ms = min(self._base_rtt_ms, quickest_ms)
        # Jitter delays some round trips. A queue delays every one, the quickest too.
        self.congested = quickest_ms > 1.5 * self._base_rtt_ms + 80
        if not self.congested:
            if self._allowed_sends < MAX_SENDS and since_step_s > self._probe_s:
                self._allowed_sends, self._stepped_at = self._allowed_sends + 1, now
        elif self._allowed_sends != CONGESTED:
            self._allowed_sends, self._stepped_at = CONGESTED, now
            self._probe_s = min(2 * self._probe_s, LONGEST_PROBE_S)
        elif since_step_s > NEW_BASE_S:
            self._base_rtt_ms, self._probe_s = quickest_ms, FIRST_PROBE_S / 2
            self._allowed_sends = MAX_SENDS
