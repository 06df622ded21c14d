"""Measures the damage that one unit deals to another, for Practice's readout."""

from typing import NamedTuple

from game.logic.model.scene import DAMAGE_EVENTS
from game.presentation.view import View
from game.version import TICK_RATE

COMBO_GAP_TICKS = 3 * TICK_RATE  # longer than any hero's pause between two attacks


class DamageReadout(NamedTuple):
    last_hit: int = 0  # all that landed on one tick
    combo: int = 0
    per_second: int = 0


class DamageMeter:
    """The readout stays after a combo, until the next one begins."""

    def __init__(self) -> None:
        self.readout = DamageReadout()
        self._hits = self._first_tick = self._last_tick = 0

    def update(self, view: View, source: int, target: int) -> None:
        for event in view.events:
            if event.what in DAMAGE_EVENTS and (event.source, event.target) == (source, target):
                self.add(int(view.tick), event.amount)

    def add(self, tick: int, amount: int) -> None:
        last_hit, combo, _ = self.readout
        if not self._hits or tick - self._last_tick > COMBO_GAP_TICKS:
            self._hits, self._first_tick, last_hit, combo = 1, tick, 0, 0
        elif tick > self._last_tick:
            self._hits, last_hit = self._hits + 1, 0
        self._last_tick, combo = tick, combo + amount
        # n hits span n - 1 intervals. Counting n makes the rate of steady attacks exact.
        ticks = (tick - self._first_tick) * self._hits / max(self._hits - 1, 1)
        per_second = round(combo * TICK_RATE / max(ticks, TICK_RATE))
        self.readout = DamageReadout(last_hit + amount, combo, per_second)
