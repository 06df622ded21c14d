import math

import pytest

from game.logic.model.commands import Command, CommandKind
from game.presentation.prediction.modes import PredictMode
from tests.presentation.watching import duel, on_mid_lane, own_frames, steps_of, up_the_lane, watch
from tools.scenarios.feel import measure


def test_it_sets_off_at_once_at_half_speed_and_makes_up_the_distance_once_confirmed():
    viewer = watch(predict=PredictMode.WARP)
    steps = list(viewer.run_to(up_the_lane(viewer), 1.1))
    assert [step.forward for step in steps[:12]] == pytest.approx([0.5] * 12, abs=0.04)
    assert min(step.forward for step in steps[18:28]) > 1.1
    assert max(step.off_ideal_mm for step in steps) > 350
    assert steps[-1].off_ideal_mm < 200


def test_steering_along_one_line_is_not_slowed_by_the_commands_in_flight():
    viewer = watch(predict=PredictMode.WARP)
    duel(viewer, 30_000, own_mm=-9000)
    moves = [Command(CommandKind.MOVE, *on_mid_lane(600 * n)) for n in range(20)]
    drawn = [unit for move in moves for unit in own_frames(viewer, 0.15, move)[1:]]
    assert min(steps_of(drawn[60:])) > 0.9 * viewer.view.heroes[0].step_mm / 4


def test_a_command_that_never_arrives_leaves_less_to_take_back():
    ran_mm = {}
    for predict in (PredictMode.PRESENTATION, PredictMode.WARP):
        viewer = watch(predict=predict)
        start, viewer.node.unplugged = viewer.place, True
        list(viewer.run_to(up_the_lane(viewer), 0.25))
        ran_mm[predict] = math.dist(start, viewer.place)
    assert 0 < ran_mm[PredictMode.WARP] < 0.75 * ran_mm[PredictMode.PRESENTATION]


def test_it_never_slides_back_or_races():
    figures, _ = measure("awful", PredictMode.WARP, seconds=25, seed=3)
    assert figures["first_motion_frames"]["max"] == 1
    assert figures["backward_frames"] == 0
    assert figures["top_speed"] <= 1.5
