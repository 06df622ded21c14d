"""The navigation grid: open and solid cells for a unit's centre, equal to its own mirror image.

Every open cell can be walked to from every other, and the border is solid.
"""

from collections.abc import Iterable
from math import isqrt
from typing import Final

from game.logic.map import raster
from game.logic.map.spec import Stroke
from game.logic.model.geometry import Point, distance, distance_sq, mirror, toward, within

CELL_MM: Final = 500
CLEARANCE_MM: Final = 500  # between drawn rock and a unit's centre: a hero's radius
_INSET_MM: Final = 20  # keeps a point off its cell's edge, where rounding could tip it over
_PROBE_MM: Final = 125


def solid_cells(size_mm: int, half: Iterable[Stroke]) -> int:
    """A bit for each cell closed by the map's edge, these strokes or their mirror images."""
    side = size_mm // CELL_MM
    grid = bytearray(side * side)
    grid[:side] = grid[-side:] = b"\1" * side
    for stroke in half:
        raster.paint(grid, CELL_MM, stroke, CLEARANCE_MM)
    return raster.to_bits(grid) | raster.to_bits(raster.transposed(grid))


class NavGrid:
    def __init__(self, size_mm: int, solid: int, home: Point) -> None:
        """Pockets that cannot be reached from `home` or its mirror image are made solid."""
        self.size_mm = size_mm
        self._side = side = size_mm // CELL_MM
        column, row = home[0] // CELL_MM, home[1] // CELL_MM
        reached = raster.flood(1 << row * side + column, ~solid, side)
        self._solid = raster.from_bits(~reached, side * side)
        self._near_wall = raster.from_bits(raster.spread(~reached, side), side * side)

    def is_open(self, x: int, y: int) -> bool:
        size = self.size_mm
        return (
            0 <= x < size
            and 0 <= y < size
            and not self._solid[y // CELL_MM * self._side + x // CELL_MM]
        )

    def is_solid(self, x: int, y: int) -> int:
        """1 or 0, for a point that is known to be on the map."""
        return self._solid[y // CELL_MM * self._side + x // CELL_MM]

    def clear_line(self, a: Point, b: Point) -> bool:
        """Whether a unit can walk straight from `a` to `b`."""
        (ax, ay), (bx, by), size = a, b, self.size_mm
        if not (0 <= ax < size and 0 <= ay < size and 0 <= bx < size and 0 <= by < size):
            return False
        # The grid is its own transpose, so the line can always be laid along the rows, where one
        # search covers many cells. A line and its mirror image become the very same search.
        width, height = abs(bx - ax), abs(by - ay)
        if width < height or (width == height and ax + bx < ay + by):
            ax, ay, bx, by = ay, ax, by, bx
        if ay > by:
            ax, ay, bx, by = bx, by, ax, ay
        solid, side, row = self._solid, self._side, ay // CELL_MM
        dx, scale = bx - ax, (by - ay) * CELL_MM
        # The cell in which the line leaves a row is `crossing // scale`.
        crossing = ax * (by - ay) + dx * ((row + 1) * CELL_MM - ay) + row * side * scale
        stride, entering = dx * CELL_MM + side * scale, row * side + ax // CELL_MM
        for _ in range(row, by // CELL_MM):
            leaving = crossing // scale
            if 1 in (solid[entering : leaving + 1] if dx > 0 else solid[leaving : entering + 1]):
                return False
            entering = leaving + side
            crossing += stride
        leaving = by // CELL_MM * side + bx // CELL_MM
        return 1 not in (solid[entering : leaving + 1] if dx > 0 else solid[leaving : entering + 1])

    def nearest_open(self, point: Point) -> Point:
        if self.is_open(point[0], point[1]):
            return point
        if point[0] > point[1]:
            return mirror(self.nearest_open(mirror(point)))
        x, y = (min(max(mm, 0), self.size_mm - 1) for mm in point)
        side, column = self._side, x // CELL_MM
        best, best_mm = (x, y), 2 * self.size_mm
        for rows_away in range(side):
            if (rows_away - 1) * CELL_MM > best_mm:
                break
            for row in (y // CELL_MM + rows_away, y // CELL_MM - rows_away):
                if not 0 <= row < side:
                    continue
                start = row * side
                left = self._solid.rfind(0, start, start + column + 1)
                right = self._solid.find(0, start + column, start + side)
                for cell in (left, right):
                    if cell >= 0:
                        spot = _into_cell(x, cell - start), _into_cell(y, row)
                        if (spot_mm := isqrt(distance_sq(spot, (x, y)))) < best_mm:
                            best, best_mm = spot, spot_mm
        return best

    def last_open(self, a: Point, b: Point) -> Point:
        """How far something that slides from `a` toward `b` gets before it meets a wall."""
        if self.clear_line(a, b):
            return b
        reached = a
        for length_mm in range(_PROBE_MM, distance(a, b), _PROBE_MM):
            ahead = toward(a, b, length_mm)
            if not self.is_open(*ahead):
                return reached
            reached = ahead
        return b if self.is_open(*b) else reached

    def landing(self, a: Point, b: Point, reach_mm: int) -> Point:
        """Where a jump from open `a` to `b` ends: on the ground nearest to `b` if that is within
        reach of `a`, and otherwise before the wall that `b` is in.
        """
        nearest = self.nearest_open(b)
        if within(a, nearest, reach_mm):
            return nearest
        way_back = (toward(a, b, length_mm) for length_mm in range(distance(a, b), 0, -_PROBE_MM))
        return next((point for point in way_back if self.is_open(*point)), a)

    def away_from_wall(self, point: Point) -> Point:
        """A spot next to open `point` from which a wall's jagged cells hide nothing along it."""
        side, column, row = self._side, point[0] // CELL_MM, point[1] // CELL_MM
        if not self._near_wall[row * side + column]:
            return point
        clear = [
            (x * CELL_MM + CELL_MM // 2, y * CELL_MM + CELL_MM // 2)
            for y in (row - 1, row, row + 1)
            for x in (column - 1, column, column + 1)
            if not self._near_wall[y * side + x]
        ]
        return min(clear, key=lambda spot: distance_sq(spot, point), default=point)


def _into_cell(mm: int, cell: int) -> int:
    return min(max(mm, cell * CELL_MM + _INSET_MM), (cell + 1) * CELL_MM - _INSET_MM)
