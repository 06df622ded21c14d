import json
import os
import subprocess
import sys

import pytest

from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules import load_rules
from game.render.camera import Camera
from tools.scenarios.fight import Fight


@pytest.fixture(scope="module")
def fights():
    fights = [Fight(load_rules(), seed) for seed in (1, 2)]
    return [(fight.middle, list(fight.views(seconds=6, frames_per_s=20))) for fight in fights]


def test_two_fights_have_every_hero(fights):
    fighting = [hero.hero for _, views in fights for hero in views[0].heroes]
    assert sorted(fighting) == sorted(load_rules().heroes)


@pytest.mark.parametrize("index", range(2))
def test_the_fight_has_ten_heroes_in_the_window_and_all_of_them_cast(fights, index):
    (middle, views), camera = fights[index], Camera((1920, 1080))
    camera.look_at(*middle)
    shown = [
        [u for u in v.units if u.kind == UnitKind.HERO and camera.shows(u.x, u.y)] for v in views
    ]
    casters = {e.source for view in views for e in view.events if e.what == EventKind.CAST}
    assert sum(len(heroes) == 10 for heroes in shown) > len(views) / 2
    assert casters == set(range(1, 11))
    assert all(view.team == 0 for view in views)  # so there is fog


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """Of a fight on the real match screen, with an empty image cache."""
    command = "-m tools bench render --json --fights 1 --seconds 8 --fps 10 --height 360"
    command += " --predict rollback --profile mobile"
    home = {"LANESTEP_HOME": str(tmp_path_factory.mktemp("home")), "SDL_VIDEODRIVER": "dummy"}
    return json.loads(
        subprocess.check_output([sys.executable, *command.split()], env=os.environ | home)
    )


def test_the_benchmark_prints_one_json_object(result):
    assert (result["frames"], result["size"], result["backend"]) == (80, "640x360", "surface")
    for key in ("frame_ms", "cpu_ms"):
        assert 0 <= result[key]["p50"] <= result[key]["p99"] <= result[key]["max"] > 0


def test_once_a_match_has_loaded_nothing_is_rasterised(result):
    assert result["rasterised"]["loading"] > 1000
    assert result["rasterised"]["playing"] == 0


def test_the_fight_goes_through_the_real_client_whose_predictions_are_often_wrong(result):
    assert result["wrong_guess_percent"] > 30
