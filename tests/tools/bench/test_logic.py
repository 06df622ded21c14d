"""`lanestep bench logic` measures the real systems. No test depends on how fast they are."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from game.logic.tick import SYSTEMS
from tools.cli import app

ROOT = Path(__file__).parents[3]


def bench(*options):
    return CliRunner().invoke(app, ["bench", "logic", *map(str, options), "--json"])


@pytest.fixture(scope="module")
def figures():
    done = bench("--ticks", 550)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_every_system_is_timed(figures):
    assert (figures["ticks"], figures["winner"]) == (550, None)
    assert list(figures["systems_us"]) == [system.__name__ for system in SYSTEMS]
    assert set(figures["client_us"]) == {"scene", "snapshot", "hash", "restore"}
    assert len(figures["memory_blocks"]) == 1


def test_the_crowded_match_has_about_ten_times_the_minions(figures):
    usual, crowded = figures["crowding"]["minions"]
    assert 8 < crowded / usual <= 10


def test_another_checkout_is_the_baseline_of_every_speedup():
    own, other = json.loads(bench("--ticks", 20, "--against", ROOT).stdout)["builds"]
    assert other["speedup"] == {"match": 1, "client_tick": 1, "indexing": 1}
    assert own["speedup"]["indexing"] == round(other["indexing_us"] / own["indexing_us"], 2)


def test_a_folder_without_lanestep_is_refused(tmp_path):
    assert "neither a checkout" in str(bench("--against", tmp_path).exception)
