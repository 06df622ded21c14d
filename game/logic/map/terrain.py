"""The whole map, unfolded from the half in its file and checked. It never changes in a match."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple, NoReturn

from game.errors import LanestepError
from game.logic.map import raster
from game.logic.map.line_of_sight import VISION_CELL_MM, LineOfSight
from game.logic.map.nav_grid import CELL_MM, CLEARANCE_MM, NavGrid, solid_cells
from game.logic.map.spec import MapSpec, Stroke
from game.logic.map.visibility_graph import VisibilityGraph
from game.logic.model.geometry import Point, mirror, toward
from game.logic.model.scene import NEUTRAL
from game.version import SEATS, TEAM_SIZE

__all__ = ["Camp", "Stroke", "Terrain"]

_SPAWN_AHEAD_MM: Final = 4000  # of the fountain, whose figure would hide a hero
_SPAWN_APART_MM: Final = 1450  # along each axis, so that nobody has to make room


class Camp(NamedTuple):
    monster: str
    position: Point
    side: int  # the team whose half it is in, or NEUTRAL in the river


class Terrain(NavGrid):
    """Pairs are indexed by team, then by lane, from the top."""

    clearance_mm = CLEARANCE_MM
    vision_cell_mm = VISION_CELL_MM

    def __init__(self, spec: MapSpec) -> None:
        _check_bounds(spec)
        # Standing or fallen, structures are walked around; only rock blocks sight.
        footings = [Stroke((spec.core,), spec.core_radius_mm)]
        footings += [Stroke((p,), spec.tower_radius_mm) for ln in spec.lanes for p in ln.towers]
        rock = solid_cells(spec.size_mm, spec.walls)
        super().__init__(spec.size_mm, rock | solid_cells(spec.size_mm, footings), spec.fountain)

        self.spec = spec
        self.walls = spec.walls + tuple(wall.mirrored() for wall in spec.walls)
        self.bushes = spec.bushes + tuple(bush.mirrored() for bush in spec.bushes)
        self.river = spec.river
        self.lane_width_mm = spec.lane_width_mm
        self.base_radius_mm = spec.base_radius_mm
        self.core_radius_mm = spec.core_radius_mm
        self.tower_radius_mm = spec.tower_radius_mm
        self.fountains = spec.fountain, mirror(spec.fountain)
        self.cores = spec.core, mirror(spec.core)
        self.towers = _for_both_teams([lane.towers for lane in spec.lanes])
        self.lanes = _for_both_teams([_whole_lane(spec, lane.path) for lane in spec.lanes])
        self.middle_lane = len(spec.lanes) // 2
        self.camps = tuple(_camps(spec))
        self._check_ways(spec)
        self.spawn_points = tuple(map(self._spawn_point, range(SEATS)))

        self.visibility_graph = VisibilityGraph(self, (*spec.walls, *footings))
        self.vision_cells = spec.size_mm // VISION_CELL_MM
        self._bush_numbers = _bush_numbers(spec)
        self.line_of_sight = LineOfSight(_opaque_cells(rock, spec.size_mm), self._bush_numbers)

    def vision_cell(self, x: int, y: int) -> int:
        return y // VISION_CELL_MM * self.vision_cells + x // VISION_CELL_MM

    def bush_at(self, x: int, y: int) -> int:
        """The number of the bush at this place on the map, or 0."""
        return self._bush_numbers[y // VISION_CELL_MM * self.vision_cells + x // VISION_CELL_MM]

    def _spawn_point(self, seat: int) -> Point:
        """Where the seat's hero starts, respawns and lands after a recall."""
        team, place = divmod(seat, TEAM_SIZE)
        x, y = toward(self.fountains[team], self.cores[team], _SPAWN_AHEAD_MM)
        aside_mm = (place - TEAM_SIZE // 2) * _SPAWN_APART_MM
        return self.nearest_open((x + aside_mm, y + aside_mm))

    def _check_ways(self, spec: MapSpec) -> None:
        if not self.is_open(*spec.fountain):
            _refuse("fountain", "open ground", spec.fountain)
        if not self.is_open(*self.fountains[1]):
            _refuse("walls", "a way from one fountain to the other", "none")
        for index, lane in enumerate(self.lanes[0]):
            for a, b in pairwise(lane):
                if not self.clear_line(a, b):
                    _refuse(f"lanes[{index}].path", "no wall or structure on it", f"one {a} to {b}")
        for index, camp in enumerate(spec.camps):
            if not self.is_open(*camp.position):
                _refuse(f"camps[{index}].position", "ground that can be walked to", camp.position)


def _refuse(key: str, expected: str, found: object) -> NoReturn:
    raise LanestepError(f"{key}: expected {expected}, found {found}")


def _check_bounds(spec: MapSpec) -> None:
    sites = {"fountain": spec.fountain, "core": spec.core}
    for index, lane in enumerate(spec.lanes):
        *path, end = lane.path
        if end != mirror(end):
            _refuse(f"lanes[{index}].path", "a last point on the river's axis (x = y)", end)
        sites |= {f"lanes[{index}].path[{n}]": point for n, point in enumerate(path)}
        sites |= {f"lanes[{index}].towers[{n}]": point for n, point in enumerate(lane.towers)}
    for key, (x, y) in sites.items():
        if not x < y < spec.size_mm:
            _refuse(key, f"a point in team 0's half (x < y < {spec.size_mm})", (x, y))


def _for_both_teams(lanes: list[tuple[Point, ...]]) -> tuple[tuple[tuple[Point, ...], ...], ...]:
    return tuple(lanes), tuple(tuple(map(mirror, points)) for points in lanes)


def _whole_lane(spec: MapSpec, half: tuple[Point, ...]) -> tuple[Point, ...]:
    core_edge = toward(spec.core, half[0], spec.core_radius_mm + CLEARANCE_MM + CELL_MM)
    return half + tuple(map(mirror, (*half[-2::-1], core_edge)))


def _camps(spec: MapSpec) -> Iterator[Camp]:
    for camp in spec.camps:
        if camp.position == mirror(camp.position):
            yield Camp(camp.monster, camp.position, NEUTRAL)
        else:
            for team, position in enumerate(sorted((camp.position, mirror(camp.position)))):
                yield Camp(camp.monster, position, team)


def _bush_numbers(spec: MapSpec) -> bytes:
    """Bush n's mirror image is number n + len(bushes), unless the two are one bush on the axis."""
    side = spec.size_mm // VISION_CELL_MM
    grid = bytearray(side * side)
    twins = bytearray(256)
    for number, bush in enumerate(spec.bushes, 1):
        raster.paint(grid, VISION_CELL_MM, bush, value=number)
        twins[number] = number if number in grid[:: side + 1] else number + len(spec.bushes)
    return bytes(map(max, grid, raster.transposed(grid).translate(twins)))


def _opaque_cells(rock: int, size_mm: int) -> bytes:
    """The vision cells whose four ground cells are all rock, so that no unit stands in one."""
    side = size_mm // CELL_MM
    rock &= rock >> 1
    blocks = raster.from_bits(rock & rock >> side, side * side)
    return b"".join(blocks[row * side : (row + 1) * side : 2] for row in range(0, side, 2))
