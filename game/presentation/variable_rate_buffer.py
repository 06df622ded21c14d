"""The jitter buffer of the turn-based schemes, whose ticks come at no fixed rate."""

import itertools
from collections import deque

from game.presentation.jitter_buffer import OUTAGE_S, JitterBuffer
from game.version import TICK_RATE, TICK_S

SAMPLES = 2 * TICK_RATE
FULL_RATE = 1.04  # ticks that average less than this many times their length are only jittery


class VariableRateBuffer(JitterBuffer):
    """Measures the tick rate too, so a slow room is drawn in even slow motion, not in bursts."""

    # A late frame may be a long time coming, and in slow motion a wrong guess shows as a slide.
    extrapolate_ticks = 0.0

    def __init__(self, fixed_ticks: float | None = None) -> None:
        super().__init__(fixed_ticks)
        self._gaps_s: deque[float] = deque(maxlen=SAMPLES)
        self._was_gap = False

    def on_arrival(self, tick: int, at: float) -> None:
        gap_s, longest_s = at - self._arrived_at, OUTAGE_S + 2 * self.tick_s
        if not self.paused and (gap_s <= longest_s or (self._was_gap and self._gaps_s)):
            self._gaps_s.append(min(gap_s, longest_s))
        else:  # one long gap is a pause or an outage; a run of them is the room's pace
            self._gaps_s.append(self.tick_s)
        self._newest, self._arrived_at, self._was_gap = tick, at, gap_s > longest_s
        self.paused = False
        mean_s = sum(self._gaps_s) / len(self._gaps_s)
        self.tick_s = mean_s if mean_s > FULL_RATE * TICK_S else TICK_S
        earliness_s = (self.tick_s - gap_s for gap_s in reversed(self._gaps_s))
        self._set_delay(sorted(itertools.accumulate(earliness_s, initial=at - tick * self.tick_s)))

    def arriving_tick(self, now: float) -> float:
        return min(super().arriving_tick(now), self._newest + 1)
