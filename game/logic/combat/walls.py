"""Where a `wall` step puts its wall. The aim's preview calls `wall_points` too."""

from itertools import pairwise

from game.logic.map.barriers import Barrier, Barriers, barrier
from game.logic.model.geometry import Point, toward
from game.logic.rules import abilities
from game.logic.rules.limits import MAX_WALLS
from game.logic.rules.values import ticks
from game.logic.state.structs import Cast, Wall
from game.logic.state.world import World


def wall_points(
    step: abilities.Wall, team: int, caster: Point, facing: Point, aim: Point
) -> tuple[Point, ...]:
    """Right and left are swapped for team 1, whose players see the map mirrored."""
    x, y = aim if step.at == "aim" else caster
    ahead = facing if aim == caster else (aim[0] - caster[0], aim[1] - caster[1])
    right = (ahead[1], -ahead[0]) if team else (-ahead[1], ahead[0])
    points = []
    for ahead_mm, right_mm in step.points_mm:
        dx, dy = toward((0, 0), right, right_mm)
        points.append(toward((x + dx, y + dy), (x + dx + ahead[0], y + dy + ahead[1]), ahead_mm))
    return tuple(points)


def raise_wall(world: World, cast: Cast, index: int, step: abilities.Wall) -> None:
    hero = world.by_seat[cast.source - 1]
    points = wall_points(step, hero.team, (hero.x, hero.y), hero.facing, (cast.x, cast.y))
    ids = [world.new_effect_id() for _ in points[1:]]
    # After a dash, steps run too late in the tick for the wall to rise in it.
    strike_tick = world.tick + max(ticks(step.delay_ms), 1)
    wall = Wall(
        id=ids[0],
        team=hero.team,
        points=points,
        radius=step.radius_mm,
        start_tick=world.tick,
        strike_tick=strike_tick,
        end_tick=strike_tick + ticks(step.duration_ms),
        cast=cast,
        step=index,
    )
    world.walls = [*world.walls[1 - MAX_WALLS :], wall]


def barriers_of(wall: Wall) -> list[Barrier]:
    return [barrier(a, b, wall.radius) for a, b in pairwise(wall.points)]


def standing_barriers(world: World) -> Barriers:
    standing = [wall for wall in world.walls if wall.strike_tick <= world.tick < wall.end_tick]
    return tuple([it for wall in standing for it in barriers_of(wall)])
