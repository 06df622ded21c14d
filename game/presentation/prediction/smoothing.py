"""Error smoothing for the own hero, whose extrapolated position jumps a little with each frame.

The drawn hero walks toward a point some way ahead on the extrapolated path, a little faster when it
is behind and slower when it is ahead. So an error never shows as a step backward, and since it
plans a real route to that point, it never crosses a wall.
"""

import math

from game.logic.map.pathfinding import plan_route, walk
from game.logic.map.terrain import Terrain
from game.logic.model.geometry import approach, distance
from game.logic.model.scene import Point
from game.version import TICK_S

LOOK_AHEAD_TICKS = 3.0
CORRECTION_S = 0.3  # the time in which a running hero would make up its present error
SLOWEST, FASTEST = 0.5, 1.4  # times its true speed
DECAY_S = 0.07  # the time constant with which a standing or carried hero closes an error
FAR_MM = 2000  # with a greater error, as after an outage, it hurries visibly,
MAX_EXTRA_SPEED = 2.0  # by up to this many times its speed more
SNAP_MM = 9000


class PositionSmoother:
    """Where the own hero is drawn."""

    def __init__(self, terrain: Terrain, position: Point) -> None:
        self._terrain = terrain
        self.position = position
        self.heading: Point | None = None  # while it runs

    def run(
        self, here: Point, ahead: Point, speed_mm_s: float, elapsed_s: float, top_pace: float
    ) -> None:
        """Follow an extrapolation that is at `here` now and at `ahead` a moment later."""
        (x, y), lead_mm = self.position, distance(here, ahead)
        error_mm = distance(self.position, ahead) - lead_mm
        if error_mm > SNAP_MM:
            self.position, self.heading = here, None
            return
        stride_mm = speed_mm_s * elapsed_s
        if not lead_mm:
            step_mm = min(decay_step(error_mm, elapsed_s), top_pace * stride_mm)
        elif (ahead[0] - x) * (ahead[0] - here[0]) + (ahead[1] - y) * (ahead[1] - here[1]) < 0:
            step_mm = 0  # we are beyond even that point: wait for the extrapolation
        else:
            pace = 1 + error_mm / (CORRECTION_S * speed_mm_s + 1)
            step_mm = min(max(pace, SLOWEST), top_pace) * stride_mm
        step_mm += min(
            decay_step(max(error_mm - FAR_MM, 0), elapsed_s), MAX_EXTRA_SPEED * stride_mm
        )
        route = plan_route(self._terrain, self.position, ahead)
        position, _ = walk(self.position, route, math.ceil(step_mm))
        self.position = self._terrain.nearest_open(position)
        if lead_mm and self.position != (x, y):
            self.heading = route[0][0] - x, route[0][1] - y
        elif not lead_mm and step_mm < SLOWEST * stride_mm:
            self.heading = None

    def follow_forced_move(self, to: Point, speed_mm_s: float, elapsed_s: float) -> None:
        """Follow a dash or a hook, which only the logic can predict and which may clear walls."""
        late_mm = max(distance(self.position, to) - 2 * speed_mm_s * TICK_S, 0)
        step_mm = speed_mm_s * elapsed_s + decay_step(late_mm, elapsed_s)
        self.position, self.heading = approach(self.position, to, math.ceil(step_mm)), None


def decay_step(error_mm: float, elapsed_s: float) -> float:
    return error_mm * (1 - math.exp(-elapsed_s / DECAY_S))
