"""Line of sight, as a bit for each vision cell, row by row, low bit first.

Walls cast shadows. A bush's cells are lit only from inside that bush. A view is kept as a window
of rows around the eye, so a team's vision is one shift and one OR of big integers for each eye.
The caches depend on the map alone and are bounded by its size; they are no part of a match's state.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import isqrt

from game.logic.map import raster

VISION_CELL_MM = 1000
MAX_RANGE_MM = 12_000
_REACH = MAX_RANGE_MM // VISION_CELL_MM
_OFFSETS = range(-_REACH, _REACH + 1)


class LineOfSight:
    def __init__(self, opaque: bytes, bushes: bytes) -> None:
        """Both are grids: 1 for a wall, and a bush's number or 0."""
        self._side = side = isqrt(len(opaque))
        self._bushes = bushes
        walls = raster.to_bits(opaque)
        self._faces = walls & raster.spread(~walls, side)  # the rock behind them adds no shadow
        self._foliage = raster.to_bits(bushes.translate(bytes([0] + [1] * 255)))
        self._eye_bit = _REACH * side + _REACH  # where a window has its eye
        self._views: dict[int, int] = {}
        # State sync asks again for what the logic has just worked out for both teams.
        self._recent_vision = lru_cache(maxsize=2)(self._vision)

    def team_vision(self, eyes: Iterable[tuple[int, int, int]]) -> bytes:
        """All that is seen from any of these (x, y, range_mm)."""
        return self._recent_vision(tuple(eyes))

    def _vision(self, eyes: tuple[tuple[int, int, int], ...]) -> bytes:
        side, views, lit = self._side, self._views, 0
        for x, y, range_mm in eyes:
            cell = y // VISION_CELL_MM * side + x // VISION_CELL_MM
            view = views.get(cell)
            if view is None:
                view = views[cell] = self._view_from(cell)
            lit |= (view & _disc(range_mm, side)) << cell
        return (lit >> self._eye_bit).to_bytes(side * side // 8, "little")

    def _view_from(self, cell: int) -> int:
        side = self._side
        row, column = divmod(cell, side)
        view = _disc(MAX_RANGE_MM, side) & _span(-column, side - 1 - column, side)
        view &= (1 << (side - row + _REACH) * side + _REACH - column) - 1  # the map's last row
        view &= -1 << max(self._eye_bit - cell, 0)  # and its first
        blockers = view & self._faces << self._eye_bit >> cell
        while blockers:
            bit = blockers.bit_length() - 1
            blockers ^= 1 << bit
            view &= _unshaded(bit, side)
        hidden = self._foliage
        if bush := self._bushes[cell]:
            own = bytes(number == bush for number in range(256))
            hidden ^= raster.to_bits(self._bushes.translate(own))
        return view & ~(hidden << self._eye_bit >> cell)


def _window(offsets: Iterable[tuple[int, int]], side: int) -> int:
    return sum(1 << (dy + _REACH) * side + dx + _REACH for dx, dy in offsets)


@cache
def _disc(range_mm: int, side: int) -> int:
    limit = (range_mm + VISION_CELL_MM // 4) ** 2 // VISION_CELL_MM**2
    return _window(((x, y) for y in _OFFSETS for x in _OFFSETS if x * x + y * y <= limit), side)


@cache
def _span(left: int, right: int, side: int) -> int:
    """The window's columns from `left` to `right`: those that do not wrap round the map's edge."""
    row = _window(((x, -_REACH) for x in _OFFSETS if left <= x <= right), side)
    return sum(row << index * side for index in range(len(_OFFSETS)))


@cache
def _unshaded(bit: int, side: int) -> int:
    """All but the cells whose line to the eye touches the wall cell at this bit of the window."""
    wall_y, wall_x = (part - _REACH for part in divmod(bit, side))
    shadow = (
        (x, y)
        for y in _OFFSETS
        if y * wall_y >= wall_y * wall_y
        for x in _OFFSETS
        if x * wall_x >= wall_x * wall_x
        and 2 * abs(x * wall_y - y * wall_x) <= abs(x) + abs(y)
        and (x, y) != (wall_x, wall_y)
        and (x, y) != (0, 0)
    )
    return ~_window(shadow, side)
