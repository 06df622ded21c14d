"""A uniform grid for range queries.

After each tick's movement it equals one built afresh, as `restore` builds it, so it is no part of
the state. `move_units` files every hero and whatever else it moves. Any other code that adds, moves
or removes a minion or a monster calls `place` or `remove`.
"""

from bisect import insort
from collections.abc import Iterable
from operator import attrgetter
from typing import Final

from game.logic.map.spec import MAX_SIZE_MM
from game.logic.model.scene import TRAPS_AND_WARDS
from game.logic.rules.schema import MAX_RADIUS_MM
from game.logic.state.units import Unit

CELL_BITS: Final = 13  # cells of 8.2 m, a little more than most ranges
_SIDE: Final = (MAX_SIZE_MM >> CELL_BITS) + 1
_BY_ID: Final = attrgetter("id")

Cell = list[Unit]


class SpatialHash:
    """The units by team, row and column, and within a cell by id. No trap or ward is in it."""

    def __init__(self, units: Iterable[Unit]) -> None:
        unused: list[Cell | None] = [None] * _SIDE
        self._teams = [[unused.copy() for _ in range(_SIDE)] for _ in range(3)]
        self._cell_of: dict[int, Cell] = {}
        for unit in units:
            if unit.kind not in TRAPS_AND_WARDS:
                self.place(unit)

    def place(self, unit: Unit) -> None:
        """File the unit where it now is."""
        row, column = self._teams[unit.team][unit.y >> CELL_BITS], unit.x >> CELL_BITS
        cell = row[column]
        if cell is None:
            cell = row[column] = []
        if self._cell_of.get(unit.id) is not cell:
            self.remove(unit)
            insort(cell, unit, key=_BY_ID)
            self._cell_of[unit.id] = cell

    def remove(self, unit: Unit) -> None:
        if cell := self._cell_of.pop(unit.id, None):
            cell[:] = [other for other in cell if other is not unit]

    def near(self, team: int, x: int, y: int, reach_mm: int) -> list[Unit]:
        """The team's living units whose edges come within reach, hidden ones too."""
        found, span = [], reach_mm + MAX_RADIUS_MM
        left, right = x - span >> CELL_BITS if x > span else 0, (x + span >> CELL_BITS) + 1
        top, bottom = y - span >> CELL_BITS if y > span else 0, (y + span >> CELL_BITS) + 1
        for row in self._teams[team][top:bottom]:
            for cell in row[left:right]:
                if cell:
                    for unit in cell:
                        dx, dy, limit = unit.x - x, unit.y - y, reach_mm + unit.radius
                        if dx * dx + dy * dy <= limit * limit and unit.alive:
                            found.append(unit)
        return found
