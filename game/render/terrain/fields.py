"""The map as coarse distance fields, from which ground of any resolution is painted.

A field holds the metres from each sample to the edge of a feature, negative inside it. Enlarging a
field and then colouring it by distance gives a sharp edge at every zoom, for a few megabytes.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from game.logic.map.terrain import Stroke, Terrain

Field = NDArray[np.float32]

SAMPLES_PER_M = 6
MARGIN_M = 32  # of forest around the map: more than half of the widest view
FAR_M = 6.0  # distances are cut off here
FOUNTAIN_COURT_MM = 6_600
TOWER_FOOTING_MM = 2_300
_BOSS_POOL_MM = 7_500
_IN_POOLS = ("leviathan", "tortoise")


class Fields:
    """Indexed [row, column]. The fields exist once `survey` has run to its end."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.lairs = [camp.position for camp in terrain.camps if camp.monster in _IN_POOLS]
        self.side_m = terrain.size_mm // 1000 + 2 * MARGIN_M
        self.side = self.side_m * SAMPLES_PER_M + 1
        self.axis_m: Field = (np.arange(self.side) / SAMPLES_PER_M - MARGIN_M).astype(np.float32)
        self._random = np.random.default_rng(7)

    def survey(self) -> Iterator[None]:
        terrain = self.terrain
        self.broad = self._noise(9.0)
        self.patchy = self._noise(3.1)
        yield
        self.ragged = self._noise(1.1) * 0.65 + self._noise(0.5) * 0.35
        yield
        inland = np.minimum(self.axis_m, terrain.size_mm / 1000 - self.axis_m)
        self.rock = np.minimum(self._distance(terrain.walls), np.minimum.outer(inland, inland))
        yield
        self.bush = self._distance(terrain.bushes)
        self.paved = self._paving()
        yield
        pools = [Stroke((place,), _BOSS_POOL_MM) for place in self.lairs]
        self.water = self._distance([terrain.river, *pools])
        self.water += self.patchy * 0.55 + self.ragged * 0.1
        yield
        # Feet wear the middle of a lane bare and leave its verges green.
        worn_mm = terrain.lane_width_mm * 2 // 5
        roads = [Stroke(lane, worn_mm) for lane in terrain.lanes[0]]
        dens = [Stroke((camp.position,), 2_200) for camp in terrain.camps]
        self.dirt = np.minimum(self._distance(roads + dens), self.paved - 0.4)
        self.dirt += self.patchy * 0.4 + self.ragged * 0.3
        yield

    def sample(self, field: Field, x_m: Field, y_m: Field) -> Field:
        rows, columns = (
            np.clip((at + MARGIN_M) * SAMPLES_PER_M + 0.5, 0, self.side - 1).astype(np.intp)
            for at in (y_m, x_m)
        )
        samples: Field = field[rows, columns]
        return samples

    def _paving(self) -> Field:
        """A base is a square with an avenue for each lane, and lawns between them."""
        terrain = self.terrain
        radius_mm = terrain.base_radius_mm
        bases = self._distance(Stroke((core,), radius_mm) for core in terrain.cores)
        half_mm = terrain.lane_width_mm // 2
        avenues = self._distance(Stroke(lane, half_mm) for lane in terrain.lanes[0])
        squares = [Stroke((core,), radius_mm * 10 // 21) for core in terrain.cores]
        squares += [Stroke((fountain,), FOUNTAIN_COURT_MM) for fountain in terrain.fountains]
        paths = zip(terrain.cores, terrain.fountains, strict=True)
        squares += [Stroke(ends, 3_500) for ends in paths]
        towers = [tower for lanes in terrain.towers for lane in lanes for tower in lane]
        squares += [Stroke((tower,), TOWER_FOOTING_MM) for tower in towers]
        rim = np.maximum(bases, np.minimum(avenues, -bases - 2.3))
        paving: Field = np.minimum(rim, self._distance(squares))
        return paving

    def _noise(self, wavelength_m: float) -> Field:
        """Smooth value noise between -1 and 1."""
        place = (self.axis_m + MARGIN_M) / wavelength_m
        cell = place.astype(np.intp)
        share = (place - cell).astype(np.float32)
        share *= share * (3 - 2 * share)
        knots = self._random.uniform(-1, 1, (cell[-1] + 2,) * 2).astype(np.float32)
        rows = knots[:, cell] * (1 - share) + knots[:, cell + 1] * share
        noise: Field = rows[cell] + (rows[cell + 1] - rows[cell]) * share[:, None]
        return noise

    def _distance(self, strokes: Iterable[Stroke]) -> Field:
        field = np.full((self.side, self.side), FAR_M, np.float32)
        for stroke in strokes:
            radius_m = stroke.radius_mm / 1000
            corners = np.array(stroke.points) / 1000
            low = np.searchsorted(self.axis_m, corners.min(axis=0) - radius_m - FAR_M)
            high = np.searchsorted(self.axis_m, corners.max(axis=0) + radius_m + FAR_M)
            x, y = self.axis_m[None, low[0] : high[0]], self.axis_m[low[1] : high[1], None]
            window = field[low[1] : high[1], low[0] : high[0]]
            np.minimum(window, _to_outline(stroke, x, y) - radius_m, out=window)
        return field


def _to_outline(stroke: Stroke, x: Field, y: Field) -> Field:
    """Metres to the stroke's line, negative inside a filled one."""
    nearest_sq = np.full((y.size, x.size), np.inf, np.float32)
    inside = np.zeros(nearest_sq.shape, bool)
    for start, end in stroke.segments():
        ax, ay, bx, by = (mm / 1000 for mm in (*start, *end))
        dx, dy = bx - ax, by - ay
        along = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0, 1)
        distance_sq = (x - ax - along * dx) ** 2 + (y - ay - along * dy) ** 2
        np.minimum(nearest_sq, distance_sq, out=nearest_sq)
        if stroke.filled and dy:
            inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * dx / dy)
    return np.where(inside, -np.sqrt(nearest_sq), np.sqrt(nearest_sq))
