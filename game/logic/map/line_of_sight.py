"""Line of sight, as a bit for each vision cell, row by row, low bit first.

Walls cast shadows. A bush's cells are lit only from inside that bush. A view is kept as a window
of rows around the eye, so a team's vision is an OR of big integers, one for each eye.
The caches depend on the map alone and are bounded by its size; they are no part of a match's state.
"""

from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from math import isqrt
from operator import or_
from typing import Final

from game.logic.map import raster

VISION_CELL_MM: Final = 1000
MAX_RANGE_MM: Final = 12_000
_REACH: Final = MAX_RANGE_MM // VISION_CELL_MM
_OFFSETS: Final = range(-_REACH, _REACH + 1)
_RANGES: Final = MAX_RANGE_MM + 1
_VIEWS_ON_MAP: Final = 2048  # about 3 MB

Eye = int  # a vision cell and a range


class LineOfSight:
    def __init__(self, opaque: bytes, bushes: bytes) -> None:
        """Both are grids: 1 for a wall, and a bush's number or 0."""
        self._side = side = isqrt(len(opaque))
        self._bushes = bushes
        walls = raster.to_bits(opaque)
        self._eye_bit = _REACH * side + _REACH  # where a window has its eye
        # The rock behind a wall's face adds no shadow. `>> cell` lines either up with a window.
        self._faces = (walls & raster.spread(~walls, side)) << self._eye_bit
        self._foliage: dict[int, int] = {}
        self._unshaded: dict[int, int] = {}
        self._view = cache(self._view_from)
        # Shifting costs several times as much as an OR, and minions keep to the same few cells.
        self._view_on_map = lru_cache(maxsize=_VIEWS_ON_MAP)(self._place_view)
        # Buildings stay, and state sync asks again for what the logic has just worked out.
        self._union = lru_cache(maxsize=16)(self._union_of)

    def eye(self, x: int, y: int, range_mm: int) -> Eye:
        return (y // VISION_CELL_MM * self._side + x // VISION_CELL_MM) * _RANGES + range_mm

    def team_vision(self, *groups: Iterable[Eye]) -> bytes:
        """All that any of these eyes see. A group that was asked for lately costs little."""
        lit = reduce(or_, [self._union(tuple(eyes)) for eyes in groups])
        return lit.to_bytes(self._side * self._side // 8, "little")

    def _union_of(self, eyes: tuple[Eye, ...]) -> int:
        # From the top row down, so that the union stays short for long.
        lit: int = reduce(or_, map(self._view_on_map, sorted(set(eyes))), 0)
        return lit

    def _place_view(self, eye: Eye) -> int:
        shift = eye // _RANGES - self._eye_bit
        return self._view(eye) << shift if shift > 0 else self._view(eye) >> -shift

    def _view_from(self, eye: Eye) -> int:
        side, cell = self._side, eye // _RANGES
        row, column = divmod(cell, side)
        view = _disc(eye % _RANGES, side) & _span(-column, side - 1 - column, side)
        if row + _REACH >= side:  # nothing below the map's last row
            view &= (1 << (side - row + _REACH) * side + _REACH - column) - 1
        if cell < self._eye_bit:  # or above its first
            view &= -1 << self._eye_bit - cell
        blockers, unshaded = view & self._faces >> cell, self._unshaded
        while blockers:
            bit = blockers.bit_length() - 1
            blockers ^= 1 << bit
            if bit not in unshaded:
                unshaded[bit] = _unshaded(bit, side)
            view &= unshaded[bit]
        return view ^ view & self._foliage_outside(self._bushes[cell]) >> cell

    def _foliage_outside(self, bush: int) -> int:
        if bush not in self._foliage:
            others = bytes(number not in (0, bush) for number in range(256))
            self._foliage[bush] = raster.to_bits(self._bushes.translate(others)) << self._eye_bit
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


def _unshaded(bit: int, side: int) -> int:
    """All but the cells whose line to the eye touches the wall cell at this bit of the window."""
    wall_y, wall_x = (part - _REACH for part in divmod(bit, side))
    shadow = (
        (x, y)
        for y in _beyond(wall_y)
        for x in _beyond(wall_x)
        if 2 * abs(x * wall_y - y * wall_x) <= abs(x) + abs(y)
        and (x, y) != (wall_x, wall_y)
        and (x, y) != (0, 0)
    )
    return _disc(MAX_RANGE_MM, side) & ~_window(shadow, side)


def _beyond(offset: int) -> range:
    """The offsets on its side of the eye that are at least as far out."""
    return range(offset if offset > 0 else -_REACH, (offset if offset < 0 else _REACH) + 1)
