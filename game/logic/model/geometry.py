"""Integer geometry in millimetres. All of it commutes with `mirror`, so no team is favoured."""

import math
from typing import Final

Point = tuple[int, int]
isqrt: Final = math.isqrt  # compiled code would look an imported name up at each call
FACING_LENGTH: Final = 8  # gives 64 directions


def mirror(point: Point) -> Point:
    """The same place on the other team's half: the reflection in the river."""
    return point[1], point[0]


def div(dividend: int, divisor: int) -> int:
    """Division that rounds toward zero; `//` would make leftward and upward steps longer."""
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


def distance_sq(a: Point, b: Point) -> int:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return dx * dx + dy * dy


def distance(a: Point, b: Point) -> int:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return isqrt(dx * dx + dy * dy)


def within(a: Point, b: Point, reach_mm: int) -> bool:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return dx * dx + dy * dy <= reach_mm * reach_mm


def toward(a: Point, b: Point, length_mm: int) -> Point:
    """The point `length_mm` from `a` in the direction of `b`, which it may pass."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    # Measured in 1/1024 mm, or a direction as short as (1, 1) would overshoot by 41%.
    fine = isqrt((dx * dx + dy * dy) << 20)
    if not fine:
        return a
    dx, dy = dx * length_mm << 10, dy * length_mm << 10
    return (  # rounded toward zero, as by `div`
        a[0] + dx // fine if dx > 0 else a[0] - -dx // fine,
        a[1] + dy // fine if dy > 0 else a[1] - -dy // fine,
    )


def approach(a: Point, b: Point, length_mm: int) -> Point:
    """Like `toward`, but it stops at `b`."""
    return b if within(a, b, length_mm) else toward(a, b, length_mm)


def nearest_on_segment(point: Point, a: Point, b: Point) -> Point:
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = (point[0] - a[0]) * dx + (point[1] - a[1]) * dy
    if along <= 0:
        return a
    length_sq = dx * dx + dy * dy
    if along >= length_sq:
        return b
    return a[0] + div(dx * along, length_sq), a[1] + div(dy * along, length_sq)


def segment_distance_sq(point: Point, a: Point, b: Point) -> int:
    return distance_sq(point, nearest_on_segment(point, a, b))


def in_cone(point: Point, apex: Point, tip: Point, half_width_mm: int, slack_mm: int = 0) -> bool:
    """Whether a circle of radius `slack_mm` touches a cone `half_width_mm` wide at `tip`."""
    length = distance(apex, tip)
    if not length or within(point, apex, slack_mm):
        return within(point, apex, slack_mm)
    dx, dy = tip[0] - apex[0], tip[1] - apex[1]
    px, py = point[0] - apex[0], point[1] - apex[1]
    along = (px * dx + py * dy) // length
    across = abs(px * dy - py * dx) // length
    return 0 <= along <= length + slack_mm and (across - slack_mm) * length <= half_width_mm * along


def direction(dx: int, dy: int) -> Point:
    """A vector as a unit's `facing`, without the length that would tell where the unit goes."""
    longer, other = dx if dx > 0 else -dx, dy if dy > 0 else -dy
    if other > longer:
        longer = other
    elif not longer:
        return 0, 0
    half = longer >> 1
    return (dx * FACING_LENGTH + half) // longer, (dy * FACING_LENGTH + half) // longer
