"""Routes and walking. These are pure, so prediction repeats the logic's steps exactly."""

from game.logic.map.terrain import Terrain
from game.logic.model.geometry import Point, isqrt, mirror

Route = tuple[Point, ...]


def plan_route(terrain: Terrain, start: Point, goal: Point) -> Route:
    """The waypoints after `start`, as far as the open point nearest to `goal`."""
    if (start[0], goal[0]) > (start[1], goal[1]):
        # Planning on one half only gives both teams the same answer to every tie.
        return tuple(map(mirror, plan_route(terrain, mirror(start), mirror(goal))))
    goal = terrain.nearest_open(goal)
    if start == goal:
        return ()
    if terrain.clear_line(start, goal):
        return (goal,)
    start = terrain.nearest_open(start)
    first, last = terrain.away_from_wall(start), terrain.away_from_wall(goal)
    hugs_wall = (first, last) != (start, goal) and terrain.clear_line(first, last)
    corners = [] if hugs_wall else terrain.visibility_graph.between(first, last)
    if corners is None:
        return (terrain.last_open(start, goal),)
    return _straightened(terrain, start, list(dict.fromkeys([first, *corners, last, goal])))


def _straightened(terrain: Terrain, start: Point, waypoints: list[Point]) -> Route:
    route = [start]
    for index, waypoint in enumerate(waypoints[:-1]):
        if waypoint != start and not terrain.clear_line(route[-1], waypoints[index + 1]):
            route.append(waypoint)
    return (*route[1:], waypoints[-1])


def walk(position: Point, route: Route, distance_mm: int) -> tuple[Point, Route]:
    """Where `distance_mm` along the route leads, and the waypoints that are then still ahead."""
    x, y = position
    while route:
        to_x, to_y = route[0]
        dx, dy = to_x - x, to_y - y
        length = isqrt(dx * dx + dy * dy)
        if length > distance_mm:
            # Rounded to the nearest on the magnitude, so that no direction is faster.
            half, dx, dy = length >> 1, dx * distance_mm, dy * distance_mm
            x += (half + dx) // length if dx > 0 else -((half - dx) // length)
            y += (half + dy) // length if dy > 0 else -((half - dy) // length)
            return (x, y), route
        distance_mm -= length
        x, y, route = to_x, to_y, route[1:]
    return (x, y), route


def leave_wall(terrain: Terrain, position: Point, route: Route) -> tuple[Point, Route]:
    """For a unit that was pushed off its line and has walked into a wall: a way round it."""
    position = terrain.nearest_open(position)
    return position, plan_route(terrain, position, route[0]) + route[1:] if route else ()


def nudge(terrain: Terrain, position: Point, dx: int, dy: int) -> Point:
    """A push of less than a wall's thickness, which slides along any wall that it meets."""
    return terrain.nearest_open((position[0] + dx, position[1] + dy))
