import json
import subprocess
import sys

from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules import load_rules
from game.render.camera import Camera
from tools.scenarios.fight import Fight


def test_the_fight_has_ten_heroes_in_the_window_and_all_of_them_cast():
    fight, camera = Fight(load_rules(), seed=1), Camera((1920, 1080))
    camera.look_at(*fight.middle)
    views = list(fight.views(seconds=6, frames_per_s=20))
    shown = [
        [u for u in v.units if u.kind == UnitKind.HERO and camera.shows(u.x, u.y)] for v in views
    ]
    casters = {e.source for view in views for e in view.events if e.what == EventKind.CAST}
    assert sum(len(heroes) == 10 for heroes in shown) > len(views) / 2
    assert casters == set(range(1, 11))
    assert all(view.team == 0 for view in views)  # so there is fog


def test_the_benchmark_prints_one_json_object():
    command = "-m tools bench render --json --fights 1 --seconds 0.5 --height 360"
    done = subprocess.run([sys.executable, *command.split()], capture_output=True, check=True)
    result = json.loads(done.stdout)
    assert (result["frames"], result["size"]) == (30, "640x360")
    assert 0 < result["frame_ms"]["p50"] <= result["frame_ms"]["p99"]
