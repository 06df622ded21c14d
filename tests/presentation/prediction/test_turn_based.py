"""Every mode in rooms that wait for their players, some of which run far below 15 Hz."""

import itertools
import random

import pytest

from game.client.link_model import PROFILES
from game.presentation.prediction.modes import PredictMode
from tools.scenarios.feel import open_goal
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all


def in_room(sync, predict):
    mine, other = seat_all(VirtualNetwork(1), [PROFILES["mobile"]] * 2, sync=sync)
    other.runs_logic = False
    viewer = HeadlessViewer(mine, predict)
    viewer.wait(8)
    return viewer, other


@pytest.mark.parametrize("predict", PredictMode)
@pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])
def test_the_picture_flows_and_the_hero_runs_at_the_rooms_pace_without_sliding_back(sync, predict):
    viewer, _ = in_room(sync, predict)
    first, rng = len(viewer.views), random.Random(1)
    goals = (open_goal(viewer, rng) for _ in range(2))
    runs = [list(viewer.run_to(goal, 9 if sync == "committed" else 3.03)) for goal in goals]
    clock = [view.tick for _, view in viewer.views[first:]]
    pace = 4 * (clock[-1] - clock[0]) / len(clock)
    assert pace < 0.5 if sync == "committed" else pace > 0.95
    assert sum(a == b for a, b in itertools.pairwise(clock)) < 0.01 * len(clock)
    for run in runs:
        assert min(step.forward for step in run) > -0.1 * pace
        waited = next(frame for frame, step in enumerate(run) if step.forward > 0)
        assert run[waited].speed < 1.6  # if its frame was late, it makes up for the wait
        assert max(step.speed for step in run[waited + 1 :]) < 1.6 * pace
        soon = 2 + 4 / pace * (predict is PredictMode.TRAILING)  # its leader begins on a tick
        assert waited > 10 if predict is PredictMode.OFF else waited <= soon


@pytest.mark.parametrize("predict", PredictMode)
def test_while_the_room_waits_for_someone_the_hero_holds_and_then_runs_on(predict):
    viewer, other = in_room("strict", predict)
    run = viewer.run_to(open_goal(viewer, random.Random(1)), 6)
    steps = list(itertools.islice(run, 10))
    other.unplugged = True
    steps += itertools.islice(run, 150)
    assert {step.speed for step in steps[-60:]} == {0}
    other.unplugged = False
    steps += run
    assert min(step.forward for step in steps) > -0.1
    assert max(step.speed for step in steps) < 2
    assert viewer.place == viewer.view.ghost
