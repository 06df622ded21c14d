"""Interpolation between two scenes, and extrapolation a little past the later one."""

from collections.abc import Iterable, Iterator

from game.logic.map.pathfinding import walk
from game.logic.model.geometry import approach, distance
from game.logic.model.scene import (
    NO_SEAT,
    Action,
    EffectScene,
    Event,
    Scene,
    Shape,
    UnitKind,
    UnitScene,
)
from game.presentation.view import View

JUMP_MM = 2500  # a unit that goes further in one tick has blinked, and is not drawn in between
_X = UnitScene._fields.index("x")  # then y; slicing is several times as fast as `_replace`
_MOVING = Action.RUN, Action.DASH
_STANDING = Action.IDLE, Action.ATTACK, Action.CAST, Action.RECALL


def interpolate(
    earlier: Scene,
    later: Scene,
    tick: float,
    team: int | None = None,
    seat: int | None = None,
    events: Iterable[Event] = (),
) -> View:
    """The scenes are `team`'s views. Beyond the later one, motion is extrapolated."""
    span = later.tick - earlier.tick
    share = max((tick - earlier.tick) / span, 0.0) if span else 0.0
    base, other, weight = (later, earlier, 1 - share) if share >= 1 else (earlier, later, share)
    return View(
        tick=tick,
        team=team,
        seat=seat,
        units=tuple(_units(base, other, weight)),
        effects=tuple(_effects(base, other, weight)),
        heroes=base.heroes,
        teams=base.teams,
        events=tuple(events),
        winner=base.winner,
    )


def _units(base: Scene, other: Scene, weight: float) -> Iterator[UnitScene]:
    """The units of `base`, each moved `weight` of the way to its place in `other`."""
    others = {unit.id: unit for unit in other.units}
    for unit in base.units:
        to = others.get(unit.id, unit)
        dx, dy = to.x - unit.x, to.y - unit.y
        if not (dx or dy):
            stops = weight > 0 and unit.action is Action.RUN and to.action in _STANDING
            yield _posed_as(to, unit, unit.x, unit.y) if stops else unit
        elif abs(dx) + abs(dy) >= JUMP_MM * (2 if Action.DASH in (unit.action, to.action) else 1):
            yield unit
        elif weight <= 0 and unit.action not in _MOVING:
            yield unit  # it has just arrived, and goes no further
        elif weight < 0 and (walked := _along_route(base, unit, -weight)):
            yield walked
        else:
            # A dash is carried on no further than the last whole step before it lands.
            far = weight < 0 and unit.action is Action.DASH
            share = max(weight, min(base.tick - unit.strike_tick + 1, 0)) if far else weight
            x, y = unit.x + round(dx * share), unit.y + round(dy * share)
            sets_off = weight > 0 and to.action in _MOVING and unit.action is not Action.DASH
            if sets_off and (to.action is not unit.action or unit.kind is UnitKind.HERO):
                yield _posed_as(to, unit, x, y)
            else:
                yield tuple.__new__(UnitScene, (*unit[:_X], x, y, *unit[_X + 2 :]))


def _along_route(scene: Scene, unit: UnitScene, ticks: float) -> UnitScene | None:
    """On along its route. At its last speed it would overshoot, and slide back."""
    if unit.seat == NO_SEAT or unit.action is not Action.RUN:
        return None
    hero = scene.hero(unit.seat)
    if not hero.route:  # an enemy's is not known
        return None
    whole, share = divmod(ticks, 1)
    (x, y), route = walk((unit.x, unit.y), hero.route, int(whole) * hero.step_mm)
    (to_x, to_y), _ = walk((x, y), route, hero.step_mm)
    return unit._replace(x=x + round((to_x - x) * share), y=y + round((to_y - y) * share))


def _posed_as(later: UnitScene, unit: UnitScene, x: int, y: int) -> UnitScene:
    """Between two ticks a unit has the later one's pose, or its feet would slide."""
    return unit._replace(
        x=x,
        y=y,
        facing=later.facing,
        action=later.action,
        action_tick=later.action_tick,
        strike_tick=later.strike_tick,
        slot=later.slot,
    )


def _effects(base: Scene, other: Scene, weight: float) -> Iterator[EffectScene]:
    others = {effect.id: effect for effect in other.effects}
    for effect in base.effects:
        if weight < 0 and effect.step_mm and effect.end_tick:  # it flies on, but not past its end
            flown_mm = round(effect.step_mm * -weight)
            x, y = approach((effect.x, effect.y), (effect.to_x, effect.to_y), flown_mm)
            yield effect._replace(x=x, y=y)
        elif to := others.get(effect.id):
            x = effect.x + round((to.x - effect.x) * weight)
            yield effect._replace(x=x, y=effect.y + round((to.y - effect.y) * weight))
        elif effect.shape is Shape.MISSILE and weight > 0:  # on its last tick of flight
            here, goal = (effect.x, effect.y), (effect.to_x, effect.to_y)
            x, y = approach(here, goal, round(min(distance(here, goal), 1200) * weight))
            yield effect._replace(x=x, y=y)
        else:
            yield effect
