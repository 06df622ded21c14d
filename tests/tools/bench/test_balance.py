import json
from collections import Counter

import pytest

from game.errors import LanestepError
from game.logic.rules import load_rules
from tests.logic.arena import WALL_Y, Arena
from tools.bench.balance import balance, draw, play_all, summarise
from tools.scenarios.balance_match import Fixture, HeroResult, Result, WalkWatch, line_up, play


def result(minutes, winner, levels=("normal", "normal"), stuck=()):
    heroes = [HeroResult("wren", 0, 3, 1, 2, 9_000), HeroResult("bolt", 1, 1, 3, 0, 7_000)]
    uses = Counter(wren_q=2, boots=1)
    return Result(Fixture(7, levels), minutes * 900, winner, heroes, uses, [], list(stuck))


def test_the_summary_counts_wins_uses_and_missed_goals():
    matches = [result(10, 0), result(14, 0), result(16, 1), result(30, None, stuck=["wren"])]
    duels = [result(9, 0, ("hard", "easy")), result(9, 0, ("easy", "hard"))]
    figures = json.loads(json.dumps(summarise(load_rules(), matches, duels)))
    assert figures["minutes"] == {"min": 10, "median": 15, "max": 30}
    assert figures["side_win_percent"] == [50, 25]
    assert [figures["heroes"][key]["win_percent"] for key in ("wren", "bolt")] == [50, 25]
    assert (figures["casts"]["wren_q"], figures["purchases"]["boots"]) == (8, 4)
    assert "wren_w" in figures["unused"] and "wren_q" not in figures["unused"]
    assert (figures["hard_wins"], figures["examples"]) == (1, ["seed 7: wren"])
    assert [goal for goal, met in figures["goals"].items() if met] == ["median_12_to_18_minutes"]


def test_the_plot_is_a_png(tmp_path):
    pytest.importorskip("matplotlib")
    draw(summarise(load_rules(), [result(14, 0), result(16, 1)], []), tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_that_cannot_be_written_is_refused_before_any_match(tmp_path):
    with pytest.raises(LanestepError, match=r"no folder|matplotlib"):
        balance(plot=tmp_path / "missing" / "plot.png")


def test_line_ups_vary_and_repeat_a_hero_only_when_there_are_too_few():
    keys = list("abcdefghij")
    assert sorted(line_up(keys, 1)) == keys and line_up(keys, 1) != line_up(keys, 2)
    assert len(line_up(["a", "b", "c"], 1)) == 10


def test_worker_processes_give_the_results_of_this_one_in_order():
    fixtures = [Fixture(seed, limit_ticks=150) for seed in (1, 2, 3)]
    assert play_all(fixtures, jobs=2) == [play(fixture) for fixture in fixtures]


def test_the_watch_notices_a_unit_in_a_wall_and_one_that_gets_nowhere():
    arena, watch = Arena(), WalkWatch()
    arena.hero.route = ((0, 0),)
    for _ in range(75):
        arena.world.tick += 1
        watch.look(arena.world)
    assert watch.stuck == watch.in_walls == []
    arena.place(arena.foe, 12_000, WALL_Y)
    arena.world.tick += 1
    watch.look(arena.world)
    assert watch.stuck == ["dummy at (64000, 64000) on tick 76"]
    assert watch.in_walls == ["dummy at (76000, 84000) on tick 76"]
