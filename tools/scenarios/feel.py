"""One hero running about near its fountain, and how that looks at 60 frames a second."""

import bisect
import itertools
import math
import random
import statistics
from typing import Any

from game.client.link_model import PROFILES
from game.client.report import spread
from game.logic.model.scene import Action, Point
from game.presentation.prediction.modes import PredictMode
from game.presentation.view import View
from game.protocol.limits import SyncScheme
from tools.simnet.headless_viewer import HeadlessViewer, Step
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

ROAM_MM = 9000  # the hero stays this near to its fountain, where nothing obstructs it
MOVING = 0.05  # of the hero's speed: less is rounding


def open_goal(
    viewer: HeadlessViewer, rng: random.Random, around: Point | None = None, roam_mm: int = ROAM_MM
) -> Point:
    """A point 4 to 8 m away in a clear line, near the fountain unless `around` says otherwise."""
    terrain = viewer.node.client.rules.terrain
    x, y = around or terrain.fountains[0]
    while True:
        goal = (
            (x + rng.randint(-roam_mm, roam_mm)) // 10 * 10,
            (y + rng.randint(-roam_mm, roam_mm)) // 10 * 10,
        )
        # A margin to each side keeps the line clear from where the logic has the hero, too.
        starts = [(viewer.place[0] + dx, viewer.place[1] + dy) for dx, dy in _MARGIN]
        clear = terrain.clear_line(viewer.place, goal) and terrain.is_open(*goal)
        clear = clear and all(terrain.clear_line(terrain.nearest_open(s), goal) for s in starts)
        if clear and 4000 < math.dist(viewer.place, goal) < 8000:
            return goal


_MARGIN = (900, 0), (-900, 0), (0, 900), (0, -900)


def frozen(before: View, after: View) -> bool | None:
    """Whether the others who are running all stood still. None if nobody runs."""
    places = {unit.id: (unit.x, unit.y) for unit in before.units if unit.action is Action.RUN}
    still = [
        places[unit.id] == (unit.x, unit.y)
        for unit in after.units
        if unit.id in places and unit.action is Action.RUN and unit.seat != after.seat
    ]
    return all(still) if still else None


def run_figures(runs: list[list[Step]]) -> dict[str, Any]:
    """How the own hero answered each click, and how evenly it ran."""
    firsts = [
        next((n for n, s in enumerate(run, 1) if s.forward > MOVING), len(run)) for run in runs
    ]
    # Until a turn shows, the hero carries on the old way. That is delay, and counted as such.
    steps = [step for run, first in zip(runs, firsts, strict=True) for step in run[first - 1 :]]
    return {
        "clicks": len(runs),
        "first_motion_frames": spread(firsts) | {"max": max(firsts, default=0)},
        "correction_mm": spread([max(step.off_ideal_mm for step in run) for run in runs]),
        "backward_frames": sum(step.forward < -MOVING for step in steps),
        "top_speed": round(max((step.speed for step in steps), default=0), 2),
    }


def measure(
    profile: str,
    predict: PredictMode,
    seconds: float,
    seed: int,
    buffer_ticks: float | None = None,
    sync: SyncScheme = "optimistic",
) -> tuple[dict[str, Any], list[Step]]:
    """The figures, and one run from standing for the plot."""
    network, rng = VirtualNetwork(seed), random.Random(seed)
    (node,) = seat_all(network, [PROFILES[profile]], hero="kaida", sync=sync)
    viewer = HeadlessViewer(node, predict, buffer_ticks)
    viewer.wait(3)
    arrivals: list[tuple[int, float]] = []
    node.client.after_tick.append(lambda match: arrivals.append((match.tick, network.now)))
    from_standing: list[list[Step]] = []
    turns: list[list[Step]] = []
    while network.now < seconds:
        turning = rng.random() < 0.5
        length_s = rng.uniform(0.6, 1.0) if turning else 3.2
        from_standing.append(list(viewer.run_to(open_goal(viewer, rng), length_s)))
        if turning:
            turns.append(list(viewer.run_to(open_goal(viewer, rng), 3.6)))
    # Without prediction a hero carries on the old way until the turn arrives, which is just lag.
    runs = from_standing + (turns if predict is not PredictMode.OFF else [])
    views = [view for _, view in viewer.views]
    stills = [f for pair in itertools.pairwise(views) if (f := frozen(*pair)) is not None]
    clock = [view.tick for view in views]
    delays_s = [
        viewer.views[shown][0] - at
        for tick, at in arrivals
        if (shown := bisect.bisect_left(clock, tick)) < len(clock)
    ]
    figures = run_figures(runs) | {
        "frozen_percent": round(100 * statistics.mean(stills), 2),
        "playout_delay_ms": round(1000 * statistics.mean(max(delay, 0) for delay in delays_s), 1),
    }
    return figures, from_standing[0]
