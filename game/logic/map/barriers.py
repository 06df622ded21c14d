"""Collision with temporary walls. These functions are pure, so prediction calls them too.

The navigation grid never changes, and is its own mirror image. So a wall that an ability raises is
not painted into it: each of its straight parts is a capsule, tested on top of the grid.
"""

from collections.abc import Sequence
from typing import Final

from game.logic.map.nav_grid import CLEARANCE_MM, NavGrid
from game.logic.model.geometry import (
    Point,
    distance,
    isqrt,
    mirror,
    nearest_on_segment,
    segment_distance_sq,
    toward,
)

Barrier = tuple[Point, Point, int]  # a unit's centre stays this far from the line between the two
Barriers = tuple[Barrier, ...]

_SLACK_MM: Final = 10  # for rounding, so that a walk along a wall does not count as entering it
_PROBE_MM: Final = 125
_FARTHEST_PUSH_MM: Final = 5000
_COMPASS: Final = [
    (x, y) for x in (-2, -1, 0, 1, 2) for y in (-2, -1, 0, 1, 2) if x * x + y * y > 3
]


def barrier(start: Point, end: Point, radius_mm: int) -> Barrier:
    """For a straight part of a wall that is drawn `radius_mm` to each side."""
    return start, end, radius_mm + CLEARANCE_MM


def mirrored(barriers: Barriers) -> Barriers:
    return tuple([(mirror(a), mirror(b), reach_mm) for a, b, reach_mm in barriers])


def barriers_near(barriers: Sequence[Barrier], point: Point, gap_mm: int) -> Barriers:
    """Those that come within `gap_mm` of the point."""
    found = []
    for it in barriers:
        a, b, reach_mm = it
        reach_mm += gap_mm
        beside = min(a[0], b[0]) - reach_mm < point[0] < max(a[0], b[0]) + reach_mm  # quick test
        if beside and segment_distance_sq(point, a, b) < reach_mm * reach_mm:
            found.append(it)
    return tuple(found)


def is_inside(barriers: Sequence[Barrier], point: Point) -> bool:
    return len(barriers_near(barriers, point, -2 * _SLACK_MM)) > 0


def is_blocked(barriers: Sequence[Barrier], start: Point, end: Point) -> bool:
    """Whether a straight walk enters a wall. One that starts inside may lead out of it."""
    left, right = min(start[0], end[0]), max(start[0], end[0])
    top, bottom = min(start[1], end[1]), max(start[1], end[1])
    for a, b, reach_mm in barriers:
        (ax, ay), (bx, by) = a, b
        if (
            (ax + reach_mm < left and bx + reach_mm < left)
            or (ax - reach_mm > right and bx - reach_mm > right)
            or (ay + reach_mm < top and by + reach_mm < top)
            or (ay - reach_mm > bottom and by - reach_mm > bottom)
        ):
            continue  # their boxes are apart
        if _crosses(start, end, a, b):
            return True
        limit_mm = min(reach_mm, isqrt(segment_distance_sq(start, a, b))) - _SLACK_MM
        if limit_mm > 0 and limit_mm * limit_mm > min(
            segment_distance_sq(end, a, b),
            segment_distance_sq(a, start, end),
            segment_distance_sq(b, start, end),
        ):
            return True
    return False


def last_free(grid: NavGrid, barriers: Barriers, start: Point, end: Point) -> Point:
    """How far something that slides over open ground gets before it meets a wall."""
    if not is_blocked(barriers, start, end):
        return end
    free, blocked = 0, distance(start, end) // _PROBE_MM + 1
    while blocked - free > 1:
        middle = (free + blocked) // 2
        if is_blocked(barriers, start, toward(start, end, middle * _PROBE_MM)):
            blocked = middle
        else:
            free = middle
    return grid.nearest_open(toward(start, end, free * _PROBE_MM))


def outside(grid: NavGrid, barriers: Barriers, point: Point) -> Point:
    """The open ground nearest to `point` that no wall covers, or `point` if none is near."""
    covering = barriers_near(barriers, point, -2 * _SLACK_MM)
    if not covering:
        return point
    if point[0] > point[1]:  # both teams get the same answer to a tie
        return mirror(outside(grid, mirrored(barriers), mirror(point)))
    a, b, reach_mm = covering[0]
    spot = toward(nearest_on_segment(point, a, b), point, reach_mm)
    if _is_free(grid, barriers, point, spot):
        return spot
    for away_mm in range(2 * _PROBE_MM, _FARTHEST_PUSH_MM, 2 * _PROBE_MM):
        for dx, dy in _COMPASS:
            spot = toward(point, (point[0] + dx, point[1] + dy), away_mm)
            if _is_free(grid, barriers, point, spot):
                return spot
    return point


def _is_free(grid: NavGrid, barriers: Barriers, start: Point, spot: Point) -> bool:
    return not is_inside(barriers, spot) and grid.is_open(*spot) and grid.clear_line(start, spot)


def _crosses(p: Point, q: Point, a: Point, b: Point) -> bool:
    return _side(a, b, p) * _side(a, b, q) < 0 and _side(p, q, a) * _side(p, q, b) < 0


def _side(a: Point, b: Point, point: Point) -> int:
    turn = (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
    return 1 if turn > 0 else -1 if turn < 0 else 0
