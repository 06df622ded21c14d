"""Each first cast has a cooldown of 150 ticks, and each window lasts 30."""

import pytest

from game.logic.model.commands import CommandKind, PracticeAction, Slot
from game.logic.model.scene import EventKind
from game.logic.model.team_view import team_view
from game.logic.scene_builder import build_scene
from game.logic.state.slots import shown_ability
from tests.logic.arena import BUSH, X, Y, at
from tests.logic.combat.kits import (
    E,
    Q,
    R,
    W,
    ability,
    around,
    check_rejoin,
    duel,
    hurt,
    lasting,
    on_self,
    rules_with,
)

SHOT = {"do": "skillshot", "speed_mm_s": 30_000, "radius_mm": 300, "effects": [hurt()]}
DASH = {"do": "dash", "speed_mm_s": 30_000, "over_walls": True}
FIRST, WINDOW = {"cooldown_ms": 10_000, "mana": 100}, {"window_ms": 2000, "mana": 10}
LEAP = ability("tester_q2", DASH, aim="anchor", range_mm=9000, **WINDOW)
THIRD = ability("tester_w3", around(hurt(300)), windup_ms=400, **WINDOW)
SECOND = ability("tester_w2", around(hurt(200)), cooldown_ms=330, recast=THIRD, **WINDOW)
RULES = rules_with(
    q=ability("tester_q", SHOT, aim="direction", range_mm=8000, recast=LEAP, **FIRST),
    w=ability("tester_w", around(hurt()), recast=SECOND, **FIRST),
    e=ability("tester_e", around(lasting("stun", 200))),
    r=on_self("tester_r", lasting("untargetable")),
)


def in_slot(arena, slot):
    hero = build_scene(arena.world, []).hero(0)
    state = hero.abilities[slot]
    return shown_ability(RULES, hero, slot).key, state.ready_tick, state.mana_cost


def anchors(arena, team=0):
    effects = team_view(build_scene(arena.world, []), team).effects
    return [(it.x - X, it.y - Y) for it in effects if it.art == "tester_q2"]


def test_a_chain_is_cast_in_order_while_the_first_cooldown_runs():
    arena = duel(RULES)
    for _ in range(60):
        arena.cast(W).run(1)
    casts = [(tick, it.name) for tick, it in arena.events(EventKind.CAST, arena.hero)]
    assert casts == [(1, "tester_w"), (6, "tester_w2"), (7, "tester_w3")]
    assert [amount for _, amount in arena.hits(arena.foe)] == [80, 160, 240]
    assert (in_slot(arena, W), arena.hero.mana) == (("tester_w", 151, 100), 880)


@pytest.mark.parametrize(("wait", "hits"), [(28, 2), (29, 1)])
def test_the_window_closes_on_time(wait, hits):
    arena = duel(RULES).cast(W).run(1 + wait)
    assert in_slot(arena, W) == ("tester_w2", 6, 10)
    assert len(arena.cast(W).run(1).hits(arena.foe)) == hits
    assert in_slot(arena.run(40), W) == ("tester_w", 151, 100)


def test_a_wind_up_outlasts_the_window_and_a_stun_gives_the_recast_back():
    arena = duel(RULES).cast(W).run(5).cast(W).run(1).cast(W).run(2)
    arena.cast(E, arena.foe).run(1)
    assert (in_slot(arena, W)[0], arena.hero.mana) == ("tester_w3", 890)
    arena.run(24).cast(W).run(4)
    check_rejoin(arena, 5)
    assert (len(arena.hits(arena.foe)), in_slot(arena, W)) == (3, ("tester_w", 151, 100))


def test_a_skillshot_that_misses_anchors_at_the_end_of_its_range():
    arena = duel(RULES, None).cast(Q, **at(1000)).run(3)
    assert (in_slot(arena, Q)[0], anchors(arena)) == ("tester_q", [])
    assert anchors(arena.run(1)) == [(8000, 0)]
    arena.cast(Q, **at(-5000, 300)).run(6)
    assert (arena.hero.x, arena.hero.y, anchors(arena)) == (X + 8000, Y, [])


def test_an_anchor_follows_the_unit_that_was_hit_and_the_leap_ends_beside_it():
    arena = duel(RULES, 4000).cast(Q, **at(1000)).run(2)
    arena.send(arena.foe, CommandKind.MOVE, **at(6000)).run(12)
    assert anchors(arena) == anchors(arena, 1) == [(6000, 0)]
    assert arena.cast(Q).run(3).hero.x == X + 4800


def test_the_leap_goes_no_further_than_its_range():
    arena = duel(RULES, None).cast(Q, **at(1000)).run(4)
    arena.place(arena.hero, -4000)
    assert arena.cast(Q).run(8).hero.x == X + 5000


def test_an_anchor_does_not_follow_a_unit_into_a_bush_or_under_the_ground():
    arena = duel(RULES)
    arena.place(arena.hero, BUSH[0] - 6000, BUSH[1])
    arena.place(arena.foe, BUSH[0] - 3000, BUSH[1])
    arena.cast(Q, **at(*BUSH)).run(2).send(arena.foe, CommandKind.MOVE, **at(*BUSH)).run(20)
    assert arena.foe.x == X + BUSH[0] and anchors(arena)[0][0] < BUSH[0] - 1000

    arena = duel(RULES).cast(Q, **at(1000)).run(3)
    arena.cast(R, arena.foe).run(2).send(arena.foe, CommandKind.MOVE, **at(9000)).run(20)
    assert anchors(arena) == [(3000, 0)]


def test_a_recall_leaves_the_window_open_and_the_recast_breaks_the_recall():
    arena = duel(RULES).cast(W).run(5).cast(Slot.RECALL).run(5).cast(W).run(1)
    assert len(arena.hits(arena.foe)) == 2 and arena.hero.cast is None


def test_death_closes_the_window_and_a_shot_in_flight_opens_none():
    arena = duel(RULES, None).cast(W).run(1)
    arena.cast(Q, **at(-1000)).run(1)
    arena.world.missiles[0].step_mm = 500
    arena.slay(arena.hero, arena.foe)
    check_rejoin(arena, 15)
    assert (in_slot(arena, W), arena.hero.recasts) == (("tester_w", 151, 100), [])


@pytest.mark.parametrize("action", [PracticeAction.HERO, PracticeAction.LEVEL])
def test_so_does_a_change_of_hero_or_a_lower_level(action):
    arena = duel(RULES, None)
    arena.hero.level = 2
    arena.cast(W).run(1).cast(Q, **at(1000)).run(1)
    arena.send(arena.hero, CommandKind.PRACTICE, slot=action, target=1).run(1)
    check_rejoin(arena, 6)
    assert not arena.hero.recasts


def test_the_enemy_is_not_told_of_an_open_window():
    arena = duel(RULES).cast(W).run(10)
    seen = team_view(build_scene(arena.world, []), 1)
    assert shown_ability(RULES, seen.hero(0), W).key == "tester_w"
