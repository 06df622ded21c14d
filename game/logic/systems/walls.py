"""Temporary walls: walkers steer round them, and whoever ends a tick inside one is pushed out."""

from itertools import pairwise

from game.logic.combat.damage import send_effects
from game.logic.combat.lag_compensation import rewound_victims
from game.logic.combat.targeting import on_line
from game.logic.combat.walls import barriers_of, standing_barriers
from game.logic.map.barriers import Barriers, barriers_near, last_free, outside
from game.logic.map.detours import NOTICE_MM, avoid, is_wall_ahead
from game.logic.model.geometry import distance
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules.abilities import Dash
from game.logic.state.structs import Wall
from game.logic.state.units import Unit
from game.logic.state.world import World
from game.logic.systems.vision import teams_seeing_circle


def steer_round_walls(world: World) -> None:
    """Heroes steer at once. A team's other units take turns, which bounds a tick's searches."""
    if not (world.walls and (barriers := standing_barriers(world))):
        return
    near = _walkers_near(world, barriers, NOTICE_MM)
    blocked = [unit for unit in near if is_wall_ahead(barriers, (unit.x, unit.y), unit.route)]
    steering = [unit for unit in blocked if unit.kind is UnitKind.HERO]
    for team in range(3):
        if waiting := [it for it in blocked if it.team == team and it.kind is not UnitKind.HERO]:
            steering.append(waiting[world.tick % len(waiting)])
    for unit in steering:
        unit.route = avoid(world.rules.terrain, barriers, (unit.x, unit.y), unit.route)


def push_out_of_walls(world: World) -> None:
    """A wall that rises first affects the enemies whom it touches, and stops dashes."""
    if not world.walls:
        return
    world.walls = [wall for wall in world.walls if wall.end_tick > world.tick]
    for wall in world.walls:
        if wall.strike_tick == world.tick:
            _strike(world, wall)
            _shorten_dashes(world, tuple(barriers_of(wall)))
    if barriers := standing_barriers(world):
        for unit in _walkers_near(world, barriers, 0):
            place = outside(world.rules.terrain, barriers, (unit.x, unit.y))
            if place != (unit.x, unit.y):
                unit.x, unit.y = place
                world.grid.place(unit)


def teams_seeing_wall(world: World, wall: Wall) -> int:
    """A hero whose route it could change knows of it, so that the hero's prediction does too."""
    seen_by, barriers = 1 << wall.team, barriers_of(wall)
    for hero in world.heroes:
        if hero.alive and barriers_near(barriers, (hero.x, hero.y), NOTICE_MM):
            seen_by |= 1 << hero.team
    for x, y in wall.points:
        seen_by |= teams_seeing_circle(world, x, y, wall.radius)
    return seen_by


def _strike(world: World, wall: Wall) -> None:
    cast = wall.cast
    effects = world.rules.steps[cast.key][wall.step].effects
    if not effects:
        return
    reach_mm = max([distance(wall.points[0], point) for point in wall.points]) + wall.radius
    near = rewound_victims(world, cast, wall.team, wall.points[0], reach_mm)
    touched = [it.id for a, b in pairwise(wall.points) for it in on_line(near, a, b, wall.radius)]
    for unit_id in dict.fromkeys(touched):
        world.report(EventKind.IMPACT, cast.source, world.units[unit_id], 0, cast.key)
        send_effects(world, cast, effects, world.units[unit_id])


def _shorten_dashes(world: World, barriers: Barriers) -> None:
    """Those under way, whose ends were chosen before the wall stood."""
    for hero in world.heroes:
        if (move := hero.forced_move) is not None and move.cast is not None:
            step = world.rules.steps[move.cast.key][move.step]
            if isinstance(step, Dash) and not step.over_walls:
                move.to = last_free(world.rules.terrain, barriers, (hero.x, hero.y), move.to)


def _walkers_near(world: World, barriers: Barriers, gap_mm: int) -> list[Unit]:
    """Those in a box round all the walls, which spares the rest of the map the exact test."""
    xs = [x for a, b, _ in barriers for x in (a[0], b[0])]
    ys = [y for a, b, _ in barriers for y in (a[1], b[1])]
    reach_mm = gap_mm + max([it[2] for it in barriers])
    left, right = min(xs) - reach_mm, max(xs) + reach_mm
    top, bottom = min(ys) - reach_mm, max(ys) + reach_mm
    summons = [unit for unit in world.placed if unit.kind is UnitKind.SUMMON]
    units: list[Unit] = [*world.heroes, *world.monsters, *world.minions, *summons]
    near = [unit for unit in units if left <= unit.x <= right and top <= unit.y <= bottom]
    return [unit for unit in near if unit.alive and unit.forced_move is None]
