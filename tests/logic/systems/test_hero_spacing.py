"""Heroes keep their figures apart."""

import random
from itertools import combinations

import pytest

from game.logic.model.commands import CommandKind
from game.logic.model.geometry import distance, mirror
from game.logic.rules import load_rules
from game.logic.state.units import NEVER
from tests.logic.arena import BUSH, Arena, X, Y, at
from tools.scenarios.occlusion import FIGURES, count_hidden


def place_of(hero):
    return hero.x, hero.y


def as_idle_bots(*heroes):
    for hero in heroes:
        hero.bot, hero.memory.think_tick = True, -NEVER


def test_five_who_stand_on_one_spot_spread_until_none_is_hidden_and_come_to_rest():
    arena = Arena()
    for hero in arena.heroes[:5]:
        arena.place(hero, 0).offence_tick = 1000
    assert count_hidden(arena.world)["as_drawn"] == 10
    arena.run(120)
    assert count_hidden(arena.world) == {"fighters": 10, "as_drawn": 0, "large": 0}
    places = [place_of(hero) for hero in arena.heroes]
    arena.run(9)
    assert places == [place_of(hero) for hero in arena.heroes]


def test_a_players_run_past_others_is_exact_and_shoves_no_player_that_it_does_not_touch():
    def run(crowded):
        arena = Arena()
        if crowded:
            arena.place(arena.ally, 2000, 1100)
            as_idle_bots(arena.place(arena.foe, 3000, -1200))
        arena.send(arena.hero, CommandKind.MOVE, **at(6000)).run(25)
        return [place_of(hero) for hero in (arena.hero, arena.ally, arena.foe)]

    hero, player, bot = run(crowded=True)
    assert (hero, player) == (run(crowded=False)[0], (X + 2000, Y + 1100))
    assert bot[1] < Y - 1200


def test_a_player_who_sets_off_while_making_room_runs_straight():
    arena = Arena()
    arena.place(arena.ally, 0, 1100)
    y = arena.run(3).hero.y
    assert y < Y
    assert arena.send(arena.hero, CommandKind.MOVE, x=X + 5000, y=y).run(5).hero.y == y


def test_someone_in_a_bush_is_not_given_away_by_a_push():
    arena = Arena()
    arena.place(arena.foe, BUSH[0] + 1400, BUSH[1] + 500)
    before = place_of(arena.place(arena.hero, BUSH[0] + 2700, BUSH[1] + 500))
    assert not arena.foe.seen_by & 1
    assert place_of(arena.run(6).hero) == before


@pytest.mark.parametrize("goal", [(-2000, 14_000), (8000, 16_000)], ids=["down", "along the river"])
def test_bots_in_single_file_fan_out_alike_on_both_teams_and_gain_no_ground(goal):
    arena, start = Arena(), (-2000, 6000)
    for seat in range(3):
        for hero, turn in ((arena.heroes[seat], tuple), (arena.heroes[seat + 5], mirror)):
            as_idle_bots(arena.place(hero, *turn(start)))
            arena.send(hero, CommandKind.MOVE, **at(*turn(goal)))
    arena.run(22)
    ours, theirs = ([place_of(hero) for hero in arena.heroes[n : n + 3]] for n in (0, 5))
    assert ours == [mirror(place) for place in theirs]
    assert not any(
        FIGURES["as_drawn"].hides(a[0] - b[0], abs(a[1] - b[1])) for a, b in combinations(ours, 2)
    )
    left_mm = min(distance(place, (X + goal[0], Y + goal[1])) for place in ours)
    assert left_mm >= distance(start, goal) - 22 * 200 - 20


@pytest.mark.parametrize("seed", range(12))
def test_a_bot_does_not_steer_into_a_wall_to_pass_a_team_mate(seed):
    rng, goal = random.Random(seed), (90_602, 76_000)
    arena = Arena("wren", rules=load_rules(), others="wren")
    as_idle_bots(arena.put(arena.hero, 90_024, 83_609))
    arena.put(arena.ally, rng.randint(89_600, 90_200), rng.randint(80_500, 81_700))
    arena.send(arena.hero, CommandKind.MOVE, x=goal[0], y=goal[1]).run(60)
    assert distance(place_of(arena.hero), goal) < 500
