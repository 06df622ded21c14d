import json
import math
import platform
import random
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from game.errors import LanestepError
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.state.snapshot import restore
from tests.replay.recording import command
from tools.simnet import soak_match
from tools.simnet.cross_check import cross_check
from tools.simnet.soak import soak
from tools.simulate import record_match


def test_a_short_soak_counts_its_ticks_and_finds_nothing(home, capsys):
    soak(ticks=500, jobs=1, sync=["Strict"], python=[sys.executable], as_json=True)
    result = json.loads(capsys.readouterr().out)
    assert (result["failures"], result["matches"]) == ([], 1)
    assert 500 <= result["ticks"] <= result["client_ticks"] / 2
    assert result["checked_ticks"] == result["ticks"] == result["schemes"]["strict"]
    assert set(result["heroes"].values()) == set(result["modes"].values()) == {result["ticks"]}
    assert platform.python_version() in result["builds"][0]
    assert result["restores"] and result["faults"]
    assert not (home / "soak").exists()


def test_the_soak_draws_every_mode_and_every_pair_of_team_sizes():
    drawn = [soak_match.draw_options(random.Random(seed), 2) for seed in range(600)]
    assert {it.mode for it in drawn} == load_rules().modes.keys()
    assert len({(len(it.open_seats(0)), len(it.open_seats(1))) for it in drawn}) == 25


def test_a_field_that_snapshots_forget_is_caught_and_leaves_its_seed_and_replays(home, monkeypatch):
    def forgetful(rules, snapshot):
        world = restore(rules, snapshot)
        world.heroes[0].last_hits += 1
        return world

    monkeypatch.setattr(soak_match, "restore", forgetful)
    monkeypatch.setattr(soak_match, "RESTORE_EVERY_TICKS", 40)
    outcome, again = (
        soak_match.soak_match(1, "optimistic", 600, math.inf, [], home) for _ in range(2)
    )
    assert outcome == again
    assert "desync" in outcome.failure
    first, second = (Path(path).name for path in outcome.replays)
    assert re.fullmatch(r"seed-1-seat[0-4].replay seed-1-seat[5-9].replay", f"{first} {second}")
    assert "last_hits: A has" in command("diff", *outcome.replays).stdout


def test_under_state_sync_every_decoded_view_is_the_teams_view(home):
    outcome = soak_match.soak_match(5, "state", 450, math.inf, [sys.executable], home)
    assert outcome.failure == ""
    assert outcome.checked_ticks == outcome.ticks >= 450 and outcome.restores and outcome.faults


def test_a_view_that_is_not_the_teams_is_caught(home, monkeypatch):
    monkeypatch.setattr(
        "server.simulation.match_simulation.team_view",
        lambda scene, team: team_view(scene, team)._replace(events=()),
    )
    assert "another view" in soak_match.soak_match(5, "state", 450, math.inf, [], home).failure


def test_a_python_that_cannot_run_the_logic_is_refused_at_once(home):
    with pytest.raises(LanestepError, match=r"cannot run .*no-python"):
        soak(python=[str(home / "no-python")])


def test_another_python_is_held_to_a_hash_that_only_a_shorter_recording_has(home):
    _, whole = record_match(load_rules(), 3, 20)
    short = replace(whole, tick_hashes={7: bytes(4)}, last_tick=10)
    del whole.tick_hashes[7]
    with pytest.raises(LanestepError, match="another state from tick 7"):
        cross_check([short, whole], [sys.executable], home)
