import json
import re
import shutil
from collections import Counter

import pytest
from typer.testing import CliRunner

from assets import ASSETS
from game.errors import LanestepError
from game.logic.model.commands import CommandKind
from game.logic.rules import load_rules
from tests.logic.arena import WALL_Y, Arena, at
from tools.cli import app
from tools.scenarios.balance_figures import summarise, win_interval
from tools.scenarios.balance_match import (
    BalanceMatch,
    BalanceResult,
    HeroResult,
    StuckDetector,
    line_up,
    play,
    play_all,
)
from tools.scenarios.defence_watch import DefenceWatch
from tools.scenarios.scripted_players import Pinger


def result(minutes, winner, levels=("normal", "normal"), stuck=(), player="", **measured):
    heroes = [HeroResult("wren", 0, 3, 1, 2, 9_000), HeroResult("bolt", 1, 1, 3, 0, 7_000)]
    hidden = Counter(fighters=200, as_drawn=11, large=30)
    return BalanceResult(
        *(BalanceMatch(7, levels, player=player), minutes * 900, winner, heroes),
        *(Counter(wren_q=2), Counter(boots=1), [], list(stuck), hidden),
        *(Counter(answered=7, races_won=1, missed=2), Counter(measured), minutes),
    )


def test_the_summary_counts_wins_uses_and_missed_goals():
    matches = [result(10, 0), result(14, 0), result(16, 1), result(30, None, stuck=["wren"])]
    duels = [result(9, 0, ("hard", "easy")), result(9, 0, ("easy", "hard"))]
    duels += [result(9, 1, ("easy", "normal"))]
    scripted = [result(9, 0, player="pinger", went=6, explained=3, ignored=1)]
    scripted += [result(9, 0, player="holding_fire", early=50, end=65)]
    figures = json.loads(json.dumps(summarise(load_rules(), matches + duels + scripted)))
    assert [figures[name]["percent"] for name in ("defence", "pings")] == [80, 90]
    assert (figures["kills"]["median"], figures["top_kills_to_mean"]) == (4, 1.5)
    assert figures["tower_player"]["holding_fire"]["end"]["median"] == 65
    assert figures["minutes"] == {"min": 10, "median": 15, "max": 30}
    assert figures["hidden_percent"] == {"as_drawn": 5.5, "large": 15}
    assert figures["side_win_percent"] == [50, 25]
    assert [figures["heroes"][key]["win_percent"] for key in ("wren", "bolt")] == [50, 25]
    assert (figures["casts"]["wren_q"], figures["purchases"]["boots"]) == (8, 4)
    assert "wren_w" in figures["unused"] and "wren_q" not in figures["unused"]
    assert (figures["hard_wins"], figures["examples"]) == (1, ["seed 7: wren"])
    assert [goal for goal, met in figures["goals"].items() if met] == [
        "no_hero_above_twice_the_mean_kills",
        "median_12_to_18_minutes",
        "normal_beats_easy_3_in_4",
    ]


def test_the_interval_is_wilsons():
    assert (win_interval(50, 100), win_interval(0, 10)) == ([40.4, 59.6], [0, 27.8])


def defence_counts(defenders_come):
    arena, watch = Arena(), DefenceWatch()
    tower = arena.tower(1, tier=2)
    tower.vulnerable, tower.attack = True, 0
    arena.put(arena.hero, tower.x - 2_000, tower.y)
    arena.attack(tower)
    for n, foe in enumerate(arena.heroes[5:]):
        arena.place(foe, 2_000 * n, 2_000 * n)
        if n < defenders_come:
            arena.send(foe, CommandKind.MOVE, x=tower.x, y=tower.y)
    for _ in range(14 * 15):
        watch.update(arena.run(1).world, arena.world.events)
    return watch.counts(arena.world)


def test_an_attack_on_a_base_is_one_case_and_needs_most_of_the_defenders():
    assert (defence_counts(2), defence_counts(3)) == ({"missed": 1}, {"answered": 1})


def test_a_ping_is_answered_only_by_a_bot_that_walks_there_and_the_dead_are_not_judged():
    arena, pinger = Arena(), Pinger(0, 1)
    for n, mate in enumerate(arena.heroes[1:4]):
        arena.place(mate, -20_000, 5_000 * n)
        mate.bot, mate.dummy = True, True  # so that they count, and decide nothing
    arena.send(arena.hero, CommandKind.PING, **at(0)).send(arena.ally, CommandKind.MOVE, **at(0))
    arena.run(1)
    for _ in range(40):
        pinger.update(arena.world, arena.world.events)
        arena.heroes[3].alive, arena.heroes[3].respawn_tick = False, 1000
        arena.run(1)
    assert pinger.counts(arena.world) == {"went": 1, "ignored": 1}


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


def test_a_rooted_unit_is_not_stuck():
    arena, detector = Arena(), StuckDetector()
    arena.hero.route, arena.hero.rooted_until = ((0, 0),), 60
    for _ in range(120):
        arena.world.tick += 1
        detector.update(arena.world)
    assert detector.stuck == []
