"""The playout clock of a room that waits for its players, and so keeps no fixed rate."""

import itertools
from collections import deque

from game.presentation.jitter_buffer import BREAK_S, JitterBuffer
from game.version import TICK_RATE, TICK_S

SAMPLES = 2 * TICK_RATE
FULL_RATE = 1.04  # ticks that average less than this many times their length are only jittery


class VariableRateBuffer(JitterBuffer):
    """A slow room is drawn in even slow motion, and not as bursts between freezes."""

    extrapolate_ticks = 0.25  # a frame that is missing may be a long time coming

    def __init__(self, buffer_ticks: float | None = None) -> None:
        super().__init__(buffer_ticks)
        self._gaps_s: deque[float] = deque(maxlen=SAMPLES)
        self._broke = False

    def arrive(self, tick: int, at: float) -> None:
        gap_s, longest_s = at - self._arrived_at, BREAK_S + 2 * self.tick_s
        if gap_s <= longest_s or (self._broke and self._gaps_s):
            self._gaps_s.append(min(gap_s, longest_s))
        else:  # one long gap is a pause or an outage; a run of them is the room's pace
            self._gaps_s.append(self.tick_s)
        self._newest, self._arrived_at, self._broke = tick, at, gap_s > longest_s
        mean_s = sum(self._gaps_s) / len(self._gaps_s)
        self.tick_s = mean_s if mean_s > FULL_RATE * TICK_S else TICK_S
        earliness_s = (self.tick_s - gap_s for gap_s in reversed(self._gaps_s))
        self._trail(sorted(itertools.accumulate(earliness_s, initial=at - tick * self.tick_s)))

    def arriving_tick(self, now: float) -> float:
        return min(super().arriving_tick(now), self._newest + 1)
