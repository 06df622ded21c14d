"""Moves all units, after all have decided, and pushes overlapping units apart."""

from bisect import bisect_right
from math import isqrt

from game.logic.combat.actions import end_forced_move
from game.logic.map.pathfinding import nudge, walk_safely
from game.logic.model.geometry import approach, toward
from game.logic.model.scene import NEUTRAL, EventKind
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.units import ForcedMove, Hero, Minion, Unit
from game.logic.state.world import World
from game.logic.systems.hero_spacing import STEER_MM, space_heroes

_SEPARATION_TICKS = 3  # overlaps are found this often, and undone a little on each tick between
_MAX_PUSH_MM = 70  # in a tick: well under a step, so that a crowd slows a unit but never jams it
_MIN_PUSH_MM = 10  # so that a crowd comes to rest
_SLACK_MM = 2 * _SEPARATION_TICKS * _MIN_PUSH_MM - 1  # an overlap that gives no push
_SLANT_MM = 60


def move_units(world: World) -> None:
    tick, terrain = world.tick, world.rules.terrain
    if tick % _SEPARATION_TICKS == 0:
        _separate_crowd(world)
    for units in (world.heroes, world.monsters, world.minions):
        for unit in units:
            if unit.action:
                if unit.forced_move is not None:
                    _advance_forced_move(world, unit, unit.forced_move)
            elif unit.route and unit.rooted_until <= tick:
                x, y = here = unit.x, unit.y
                if unit.push is not None:
                    here = nudge(terrain, here, *unit.push)
                to_x, to_y = unit.route[0]
                unit.facing = to_x - x, to_y - y
                (unit.x, unit.y), unit.route = walk_safely(terrain, here, unit.route, unit.step_mm)
            elif unit.push is not None and unit.rooted_until <= tick:
                unit.x, unit.y = nudge(terrain, (unit.x, unit.y), *unit.push)
    world.grid = SpatialHash(world.units.values())


def _advance_forced_move(world: World, unit: Unit, move: ForcedMove) -> None:
    move.passed = unit.x, unit.y
    if move.step_mm:
        unit.x, unit.y = approach(move.passed, move.to, move.step_mm)
    else:
        if move.cast is not None:
            world.report(EventKind.TELEPORT, unit.id, unit, 0, move.cast.key)
        unit.x, unit.y = move.to
    if move.cast is None and (unit.x, unit.y) == move.to:
        end_forced_move(world, unit)


def _separate_crowd(world: World) -> None:
    """Sweeps along x - y, which every lane runs across, so few units share a stretch of it."""
    heroes = [hero for hero in world.heroes if hero.alive and hero.forced_move is None]
    crowd = [*heroes, *[minion for minion in world.minions if minion.forced_move is None]]
    line = sorted([(unit.x - unit.y, unit.id, unit.x, unit.y, unit.radius, unit) for unit in crowd])
    places = [entry[0] for entry in line]
    widest = max([unit.radius for unit in crowd], default=0)
    for unit in crowd:
        unit.push = None
    for after, (place, _, x, y, radius, unit) in enumerate(line[:-1], 1):
        # Two who touch differ in x - y by at most the square root of 2 times their distance.
        last_place = place + (radius + widest) * 17 // 12
        if places[after] > last_place:
            continue
        end = bisect_right(places, last_place, after)
        for _, _, other_x, other_y, other_radius, other in line[after:end]:
            dx, dy, apart_mm = other_x - x, other_y - y, radius + other_radius - _SLACK_MM
            if dx * dx + dy * dy < apart_mm * apart_mm:
                _push_apart(unit, other)
    space_heroes(heroes)
    for hero in heroes:
        if not hero.route:
            for monster in world.grid.near(NEUTRAL, hero.x, hero.y, hero.radius):
                _push_apart(hero, monster)
    for unit in crowd:
        if unit.push is not None:
            steers = unit.route and isinstance(unit, Hero) and unit.bot
            unit.push = approach((0, 0), unit.push, STEER_MM if steers else _MAX_PUSH_MM)


def _push_apart(unit: Unit, other: Unit) -> None:
    dx, dy = other.x - unit.x, other.y - unit.y
    gap_mm = isqrt(dx * dx + dy * dy)
    push_mm = (unit.radius + other.radius - gap_mm) // (2 * _SEPARATION_TICKS)
    if push_mm < _MIN_PUSH_MM:
        return
    if unit.team == other.team or not gap_mm:
        # A slant along the river, the same way for both teams, turns a queue into a fan.
        slant_mm = _SLANT_MM if unit.id < other.id else -_SLANT_MM
        dx, dy = dx + slant_mm, dy + slant_mm
    dx, dy = toward((0, 0), (dx, dy), push_mm)
    _push(other, unit, dx, dy)
    _push(unit, other, -dx, -dy)


def _push(unit: Unit, by: Unit, dx: int, dy: int) -> None:
    if isinstance(unit, Hero):
        # Only an enemy hero turns a walking hero aside, so prediction is otherwise exact.
        if isinstance(by, Minion) or (unit.route and by.team != 1 - unit.team):
            return
    elif not isinstance(unit, Minion):
        return
    if unit.push is not None:
        dx, dy = dx + unit.push[0], dy + unit.push[1]
    unit.push = dx, dy
