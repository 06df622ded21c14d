import json
import re
import shutil
from collections import Counter

import pytest
from typer.testing import CliRunner

from assets import ASSETS
from game.errors import LanestepError
from game.logic.rules import load_rules
from tests.logic.arena import WALL_Y, Arena
from tools.cli import app
from tools.scenarios.balance_match import (
    BalanceMatch,
    BalanceResult,
    HeroResult,
    StuckDetector,
    line_up,
    play,
    play_all,
    summarise,
)


def result(minutes, winner, levels=("normal", "normal"), stuck=()):
    heroes = [HeroResult("wren", 0, 3, 1, 2, 9_000), HeroResult("bolt", 1, 1, 3, 0, 7_000)]
    uses = Counter(wren_q=2, boots=1)
    hidden = Counter(fighters=200, as_drawn=11, large=30)
    return BalanceResult(
        BalanceMatch(7, levels), minutes * 900, winner, heroes, uses, [], list(stuck), hidden
    )


def test_the_summary_counts_wins_uses_and_missed_goals():
    matches = [result(10, 0), result(14, 0), result(16, 1), result(30, None, stuck=["wren"])]
    duels = [result(9, 0, ("hard", "easy")), result(9, 0, ("easy", "hard"))]
    figures = json.loads(json.dumps(summarise(load_rules(), matches, duels)))
    assert figures["minutes"] == {"min": 10, "median": 15, "max": 30}
    assert figures["hidden_percent"] == {"as_drawn": 5.5, "large": 15}
    assert figures["side_win_percent"] == [50, 25]
    assert [figures["heroes"][key]["win_percent"] for key in ("wren", "bolt")] == [50, 25]
    assert (figures["casts"]["wren_q"], figures["purchases"]["boots"]) == (8, 4)
    assert "wren_w" in figures["unused"] and "wren_q" not in figures["unused"]
    assert (figures["hard_wins"], figures["examples"]) == (1, ["seed 7: wren"])
    assert [goal for goal, met in figures["goals"].items() if met] == ["median_12_to_18_minutes"]


def bench(*options):
    return CliRunner().invoke(app, ["bench", "balance", *map(str, options)])


def test_the_plot_is_a_png(tmp_path):
    pytest.importorskip("matplotlib")
    rules = shutil.copytree(ASSETS / "rules", tmp_path / "rules")
    units = (rules / "units.toml").read_text("utf-8")  # with 1 health a match ends in minutes
    (rules / "units.toml").write_text(re.sub(r"(?m)^health = .*", "health = 1", units), "utf-8")
    done = bench("--matches", 1, "--jobs", 1, "--rules", rules, "--plot", tmp_path / "plot.png")
    assert done.exit_code == 0, done.output
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_that_cannot_be_written_is_refused_before_any_match(tmp_path):
    error = bench("--plot", tmp_path / "missing" / "plot.png").exception
    assert isinstance(error, LanestepError) and re.search("no folder|matplotlib", str(error))


def test_line_ups_vary_and_repeat_a_hero_only_when_there_are_too_few():
    keys = list("abcdefghij")
    assert sorted(line_up(keys, 1)) == keys and line_up(keys, 1) != line_up(keys, 2)
    assert len(line_up(["a", "b", "c"], 1)) == 10


def test_worker_processes_give_the_results_of_this_one_in_order():
    schedule = [BalanceMatch(seed, limit_ticks=150) for seed in (1, 2, 3)]
    assert play_all(schedule, jobs=2) == [play(match) for match in schedule]


def test_the_detector_notices_a_unit_in_a_wall_and_one_that_gets_nowhere():
    arena, detector = Arena(), StuckDetector()
    arena.hero.route = ((0, 0),)
    for _ in range(75):
        arena.world.tick += 1
        detector.update(arena.world)
    assert detector.stuck == detector.in_walls == []
    arena.place(arena.foe, 12_000, WALL_Y)
    arena.world.tick += 1
    detector.update(arena.world)
    assert detector.stuck == ["dummy at (64000, 64000) on tick 76"]
    assert detector.in_walls == ["dummy at (76000, 84000) on tick 76"]
