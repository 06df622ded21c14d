"""Moves all units, after all have decided, and pushes overlapping units apart."""

from collections.abc import Sequence
from typing import Final

from game.logic.combat.actions import end_forced_move
from game.logic.map.pathfinding import leave_wall, nudge, walk
from game.logic.model.geometry import Point, approach, isqrt, toward
from game.logic.model.scene import NEUTRAL, EventKind, UnitKind
from game.logic.state.spatial_hash import CELL_BITS
from game.logic.state.structs import ForcedMove
from game.logic.state.units import Hero, Minion, Placed, Unit
from game.logic.state.world import World
from game.logic.systems.hero_spacing import STEER_MM, space_heroes

_SEPARATION_TICKS: Final = 3  # overlaps are found this often, and undone a little on every tick
_MAX_PUSH_MM: Final = 70  # in a tick: under a step, so a crowd slows a unit but never jams it
_MIN_PUSH_MM: Final = 10  # so that a crowd comes to rest
_SLACK_MM: Final = 2 * _SEPARATION_TICKS * _MIN_PUSH_MM - 1  # an overlap that gives no push
_SLANT_MM: Final = 60
_LOOK_AHEAD_MM: Final = 3000
_SUMMON: Final = UnitKind.SUMMON
_BEYOND_ALL_MM: Final = 1 << 29  # ends the sweep


def move_units(world: World) -> None:
    if world.tick % _SEPARATION_TICKS == 0:
        _separate_crowd(world)
    _move(world, world.heroes)
    _move(world, [it for it in world.monsters if it.route or it.forced_move is not None])
    _move(world, world.minions)
    if world.placed:
        _move(world, [it for it in world.placed if it.kind is _SUMMON])
    for hero in world.heroes:
        world.grid.place(hero)


def _move(world: World, units: Sequence[Unit]) -> None:
    tick, terrain = world.tick, world.rules.terrain
    for unit in units:
        if unit.action:
            if unit.forced_move is not None:
                _advance_forced_move(world, unit, unit.forced_move)
            continue
        route, push = unit.route, unit.push
        if not (route or push) or unit.rooted_until > tick:
            continue
        x, y = unit.x, unit.y
        place = nudge(terrain, (x, y), push[0], push[1]) if push else (x, y)
        if route:
            to_x, to_y = route[0]
            unit.facing = to_x - x, to_y - y
            place, ahead = walk(place, route, unit.step_mm)
            if terrain.is_solid(place[0], place[1]):
                place, ahead = leave_wall(terrain, place, ahead)
            if ahead is not route:
                unit.route = ahead
        unit.x, unit.y = new_x, new_y = place
        if (x ^ new_x | y ^ new_y) >> CELL_BITS:
            world.grid.place(unit)


def _advance_forced_move(world: World, unit: Unit, move: ForcedMove) -> None:
    move.passed = unit.x, unit.y
    if move.step_mm:
        unit.x, unit.y = approach(move.passed, move.to, move.step_mm)
    else:
        if move.cast is not None:
            world.report(EventKind.TELEPORT, unit.id, unit, 0, move.cast.key)
        unit.x, unit.y = move.to
    world.grid.place(unit)
    if move.cast is None and (unit.x, unit.y) == move.to:
        end_forced_move(world, unit)


def _separate_crowd(world: World) -> None:
    heroes = [hero for hero in world.heroes if hero.alive and hero.forced_move is None]
    crowd = [*heroes, *[minion for minion in world.minions if minion.forced_move is None]]
    crowd += [it for it in world.placed if it.kind is _SUMMON and it.forced_move is None]
    for unit in crowd:
        unit.push = None
    _push_overlapping(crowd)
    space_heroes(heroes)
    for hero in heroes:
        if not hero.route:
            for monster in world.grid.near(NEUTRAL, hero.x, hero.y, hero.radius):
                _push_apart(hero, monster)
    for unit in crowd:
        if unit.push is not None:
            steers = unit.route and isinstance(unit, Hero) and unit.bot
            unit.push = push = approach((0, 0), unit.push, STEER_MM if steers else _MAX_PUSH_MM)
            if steers and not _has_room_to_steer(world, unit, push):
                unit.push = None


def _has_room_to_steer(world: World, unit: Unit, push: Point) -> bool:
    """Steered behind a wall's corner, a bot would walk back round it, and be steered again."""
    aside = unit.x + push[0] * _SEPARATION_TICKS, unit.y + push[1] * _SEPARATION_TICKS
    return world.rules.terrain.clear_line(aside, approach(aside, unit.route[0], _LOOK_AHEAD_MM))


def _push_overlapping(crowd: list[Unit]) -> None:
    """Sweeps along x - y, which every lane runs across, so few units share a stretch of it."""
    places = [unit.x - unit.y for unit in crowd]
    line = [crowd[index] for index in sorted(range(len(crowd)), key=places.__getitem__)]
    alongs, acrosses = sorted(places), [unit.x + unit.y for unit in line]
    radii = [unit.radius for unit in line]
    # Along these two diagonals, every distance is longer by the square root of 2.
    reach = 2 * max(radii, default=0) * 17 // 12
    alongs.append(_BEYOND_ALL_MM)
    for first in range(len(line)):
        second, last_along = first + 1, alongs[first] + reach
        while alongs[second] <= last_along:
            aside = acrosses[second] - acrosses[first]
            if aside < reach and -aside < reach:
                ahead = alongs[second] - alongs[first]
                apart_mm = radii[first] + radii[second] - _SLACK_MM
                if ahead * ahead + aside * aside < 2 * apart_mm * apart_mm:
                    _push_apart(line[first], line[second])
            second += 1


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
        if isinstance(by, (Minion, Placed)) or (unit.route and by.team != 1 - unit.team):
            return
    elif not isinstance(unit, (Minion, Placed)):
        return
    if unit.push is not None:
        dx, dy = dx + unit.push[0], dy + unit.push[1]
    unit.push = dx, dy
