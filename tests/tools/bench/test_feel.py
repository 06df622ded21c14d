import json
import subprocess
import sys

from game.presentation.prediction.modes import PredictMode
from game.version import TICK_RATE
from tools.scenarios.crowd_feel import measure_fight, measure_lane


def bench(arguments):
    command = [sys.executable, "-m", "tools", "bench", *arguments.split(), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_the_feel_benchmark_measures_the_modes_that_it_is_given():
    result = bench("feel --seconds 10 --place fountain --predict Warp")
    assert list(result) == ["lan warp", "wifi warp", "mobile warp", "awful warp"]


def test_a_run_through_a_lane_starts_at_once_and_never_slides_back():
    figures = measure_lane("mobile", PredictMode.PRESENTATION, seconds=5, seed=1)
    assert figures["clicks"] > 0
    assert (figures["first_motion_frames"]["max"], figures["backward_frames"]) == (1, 0)


def test_a_fight_reports_what_the_predicted_worlds_cost_and_how_wrong_they_were():
    figures = measure_fight("mobile", PredictMode.TRAILING, seconds=1, seed=1)
    assert 0 < figures["repairs_per_minute"] <= 60 * TICK_RATE
    assert figures["ticks_run_again_per_minute"] > 0
    assert 0 < figures["others_error_mm"]["mean"] < 500
