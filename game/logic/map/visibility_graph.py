"""Shortest paths by A* on a visibility graph, whose nodes lie just outside obstacles' corners.

Which corners see each other is worked out on first use. That cache depends on the map alone, so it
is no part of a match's state.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from typing import Final

from game.logic.map.corner_search import least_out_of_the_way, shortest_path
from game.logic.map.nav_grid import CLEARANCE_MM, NavGrid
from game.logic.map.spec import Stroke
from game.logic.model.geometry import Point, distance, isqrt, mirror, toward, within

_COMPASS: Final = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)
_MARGIN_MM: Final = 380  # over half a cell's diagonal, by which the grid can bulge from an outline
_LEG_MM: Final = 18_000  # longer legs are found afterwards, by straightening
_ANY_LENGTH_MM: Final = 1 << 29
_MAX_CORNERS: Final = 96  # bounds the search with long legs
_BLOCK_MM: Final = 4_000
_START: Final = -1


class VisibilityGraph:
    def __init__(self, grid: NavGrid, half: Iterable[Stroke]) -> None:
        self._grid = grid
        points = [p for stroke in half for p in _ring(stroke) if grid.is_open(*p)]
        self._points = sorted(dict.fromkeys(points + [mirror(point) for point in points]))
        self._corners = [(x, y, corner) for corner, (x, y) in enumerate(self._points)]
        self._legs: dict[int, list[tuple[int, int, int, int]]] = {}
        self._nearby: dict[Point, list[tuple[int, int, int]]] = {}

    def neighbour_pairs(self) -> int:
        """Of corners that share a square of one leg's length. A search takes time in proportion."""
        squares = Counter((x // _LEG_MM, y // _LEG_MM) for x, y in self._points)
        return sum(count * count for count in squares.values())

    def between(self, start: Point, goal: Point) -> list[Point] | None:
        """The corners to pass on the way, or None if they lead nowhere near the goal."""
        clear_line, points = self._grid.clear_line, self._points
        (sx, sy), (gx, gy) = start, goal
        # Entries are (estimate, walked, corner, corner before). Legs from the start and to the
        # goal are checked for walls only when they come up, and most never do.
        frontier = []
        for corner, x, y in self._around(start):
            walked = isqrt((x - sx) * (x - sx) + (y - sy) * (y - sy))
            left = isqrt((x - gx) * (x - gx) + (y - gy) * (y - gy))
            frontier.append((walked + left, walked, corner, _START))
        heapify(frontier)
        came_from: dict[int, int] = {}
        shortest: dict[int, int] = {}
        while frontier:
            estimate, walked, corner, before = heappop(frontier)
            if corner in came_from or (before == _START and not clear_line(start, points[corner])):
                continue
            came_from[corner] = before
            if estimate - walked <= _LEG_MM and clear_line(points[corner], goal):
                return self._way_to(corner, came_from)
            for other, x, y, length in self._legs_from(corner):
                total = walked + length
                if other not in came_from and total < shortest.get(other, total + 1):
                    shortest[other] = total
                    left = isqrt((x - gx) * (x - gx) + (y - gy) * (y - gy))
                    heappush(frontier, (total + left, total, other, corner))
        return self._with_long_legs(start, goal)

    def _with_long_legs(self, start: Point, goal: Point) -> list[Point] | None:
        """On an open map, the next corner may be further than a leg."""
        corners = least_out_of_the_way(self._points, start, goal, _ANY_LENGTH_MM)[:_MAX_CORNERS]
        way = shortest_path(start, goal, corners, self._grid.clear_line, _ANY_LENGTH_MM)
        return None if way is None else way[:-1]

    def _way_to(self, corner: int, came_from: dict[int, int]) -> list[Point]:
        way = []
        while corner != _START:
            way.append(self._points[corner])
            corner = came_from[corner]
        return way[::-1]

    def corners_near(self, point: Point) -> list[Point]:
        return [(x, y) for _, x, y in self._around(point)]

    def _around(self, point: Point) -> list[tuple[int, int, int]]:
        block = point[0] // _BLOCK_MM, point[1] // _BLOCK_MM
        if block not in self._nearby:
            cx, cy = block[0] * _BLOCK_MM + _BLOCK_MM // 2, block[1] * _BLOCK_MM + _BLOCK_MM // 2
            first = bisect_left(self._corners, (cx - _LEG_MM,))
            end = bisect_left(self._corners, (cx + _LEG_MM + 1,))
            top, bottom = cy - _LEG_MM, cy + _LEG_MM
            self._nearby[block] = [
                (corner, x, y)
                for x, y, corner in self._corners[first:end]
                if top <= y <= bottom and within((x, y), (cx, cy), _LEG_MM)
            ]
        return self._nearby[block]

    def _legs_from(self, corner: int) -> list[tuple[int, int, int, int]]:
        if corner not in self._legs:
            here = self._points[corner]
            self._legs[corner] = [
                (other, x, y, distance(here, (x, y)))
                for other, x, y in self._around(here)
                if other != corner and self._grid.clear_line(here, (x, y))
            ]
        return self._legs[corner]


def _ring(stroke: Stroke) -> Iterator[Point]:
    """The corners of an octagon around each point of the stroke, where the outline bends."""
    radius_mm = (stroke.radius_mm + CLEARANCE_MM + _MARGIN_MM) * 1083 // 1000  # 1 / cos 22.5°
    for x, y in stroke.points:
        along = [
            toward((0, 0), (other[0] - x, other[1] - y), 1000)
            for ends in stroke.segments()
            if (x, y) in ends
            for other in ends
        ]
        for heading in _COMPASS:
            dx, dy = toward((0, 0), heading, radius_mm)
            if all(dx * ax + dy * ay <= 390 * radius_mm for ax, ay in along):  # sin 22.5°
                yield x + dx, y + dy
