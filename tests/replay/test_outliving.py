"""A replay shows the same scenes after the logic has changed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from game.client.io.take_over import take_over
from game.errors import LanestepError
from game.logic.model.scene import Status
from game.replay.format import REPLAY, load_replay, pack_replay, parse_replay
from game.replay.opened import open_for_viewing
from game.replay.store import ReplayStore
from tests.replay.recording import command, unfinished_bytes
from tests.replay.released import FOLDER, digest

ROOT = Path(__file__).parents[2]
WATCH = """
import pathlib, sys
from game.replay.format import load_replay
from game.replay.opened import open_for_viewing
from tools.simulate import simulate
path = pathlib.Path(sys.argv[1])
source = open_for_viewing(load_replay(path), path).source
print([source.scene(tick) for tick in (0, 222, 400)])
simulate(5, 400, as_json=True)
"""


@pytest.mark.parametrize("version", range(1, REPLAY.version + 1))
def test_a_replay_of_each_released_format_shows_what_it_showed_then(version):
    path = FOLDER / f"format-{version}.replay"
    pin = json.loads(path.with_suffix(".json").read_text("utf-8"))
    replay, source, rules, _ = open_for_viewing(load_replay(path), path)
    assert (replay.version, replay.cut, source.last_tick) == (version, False, pin["last_tick"])
    scenes = [source.scene(tick) for tick in range(0, source.last_tick + 1, pin["every"])]
    assert digest(scenes, set(pin["fields"])) == pin["digest"]
    assert rules.terrain.vision_cells**2 == 8 * len(scenes[0].teams[0].vision)


def test_status_bits_keep_their_places_because_tracks_store_them_as_numbers():
    released = "STUNNED AIRBORNE SLOWED HASTED SILENCED STEALTHED IN_BUSH INVULNERABLE ROOTED"
    assert [Status[name] for name in released.split()] == [1 << bit for bit in range(9)]


def test_a_copy_of_the_game_whose_code_was_changed_shows_the_same_scenes(home, finished):
    for package in ("game", "tools", "assets"):
        skipped = shutil.ignore_patterns("art", "ui", "render", "__pycache__")
        shutil.copytree(ROOT / package, home / package, ignore=skipped)
    with (home / "game/version.py").open("a") as version:
        version.write("LOGIC_VERSION += 1\n")
    with (home / "game/logic/tick.py").open("a") as tick:
        tick.write("SYSTEMS = tuple(it for it in SYSTEMS if it is not move_units)\n")

    def watch(tree):
        done = subprocess.run(
            [sys.executable, "-c", WATCH, finished], cwd=tree, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.splitlines()

    (scenes, result), (later_scenes, later_result) = watch(ROOT), watch(home)
    assert later_result != result
    assert later_scenes == scenes


def test_one_that_the_first_release_left_without_a_track_is_kept_and_says_how_to_finish_it(
    home, monkeypatch
):
    for module in ("resimulate", "store"):
        monkeypatch.setattr(f"game.replay.{module}.LOGIC_VERSION", 999)
    replay, path = parse_replay(unfinished_bytes()), home / "replays" / "left.replay"
    replay.about = replace(replay.about, header=replace(replay.about.header, logic_version=1))
    path.parent.mkdir()
    path.write_bytes(content := pack_replay(replay))
    how = "only Lanestep 0.1.0 can make. Run `lanestep replay finish`"
    with pytest.raises(LanestepError, match=how):
        open_for_viewing(replay, path)
    assert how in command("info", path).stdout
    assert how in command("finish").stderr
    (listing,) = ReplayStore(home).listings()
    assert (listing.about, path.read_bytes()) == (replay.about, content)


def test_what_needs_the_same_logic_says_so(finished, monkeypatch):
    monkeypatch.setattr("game.replay.resimulate.LOGIC_VERSION", 999)
    why = "needs the logic that the match was played with.* this is version 999"
    with pytest.raises(LanestepError, match=f"verifying {why}; it can still be watched"):
        raise command("verify", finished).exception
    with pytest.raises(LanestepError, match=f"taking over {why}"):
        take_over(load_replay(finished), 10, 0, "Ada")
    said = json.loads(command("info", finished, "--json").stdout)
    assert (said["track"], said["same_logic"]) == (True, False)
