"""Line of sight, as a bit for each vision cell, row by row, low bit first.

Walls cast shadows. A bush's cells are lit only from inside that bush. What one eye sees is a big
integer, so a team's vision is one OR for each eye. The caches depend on the map alone and are
bounded; they are no part of a match's state.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import isqrt
from typing import Final

from game.logic.map import raster

VISION_CELL_MM: Final = 1000
MAX_RANGE_MM: Final = 12_000
_REACH: Final = MAX_RANGE_MM // VISION_CELL_MM
_OFFSETS: Final = range(-_REACH, _REACH + 1)
_KEPT_VIEWS: Final = 2048  # of about 1 kB each; a lane is walked again and again


class LineOfSight:
    def __init__(self, opaque: bytes, bushes: bytes) -> None:
        """Both are grids: 1 for a wall, and a bush's number or 0."""
        self._side = side = isqrt(len(opaque))
        self._bushes = bushes
        walls = raster.to_bits(opaque)
        self._faces = walls & raster.spread(~walls, side)  # the rock behind them adds no shadow
        self._eye_bit = _REACH * side + _REACH  # where a window has its eye
        self._foliage: dict[int, int] = {}
        self._windows: dict[int, int] = {}
        self._view = lru_cache(maxsize=_KEPT_VIEWS)(self._view_from)
        # State sync asks again for what the logic has just worked out for both teams.
        self._recent_vision = lru_cache(maxsize=2)(self._vision)

    def team_vision(self, eyes: Iterable[tuple[int, int, int]]) -> bytes:
        """All that is seen from any of these (x, y, range_mm)."""
        return self._recent_vision(tuple(eyes))

    def _vision(self, eyes: tuple[tuple[int, int, int], ...]) -> bytes:
        side, view, lit = self._side, self._view, 0
        for x, y, range_mm in eyes:
            lit |= view(y // VISION_CELL_MM * side + x // VISION_CELL_MM, range_mm)
        return lit.to_bytes(side * side // 8, "little")

    def _view_from(self, cell: int, range_mm: int) -> int:
        if cell not in self._windows:
            self._windows[cell] = self._window_around(cell)
        return (self._windows[cell] & _disc(range_mm, self._side)) << cell >> self._eye_bit

    def _window_around(self, cell: int) -> int:
        """The view at the longest range, as only the rows around the eye, which takes less room."""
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
        return view ^ view & self._foliage_outside(self._bushes[cell]) << self._eye_bit >> cell

    def _foliage_outside(self, bush: int) -> int:
        if bush not in self._foliage:
            others = bytes(number not in (0, bush) for number in range(256))
            self._foliage[bush] = raster.to_bits(self._bushes.translate(others))
        return self._foliage[bush]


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
    return _disc(MAX_RANGE_MM, side) & ~_window(shadow, side)
