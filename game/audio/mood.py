"""Chooses the match music's mood from what happens near the listener."""

import math

from game.audio.music import Mood
from game.logic.model.scene import DAMAGE_EVENTS, Action, UnitKind
from game.presentation.view import View
from game.version import TICK_RATE

_NEAR_MM = 14_000
_HALF_LIFE_TICKS = 4 * TICK_RATE
# Recent damage to heroes, in whole health bars.
_TENSE_DAMAGE, _FIGHT_DAMAGE = 0.15, 0.55
_STAND_OFF_HEROES = 5
_HOLD_TICKS = 6 * TICK_RATE  # a mood outlasts its cause, or it would change with every trade


class MoodTracker:
    def __init__(self) -> None:
        self._tick = self._damage = 0.0
        self._tense_until = self._fight_until = 0.0

    def update(self, view: View, listener: tuple[float, float]) -> Mood:
        if view.jumped or view.tick < self._tick - TICK_RATE:
            self._damage = self._tense_until = self._fight_until = 0.0
        self._damage *= 0.5 ** (max(0, view.tick - self._tick) / _HALF_LIFE_TICKS)
        self._tick = view.tick
        near = {
            unit.id: unit
            for unit in view.units
            if unit.kind == UnitKind.HERO
            and unit.action != Action.DEAD
            and math.dist((unit.x, unit.y), listener) < _NEAR_MM
        }
        opposed = len({unit.team for unit in near.values()}) > 1
        for event in view.events if opposed else ():
            if event.what in DAMAGE_EVENTS and event.target in near:
                self._damage += event.amount / near[event.target].max_health
        if opposed and self._damage > _FIGHT_DAMAGE:
            self._fight_until = view.tick + _HOLD_TICKS
        if self._damage > _TENSE_DAMAGE or (opposed and len(near) >= _STAND_OFF_HEROES):
            self._tense_until = view.tick + _HOLD_TICKS
        if view.tick < self._fight_until:
            return "fight"
        return "tense" if view.tick < self._tense_until else "calm"
