"""A* over a few corners, any two of which a leg may join. A leg is tested only when it comes up."""

from collections.abc import Callable
from heapq import heappop, heappush

from game.logic.model.geometry import Point, distance


def least_out_of_the_way(
    corners: list[Point], start: Point, goal: Point, limit_mm: int
) -> list[Point]:
    """Those that a way of at most `limit_mm` could pass, by the length of that way."""
    lengths = [(distance(start, point) + distance(point, goal), point) for point in corners]
    return [point for length_mm, point in sorted(lengths) if length_mm <= limit_mm]


def shortest_path(
    start: Point,
    goal: Point,
    corners: list[Point],
    is_clear: Callable[[Point, Point], bool],
    limit_mm: int,
) -> list[Point] | None:
    """The points after `start`. The worst case is a test for each pair of corners."""
    points = [goal, *corners]
    frontier = [(0, 0, start, start)]  # each is (estimate, walked, point, point before)
    came_from: dict[Point, Point] = {}
    while frontier:
        _, walked, point, before = heappop(frontier)
        if point in came_from or not (before == point or is_clear(before, point)):
            continue
        came_from[point] = before
        if point == goal:
            way = [goal]
            while came_from[way[-1]] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        for other in points:
            if other not in came_from:
                total = walked + distance(point, other)
                if (estimate := total + distance(other, goal)) <= limit_mm:
                    heappush(frontier, (estimate, total, other, point))
    return None
