"""Replay playback: a clock that can pause, seek and change speed, over a replay's scenes."""

from game.presentation.playout import Playout
from game.presentation.view import View
from game.replay.replay_source import ReplaySource
from game.version import TICK_RATE

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
AFTER_END_TICKS = 4 * TICK_RATE  # the clock runs on after a victory, while the core falls
_LONGEST_FRAME_S = 0.1  # a window that was held still does not skip what it missed


class ReplayPlayer:
    """Makes a view of a replay for each drawn frame, as `Presenter` does of a live match."""

    def __init__(self, source: ReplaySource) -> None:
        self.source = source
        self.speed: float = 1
        self.paused = False
        self.held = False  # while the timeline is dragged
        self.vision: int | None = None  # a team, or None for everything
        self._clock = 0.0
        self._jumped = True
        self._drawn_at: float | None = None
        self._playout = Playout(source)

    @property
    def tick(self) -> float:
        return max(min(self._clock, self.source.last_tick), 0)

    @property
    def at_end(self) -> bool:
        return not self.source.indexing and self._clock >= self.source.last_tick

    def toggle(self) -> None:
        """Playing from the end starts over."""
        if self.at_end:
            self.seek(0)
            self.paused = False
        else:
            self.paused = not self.paused

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]

    def seek(self, tick: float) -> None:
        """Beyond what is indexed so far, it goes as far as it can."""
        tick = int(max(min(tick, self.source.ready_tick), 0))
        self._jumped |= tick != self._clock
        self._clock = self._playout.played_tick = tick

    def step(self, ticks: int) -> None:
        """Pause, one tick on or back. Going on shows that tick's events."""
        self.paused = True
        if ticks > 0:
            self._clock = max(min(int(self._clock) + ticks, self.source.ready_tick), self._clock)
        else:
            self.seek(int(self.tick) + ticks)

    def view(self, now_s: float) -> View | None:
        """None until the first scenes are indexed."""
        ready_tick = self.source.ready_tick
        if ready_tick < 0:
            return None
        elapsed_s = 0.0 if self._drawn_at is None else min(now_s - self._drawn_at, _LONGEST_FRAME_S)
        self._drawn_at = now_s
        if not (self.paused or self.held or self._jumped):
            won = self._clock >= ready_tick and self._playout.newest.winner is not None
            furthest = ready_tick + AFTER_END_TICKS * won
            self._clock = min(self._clock + elapsed_s * self.speed * TICK_RATE, furthest)
        if (recorded := self.source.next_recorded(int(self._clock))) > self._clock:
            self.seek(recorded)
        if self.source.team is not None:
            self.vision = self.source.team
        jumped, self._jumped, self._playout.team = self._jumped, False, self.vision
        return self._playout.view(self._clock)._replace(jumped=jumped)
