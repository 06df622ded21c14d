"""Lane geometry for bots: which lane a point is in, how far along it, and on whose half."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Final, NamedTuple

from game.logic.map.terrain import Terrain
from game.logic.model.geometry import Point, approach, distance, mirror, nearest_on_segment
from game.logic.state.units import Unit

_CELL_MM: Final = 2000
_ROW: Final = 1 << 16  # more cells than a row has, even for a point far off the map
_LANE_HALF_WIDTH_MM: Final = 7000


class LanePosition(NamedTuple):
    lane: int  # the nearest
    along_mm: int  # from the team's own base
    in_lane: bool


class LaneMap:
    """Worked out for team 0 and mirrored for team 1. The cache depends on the map alone."""

    def __init__(self, terrain: Terrain) -> None:
        self._lanes = terrain.lanes[0]
        self._distances = [
            [0, *accumulate(distance(a, b) for a, b in pairwise(lane))] for lane in self._lanes
        ]
        self._spots: dict[int, LanePosition] = {}

    def locate(self, team: int, x: int, y: int) -> LanePosition:
        if team:
            x, y = y, x
        column, row = x // _CELL_MM, y // _CELL_MM
        cell = row * _ROW + column
        spot = self._spots.get(cell)
        if spot is None:
            centre = column * _CELL_MM + _CELL_MM // 2, row * _CELL_MM + _CELL_MM // 2
            spot = self._spots[cell] = self._project(centre)
        return spot

    def along_mm(self, team: int, lane: int, unit: Unit) -> int:
        """How far along the lane a unit of that lane is, even where the lanes meet in a base."""
        spot = self.locate(team, unit.x, unit.y)
        if spot.lane == lane or depth_mm(team, (unit.x, unit.y)) < 0:
            return spot.along_mm
        return spot.along_mm + self._distances[lane][-1] - self._distances[spot.lane][-1]

    def point(self, team: int, lane: int, along_mm: int) -> Point:
        points, distances = self._lanes[lane], self._distances[lane]
        along_mm = min(max(along_mm, 0), distances[-1] - 1)
        leg = bisect_right(distances, along_mm) - 1
        point = approach(points[leg], points[leg + 1], along_mm - distances[leg])
        return mirror(point) if team else point

    def beside(self, team: int, lane: int, unit: Unit) -> Point:
        """The point of the lane that is level with the unit."""
        return self.point(team, lane, self.along_mm(team, lane, unit))

    def river_mm(self, lane: int) -> int:
        """How far along the lane it crosses the river."""
        distances = self._distances[lane]
        return distances[len(distances) // 2 - 1]

    def _project(self, point: Point) -> LanePosition:
        options = []
        for lane, points in enumerate(self._lanes):
            for (a, b), start_mm in zip(pairwise(points), self._distances[lane], strict=False):
                foot = nearest_on_segment(point, a, b)
                options.append((distance(point, foot), lane, start_mm + distance(a, foot)))
        aside_mm, lane, along_mm = min(options)
        return LanePosition(lane, along_mm, aside_mm <= _LANE_HALF_WIDTH_MM)


@lru_cache(maxsize=4)
def lane_map_of(terrain: Terrain) -> LaneMap:
    return LaneMap(terrain)


def depth_mm(team: int, point: Point) -> int:
    """Above 0 on the enemy's half; 1.4 times the distance from the river's axis."""
    return point[1] - point[0] if team else point[0] - point[1]
