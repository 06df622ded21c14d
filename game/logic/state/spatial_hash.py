"""A spatial hash for range queries. Rebuilt after each tick's movement, and on restore."""

from collections.abc import Iterable

from game.logic.rules.schema import MAX_RADIUS_MM
from game.logic.state.units import Unit

_CELL_BITS = 13  # cells of 8.2 m, a little more than most ranges
_ROW = 1 << 10


class SpatialHash:
    """The living units, by team and grid cell."""

    def __init__(self, units: Iterable[Unit]) -> None:
        self._teams: tuple[dict[int, list[Unit]], ...] = ({}, {}, {})
        teams = self._teams
        for unit in units:
            if unit.alive:
                cells = teams[unit.team]
                cell = (unit.y >> _CELL_BITS) * _ROW + (unit.x >> _CELL_BITS)
                if cell in cells:
                    cells[cell].append(unit)
                else:
                    cells[cell] = [unit]

    def near(self, team: int, x: int, y: int, reach_mm: int) -> list[Unit]:
        """The team's living units whose edges come within reach, hidden ones too."""
        cells, found = self._teams[team], []
        span = reach_mm + MAX_RADIUS_MM
        columns = range(x - span >> _CELL_BITS, (x + span >> _CELL_BITS) + 1)
        top, bottom = y - span >> _CELL_BITS, y + span >> _CELL_BITS
        for row in range(top * _ROW, bottom * _ROW + 1, _ROW):
            for column in columns:
                if row + column in cells:
                    for unit in cells[row + column]:
                        dx, dy, limit = unit.x - x, unit.y - y, reach_mm + unit.radius
                        if dx * dx + dy * dy <= limit * limit and unit.alive:
                            found.append(unit)
        return found
