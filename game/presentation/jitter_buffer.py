"""The jitter buffer: a playout clock that trails the arriving frames by as little as it can.

The logic runs each frame as it arrives, and only the picture waits. Each arrival gives an estimate
of when tick 0 would have arrived. On a perfect link they all agree, and their spread is the jitter.
"""

import math
from collections import deque

from game.version import TICK_RATE, TICK_S

SAMPLES = 6 * TICK_RATE
ON_TIME = 0.95  # of frames come before they are needed; extrapolation covers the rest
OUTAGE_S = 0.4  # a longer gap is an outage or a pause, and says nothing about jitter
PAUSE_TICKS = 1.5  # without a frame, in a paused room: until then the last ones may be on their way
SETTLE_TICKS = 20.0  # an error of one tick changes the speed by a twentieth
SLOWEST, FASTEST = 0.9, 1.1  # too little to notice
CATCH_UP_FROM_TICKS = 2.0  # further behind than this, it hurries visibly,
MAX_CATCH_UP_SPEED = 3.0  # up to this speed,
SKIP_TICKS = 3 * TICK_RATE  # and beyond this it jumps


class JitterBuffer:
    """Chooses the tick to draw, and adapts its delay by running slightly fast or slow."""

    extrapolate_ticks = 1.0  # past the newest frame, and then the clock holds

    def __init__(self, fixed_ticks: float | None = None) -> None:
        self.fixed_ticks = fixed_ticks  # a fixed delay instead of a measured one
        self.tick = 0.0
        self.tick_s = TICK_S  # how long a tick takes in this room
        self.paused = False  # until a frame comes: word of the pause's end may be early or late
        self._origins: deque[float] = deque(maxlen=SAMPLES)
        self._typical_origin = self._safe_origin = 0.0
        self._newest = 0
        self._arrived_at = self._outage_at = self.now = float("-inf")

    def on_arrival(self, tick: int, at: float) -> None:
        if self.paused or at - self._arrived_at > OUTAGE_S:
            self._outage_at, self.paused = at, False
        if at - self._outage_at < TICK_S / 2:  # of the burst that ends an outage, the newest counts
            self._origins.clear()
        self._newest, self._arrived_at = tick, at
        origin = at - tick * TICK_S
        while self._origins and self._origins[0] > origin + OUTAGE_S / 2:  # a backlog trickled in
            self._origins.popleft()
        self._origins.append(origin)
        self._set_delay(sorted(self._origins))

    def _set_delay(self, ordered: list[float]) -> None:
        self._typical_origin = ordered[len(ordered) // 2]
        if self.fixed_ticks is None:
            # To draw between two ticks the later one must be here: hence one tick more.
            self._safe_origin = ordered[int(len(ordered) * ON_TIME)] + self.tick_s
        else:
            self._safe_origin = ordered[0] + self.fixed_ticks * self.tick_s

    def arriving_tick(self, now: float) -> float:
        """The tick that would be arriving now, if frames came evenly."""
        tick = (now - self._typical_origin) / self.tick_s
        return min(tick, self._newest + 1) if self.paused else tick

    @property
    def delay_ms(self) -> float:
        """From a frame's typical arrival until the clock reaches it."""
        behind_ticks = min(self.arriving_tick(self.now), self._newest + 1) - self.tick
        return max(behind_ticks, 0) * self.tick_s * 1e3

    def restart(self, now: float) -> None:
        self.now = now
        self.tick = min((now - self._safe_origin) / self.tick_s, self._newest)

    def advance(self, now: float, room_paused: bool = False) -> bool:
        """Move the clock on, never backward. True if it had to jump."""
        self.paused |= room_paused and now - self._arrived_at > PAUSE_TICKS * self.tick_s
        elapsed_ticks, self.now = (now - self.now) / self.tick_s, now
        limit = self._newest + min(self.extrapolate_ticks, 1 if room_paused else math.inf)
        if not self._newest:  # state sync sends the view of tick 0 before the match's clock starts
            limit = 0
        error = (now - self._safe_origin) / self.tick_s - self.tick - elapsed_ticks
        backlog = min(error, limit - self.tick)
        if backlog > SKIP_TICKS:
            self.restart(now)
            return True
        speed = min(max(1 + error / SETTLE_TICKS, SLOWEST), FASTEST)
        if backlog > CATCH_UP_FROM_TICKS:
            speed = min(speed + (backlog - CATCH_UP_FROM_TICKS) / 3, MAX_CATCH_UP_SPEED)
        self.tick = max(min(self.tick + elapsed_ticks * speed, limit), self.tick)
        return False
