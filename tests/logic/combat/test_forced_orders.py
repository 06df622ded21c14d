"""Taunts and fears. Each lasts 15 ticks."""

import pytest

from game.logic.model.commands import CommandKind, PracticeAction, Slot
from game.logic.model.scene import Action, EventKind, Status
from game.logic.scene_builder import build_scene
from tests.logic.arena import WALL_Y, X, Y, at
from tests.logic.combat.kits import (
    E,
    Q,
    R,
    W,
    ability,
    around,
    check_rejoin,
    duel,
    lasting,
    on_self,
    rules_with,
    shown,
)

TAUNT, FEAR, STUN = Q, W, E
RULES = rules_with(
    q=ability("tester_q", around(lasting("taunt"))),
    w=ability("tester_w", around(lasting("fear"))),
    e=ability("tester_e", around(lasting("stun", 330), radius_mm=9000)),
    r=on_self("tester_r", lasting("untargetable")),
)
both = pytest.mark.parametrize("slot", [TAUNT, FEAR])


def test_a_taunted_hero_walks_up_and_attacks_and_then_goes_back_to_its_order():
    arena = duel(RULES).cast(TAUNT).run(1)
    assert shown(arena, arena.foe).status == Status.TAUNTED
    arena.run(40)
    assert (arena.foe.x, len(arena.hits(arena.hero))) == (X + 2000, 1)
    assert (arena.foe.target, shown(arena, arena.foe).status) == (0, 0)


def test_a_feared_hero_walks_straight_away_to_where_its_route_said():
    arena = duel(RULES).cast(FEAR).run(2)
    assert shown(arena, arena.foe).status == Status.FEARED
    assert build_scene(arena.world, []).hero(5).route == ((X + 6000, Y),)
    assert (arena.run(30).foe.x, arena.foe.y) == (X + 6000, Y)


def test_a_feared_hero_stops_at_a_wall():
    arena = duel(RULES)
    arena.place(arena.hero, 13_000, WALL_Y - 6000)
    arena.place(arena.foe, 13_000, WALL_Y - 3000)
    arena.cast(FEAR).run(8)
    check_rejoin(arena)
    assert arena.foe.x == X + 13_000 and Y + WALL_Y - 3000 < arena.foe.y < Y + WALL_Y - 1000


@both
def test_an_order_waits_until_it_is_over_and_a_cast_is_blocked(slot):
    arena = duel(RULES).cast(slot).run(1)
    arena.send(arena.foe, CommandKind.MOVE, **at(3000, 5000)).cast(R, arena.foe).run(15)
    assert arena.foe.y == Y
    assert (arena.run(40).foe.x, arena.foe.y) == (X + 3000, Y + 5000)
    assert not arena.events(EventKind.CAST, arena.foe)


@both
def test_an_attack_order_is_taken_up_again(slot):
    arena = duel(RULES)
    arena.place(arena.ally, 6000, 3000)
    arena.attack(arena.ally, arena.foe).cast(slot).run(16)
    assert not arena.hits(arena.ally)
    assert arena.run(30).hits(arena.ally)


@both
def test_it_breaks_a_recall(slot):
    arena = duel(RULES)
    arena.cast(Slot.RECALL, arena.foe).run(5).cast(slot).run(1)
    assert arena.foe.action is Action.IDLE and arena.foe.cast is None


@both
def test_a_stun_holds_the_victim_while_its_time_runs_on(slot):
    arena = duel(RULES).cast(slot).run(1).cast(STUN).run(1)
    place = arena.foe.x
    assert arena.run(5).foe.x == place != arena.run(1).foe.x
    assert arena.run(9).foe.forced_order is None


@both
def test_it_ends_with_the_victims_death_and_survives_a_rejoin_or_a_change_of_hero(slot):
    arena = duel(RULES).cast(slot).run(1)
    arena.send(arena.foe, CommandKind.PRACTICE, slot=PracticeAction.HERO, target=0).run(1)
    check_rejoin(arena, 2)
    assert arena.foe.key != "tester" and arena.foe.forced_order
    arena.slay(arena.foe, arena.ally)
    assert arena.foe.forced_order is None
    check_rejoin(arena, 2)


def test_a_taunt_ends_when_its_caster_dies_or_becomes_untargetable_and_a_fear_does_not():
    for slot, goes_on in ((TAUNT, False), (FEAR, True)):
        arena = duel(RULES).cast(slot).run(1).cast(R).run(2)
        assert bool(arena.foe.forced_order) == goes_on
        arena = duel(RULES).cast(slot).run(1)
        arena.slay(arena.hero, arena.heroes[6])
        assert bool(arena.run(1).foe.forced_order) == goes_on


def test_the_later_of_the_two_replaces_the_earlier():
    arena = duel(RULES).cast(TAUNT).run(2).cast(FEAR).run(1)
    assert (shown(arena, arena.foe).status, arena.foe.target) == (Status.FEARED, 0)


def test_minions_obey_and_then_march_on():
    arena = duel(RULES, None)
    minion = arena.minion(1, 2500, still=False)
    arena.cast(FEAR).run(16)
    assert minion.x > X + 4500 and not arena.hits(arena.hero)
    assert arena.run(15).world.units[minion.id].forced_order is None and minion.route


def test_a_feared_monster_comes_home_and_a_boss_is_immune():
    arena = duel(RULES, None)
    wolf = arena.monster("wolf")
    arena.put(arena.hero, wolf.x + 2000, wolf.y)
    arena.cast(FEAR).run(15)
    assert (wolf.x, wolf.y) != wolf.home
    assert (arena.run(40).world.units[wolf.id].x, wolf.y, wolf.vulnerable) == (*wolf.home, True)
    boss = arena.monster("leviathan")
    arena.put(arena.hero, boss.x + 3000, boss.y)
    assert arena.cast(FEAR).run(1).world.units[boss.id].forced_order is None
