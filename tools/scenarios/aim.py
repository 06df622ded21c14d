"""A scripted aimer and a scripted dodger, and what each of them sees of a shot.

Both decide from views alone, as people do, and the verdicts are functions of views. So they run on
any client, under any scheme.
"""

import bisect
import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import Point, approach, distance, segment_distance_sq, toward
from game.logic.model.scene import Action, EventKind, Shape, UnitScene
from game.logic.rules.abilities import Ability, Skillshot
from game.presentation.view import View
from game.version import TICK_RATE

REACTION_TICKS = 0.2 * TICK_RATE, 0.6 * TICK_RATE  # of the dodger, to a warning on its screen
_TURN_MM = 600  # it turns this far before the end of its run, so that it never stands


class Shot(NamedTuple):
    """A cast, as the aimer's screen had it."""

    tick: float  # of the view that it was aimed in
    origin: Point
    aim: Point


def hero_in(view: View, seat: int | None) -> UnitScene | None:
    return next((unit for unit in view.units if unit.seat == seat), None)


class Aimer:
    """Stands, and leads its target with a skillshot on Q. It knows nothing of its own latency."""

    def __init__(self, ability: Ability, target_seat: int, rng: random.Random) -> None:
        self.ability, self.target_seat, self._rng = ability, target_seat, rng
        skillshot = ability.steps[0]
        assert isinstance(skillshot, Skillshot)
        self._radius_mm, self._step_mm = skillshot.radius_mm, skillshot.speed_mm_s // TICK_RATE

    def shoot(self, view: View) -> tuple[Command, Shot] | None:
        """Its error is spread evenly over the width that hits. None if the target is not seen."""
        me, target = hero_in(view, view.seat), hero_in(view, self.target_seat)
        if me is None or target is None:
            return None
        origin, place = (me.x, me.y), (target.x, target.y)
        onward = target.x + target.facing[0], target.y + target.facing[1]
        step_mm = view.heroes[self.target_seat].step_mm * (target.action is Action.RUN)
        lead_ticks = 1 + self.ability.ticks_to_land(distance(origin, place))
        error_mm = self._rng.uniform(-1, 1) * (self._radius_mm + target.radius)
        aim = toward(place, onward, round(step_mm * lead_ticks + error_mm))
        return Command(CommandKind.CAST, *aim, slot=Slot.Q), Shot(view.tick, origin, aim)

    def was_true(self, shot: Shot, views: Sequence[View]) -> bool:
        """Whether a cast that began at the key press would have hit the target as it was drawn.

        `views` are the aimer's, from the key press until the shot has flown.
        """
        end = toward(shot.origin, shot.aim, self.ability.range_mm)
        missile, tick = shot.origin, shot.tick + 1 + self.ability.windup_ticks
        while missile != end:
            start, missile = missile, approach(missile, end, self._step_mm)
            if target := _drawn_at(views, self.target_seat, tick):
                reach_mm = self._radius_mm + target.radius
                if segment_distance_sq((target.x, target.y), start, missile) <= reach_mm**2:
                    return True
            tick += 1
        return False


class Dodger:
    """Runs to and fro between two points. If it `dodges`, it turns round at each warning."""

    def __init__(self, ends: tuple[Point, Point], dodges: bool, rng: random.Random) -> None:
        self._ends, self.dodges, self._rng = ends, dodges, rng
        self._running = False
        self._warned_tick = -1  # when the last warning that it saw began
        self._turn_tick = math.inf

    def command(self, view: View) -> Command | None:
        """Call with every view."""
        me = hero_in(view, view.seat)
        assert me
        warnings = [
            it.start_tick for it in view.effects if it.shape is Shape.LINE and it.team != me.team
        ]
        if self.dodges and max(warnings, default=-1) > self._warned_tick:
            self._warned_tick = max(warnings)
            self._turn_tick = view.tick + self._rng.uniform(*REACTION_TICKS)
        arrived = distance((me.x, me.y), self._ends[0]) < _TURN_MM
        if self._running and not arrived and view.tick < self._turn_tick:
            return None
        self._running, self._turn_tick = True, math.inf
        self._ends = self._ends[1], self._ends[0]
        return Command(CommandKind.MOVE, *self._ends[0])


def was_clear(views: Sequence[View]) -> bool:
    """Whether no enemy missile touched the own hero in any of the dodger's views."""
    for view in views:
        me = hero_in(view, view.seat)
        assert me
        for it in view.effects:
            touches = distance((it.x, it.y), (me.x, me.y)) <= it.radius + me.radius
            if touches and it.shape is Shape.MISSILE and it.team != me.team:
                return False
    return True


def was_hit(views: Sequence[View], ability: Ability) -> bool:
    """Whether the ability struck the own hero, going by the dodger's views."""
    return any(
        (event.what, event.name) == (EventKind.IMPACT, ability.key)
        and event.target == view.heroes[view.seat or 0].unit
        for view in views
        for event in view.events
    )


def _drawn_at(views: Sequence[View], seat: int, tick: float) -> UnitScene | None:
    """The hero at a moment between two drawn frames."""
    index = bisect.bisect(views, tick, key=lambda view: view.tick)
    if not 0 < index < len(views):
        return None
    earlier, later = views[index - 1], views[index]
    a, b = hero_in(earlier, seat), hero_in(later, seat)
    if a is None or b is None:
        return None
    share = (tick - earlier.tick) / (later.tick - earlier.tick)
    return a._replace(x=round(a.x + (b.x - a.x) * share), y=round(a.y + (b.y - a.y) * share))
