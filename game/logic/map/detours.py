"""Local avoidance of temporary walls: a route is changed when its walker comes near one.

Routes are planned as if there were no such walls. So a wall costs nothing to those far from it,
and a route, which state sync sends, never gives away a wall under fog.
"""

from functools import lru_cache, partial
from typing import Final

from game.logic.map.barriers import (
    Barriers,
    barriers_near,
    is_blocked,
    is_inside,
    last_free,
    mirrored,
    outside,
)
from game.logic.map.corner_search import least_out_of_the_way, shortest_path
from game.logic.map.pathfinding import Route, walk
from game.logic.map.terrain import Terrain
from game.logic.model.geometry import Point, approach, distance, mirror, toward

NOTICE_MM: Final = 10_000  # a walker knows of the walls this near, under fog too
_LOOK_AHEAD_MM: Final = 7000
_REJOIN_MM: Final = 16_000  # along the route, where a detour joins it again
_MAX_DETOUR_MM: Final = 18_000  # a wall that adds more than this to the way is waited for
_MAX_CORNERS: Final = 48  # bounds the search
_MARGIN_MM: Final = 30
_HALF_COMPASS: Final = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1)


def avoid(terrain: Terrain, barriers: Barriers, position: Point, route: Route) -> Route:
    """The route, with a detour if a wall is just ahead. With no way round, it ends at the wall."""
    if not is_wall_ahead(barriers, position, route):
        return route
    return _cached_detour(terrain, barriers_near(barriers, position, NOTICE_MM), position, route)


def is_wall_ahead(barriers: Barriers, position: Point, route: Route) -> bool:
    near = barriers_near(barriers, position, NOTICE_MM) if route else ()
    return bool(near) and is_blocked(near, position, approach(position, route[0], _LOOK_AHEAD_MM))


def _detour(terrain: Terrain, barriers: Barriers, position: Point, route: Route) -> Route:
    if (position[0], route[0][0]) > (position[1], route[0][1]):  # as in `plan_route`
        flipped = _detour(terrain, mirrored(barriers), mirror(position), tuple(map(mirror, route)))
        return tuple(map(mirror, flipped))
    rejoin, rest = walk(position, route, _REJOIN_MM)
    rejoin = outside(terrain, barriers, terrain.nearest_open(rejoin))
    way = _search(terrain, barriers, position, rejoin)
    if way is None:
        way, rest = [last_free(terrain, barriers, position, route[0])], ()
    elif rest and len(way) > 1 and _is_clear(terrain, barriers, way[-2], rest[0]):
        way.pop()
    return (*[point for point in way if point != position], *rest)


# A unit that waits at a wall asks the same on every tick, and prediction on every drawn frame.
_cached_detour: Final = lru_cache(maxsize=64)(_detour)


def _search(terrain: Terrain, barriers: Barriers, start: Point, goal: Point) -> list[Point] | None:
    """Over the corners of the walls and of the rock near by."""
    limit_mm = distance(start, goal) + _MAX_DETOUR_MM
    rock = least_out_of_the_way(terrain.visibility_graph.corners_near(start), start, goal, limit_mm)
    corners = [terrain.away_from_wall(start), terrain.away_from_wall(goal)]  # as in `plan_route`
    corners += _wall_corners(terrain, barriers) + rock
    free = [point for point in corners if not is_inside(barriers, point)][:_MAX_CORNERS]
    return shortest_path(start, goal, free, partial(_is_clear, terrain, barriers), limit_mm)


def _wall_corners(terrain: Terrain, barriers: Barriers) -> list[Point]:
    """Of half an octagon around each end of each barrier. One in rock is moved out of it."""
    corners = []
    for a, b, reach_mm in barriers:
        radius_mm = reach_mm * 1083 // 1000 + _MARGIN_MM  # 1 / cos 22.5°
        for (x, y), (back_x, back_y) in ((a, b), (b, a)):
            dx, dy = x - back_x, y - back_y
            for ahead, aside in _HALF_COMPASS:
                heading = x + dx * ahead - dy * aside, y + dy * ahead + dx * aside
                corners.append(toward((x, y), heading, radius_mm))
    return sorted({terrain.nearest_open(corner) for corner in corners})


def _is_clear(terrain: Terrain, barriers: Barriers, a: Point, b: Point) -> bool:
    return a == b or (terrain.clear_line(a, b) and not is_blocked(barriers, a, b))
