"""The adaptive input buffer's client side: the clock that state sync stamps commands by.

It runs ahead of the relay by the time that a datagram needs to get there. Every input carries the
clock's reading, and the relay reports the slack: how early that input was. The clock then runs
slightly fast or slow, until nearly all inputs are just in time.
"""

from collections import deque

from game.protocol.updates import CLOCK_STEPS, NO_SLACK
from game.version import TICK_RATE, TICK_S

SAMPLES = 4 * TICK_RATE
ON_TIME = 0.9  # of inputs. Rounding a stamp up to a whole tick saves most of the others.
MARGIN_S = 0.008
MAX_DILATION = 0.1  # of the clock's speed: too little to notice
JUMP_S = 2 * TICK_S  # a larger error is corrected at once
OUTAGE_S = 0.4  # after such a gap the match may have stood still, so all is measured again


class CommandClock:
    """Gives the tick, with its fraction, that a command sent now can still be in time for."""

    def __init__(self) -> None:
        self.slack_ticks = 0.0  # the latest that was reported
        self._origin = 0.0  # when the clock read 0
        self._origins: deque[float] = deque(maxlen=SAMPLES)  # that would have left no slack
        self._sent: dict[int, float] = {}  # by input number: the origin when it left
        self._number = 0
        self._updated_at = self._adjusted_at = -2 * OUTAGE_S

    def read(self, now: float) -> float:
        """It stops when updates do, so that a pause does not run it into the future."""
        return (min(now, self._updated_at + OUTAGE_S) - self._origin) / TICK_S

    def on_update(self, tick: int, rtt_ms: float, now: float) -> None:
        """Until the first report, the lead is the round trip."""
        if now - self._updated_at > OUTAGE_S:
            self._origins.clear()
            self._sent.clear()
            self._origin = float("inf")
        if not self._origins:
            self._origin = min(self._origin, now - tick * TICK_S - rtt_ms / 1000 - MARGIN_S)
        self._updated_at = now

    def next_input(self, now: float) -> tuple[int, int]:
        """The number and the reading to send."""
        self._number, reading = (self._number + 1) % 256, round(self.read(now) * CLOCK_STEPS)
        self._sent[self._number] = now - reading / CLOCK_STEPS * TICK_S
        return self._number, reading & 0xFFFF

    def on_slack(self, number: int, slack: int, now: float) -> None:
        origin = self._sent.pop(number, None)
        if origin is None or slack == NO_SLACK:
            return
        self.slack_ticks = slack / CLOCK_STEPS
        self._origins.append(origin + self.slack_ticks * TICK_S)
        ordered = sorted(self._origins)
        error_s = ordered[int(len(ordered) * (1 - ON_TIME))] - MARGIN_S - self._origin
        most_s = MAX_DILATION * min(now - self._adjusted_at, OUTAGE_S)
        jump = abs(error_s) > JUMP_S or len(ordered) == 1
        self._origin += error_s if jump else min(max(error_s, -most_s), most_s)
        self._adjusted_at = now
