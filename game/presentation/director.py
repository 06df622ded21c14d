"""The director: chooses what a spectator's camera shows, from the views alone."""

import math
from collections import defaultdict
from typing import NamedTuple

from game.logic.model.scene import Action, EventKind, UnitKind, UnitScene
from game.presentation.view import View
from game.version import TICK_RATE

SHOT_TICKS = 4 * TICK_RATE  # the shortest stay, so that an audience can follow
LINGER_TICKS = 2 * TICK_RATE  # after a kill in the picture
SWITCH_RATIO = 1.5  # how much more interesting another place must be
MEMORY_TICKS = 3 * TICK_RATE  # the time constant with which damage is forgotten
GROUP_MM = 11_000  # heroes this close to the subject fit in the picture with it
_DAMAGE = EventKind.PHYSICAL_DAMAGE, EventKind.MAGIC_DAMAGE, EventKind.CRITICAL_DAMAGE
# The interest in taking all of such a unit's health. A hero merely being there counts for 1.
_DAMAGE_INTEREST = {UnitKind.HERO: 60, UnitKind.TOWER: 40, UnitKind.CORE: 200, UnitKind.MONSTER: 4}
_STANDOFF_INTEREST = 2  # of a hero with an enemy near, and as much again when it is nearly dead


class Shot(NamedTuple):
    """Where to look, and whose bar to show."""

    seat: int
    x: float
    y: float


class Director:
    """Follows the group of heroes with the most at stake: it counts enemies near and damage done.

    Its time is the match's, so it makes the same choices in a replay at any speed.
    """

    def __init__(self) -> None:
        self._recent_damage: dict[int, float] = defaultdict(float)  # as interest, by unit
        self._shot: Shot | None = None
        self._tick = self._held_until = 0.0

    def shot(self, view: View) -> Shot | None:
        """Call it once for every view. None while no hero has been in sight."""
        if view.jumped or not 0 <= view.tick - self._tick <= SHOT_TICKS:
            self._recent_damage.clear()
            self._held_until = 0.0
        self._remember(view)
        heroes = [it for it in view.units if it.kind == UnitKind.HERO and it.action != Action.DEAD]
        if not heroes:
            return self._shot
        own = {hero.id: self._interest(hero, heroes) for hero in heroes}
        group = {it.id: sum(own[other.id] for other in _near(it, heroes)) for it in heroes}
        best = max(heroes, key=lambda it: (group[it.id], own[it.id]))
        subject = self._subject(heroes)
        outdone = subject is None or group[best.id] > SWITCH_RATIO * group[subject.id]
        if outdone and view.tick >= self._held_until:
            subject, self._held_until = best, view.tick + SHOT_TICKS
        if subject:
            shown = _near(subject, heroes)
            x = (min(it.x for it in shown) + max(it.x for it in shown)) / 2
            y = (min(it.y for it in shown) + max(it.y for it in shown)) / 2
            self._shot = Shot(subject.seat, x, y)
        return self._shot

    def _subject(self, heroes: list[UnitScene]) -> UnitScene | None:
        """The last one, or once that has died or gone, someone who is still in the picture."""
        if (shot := self._shot) is None:
            return None
        return min(_near(shot, heroes), key=lambda hero: hero.seat != shot.seat, default=None)

    def _remember(self, view: View) -> None:
        fade = math.exp(-max(view.tick - self._tick, 0) / MEMORY_TICKS)
        self._tick, shot = view.tick, self._shot
        for unit_id in self._recent_damage:
            self._recent_damage[unit_id] *= fade
        units = {unit.id: unit for unit in view.units} if view.events else {}
        for event in view.events:
            source, target = units.get(event.source), units.get(event.target)
            if event.what in _DAMAGE and source and target:
                if actor := next((it for it in (source, target) if it.kind == UnitKind.HERO), None):
                    lost = min(event.amount / target.max_health, 1)
                    by_creep = source.kind in (UnitKind.MINION, UnitKind.MONSTER)
                    weight = _DAMAGE_INTEREST.get(source.kind if by_creep else target.kind, 0)
                    self._recent_damage[actor.id] += lost * weight
            elif event.what == EventKind.HERO_KILL and target and shot and _near(shot, [target]):
                self._held_until = max(self._held_until, view.tick + LINGER_TICKS)

    def _interest(self, hero: UnitScene, heroes: list[UnitScene]) -> float:
        opposed = any(other.team != hero.team for other in _near(hero, heroes))
        danger = 2 - hero.health / hero.max_health
        return 1 + self._recent_damage[hero.id] + opposed * _STANDOFF_INTEREST * danger


def _near(middle: UnitScene | Shot, heroes: list[UnitScene]) -> list[UnitScene]:
    return [it for it in heroes if math.hypot(it.x - middle.x, it.y - middle.y) <= GROUP_MM]
