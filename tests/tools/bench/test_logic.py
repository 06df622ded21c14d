"""`lanestep bench logic` measures the real systems. No test depends on how fast they are."""

import json

from typer.testing import CliRunner

from game.logic.tick import SYSTEMS
from tools.cli import app


def bench(ticks):
    done = CliRunner().invoke(app, ["bench", "logic", "--ticks", str(ticks), "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_every_system_is_timed_and_memory_is_sampled_each_minute():
    figures = bench(900)
    assert list(figures["systems_us"]) == [system.__name__ for system in SYSTEMS]
    assert set(figures["client_us"]) == {"scene", "snapshot", "hash", "restore"}
    assert len(figures["memory_blocks"]) == 1


def test_the_crowded_match_has_about_ten_times_the_minions():
    usual, crowded = bench(550)["crowding"]["minions"]
    assert 8 < crowded / usual <= 10
