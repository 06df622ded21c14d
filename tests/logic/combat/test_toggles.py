"""A toggle that hurts every 15 ticks for 10 mana, and can be switched every 6."""

import pytest

from game.logic.model.commands import CommandKind, PracticeAction, Slot
from game.logic.model.scene import Action
from game.logic.scene_builder import build_scene
from tests.logic.arena import at
from tests.logic.combat.kits import (
    E,
    Q,
    ability,
    around,
    check_rejoin,
    duel,
    hurt,
    lasting,
    rules_with,
)

RULES = rules_with(
    q=ability("tester_q", around(hurt()), toggle_ms=1000, cooldown_ms=400, mana=10),
    e=ability("tester_e", around(lasting("stun", 2000))),
)


def pulses(arena):
    return [tick for tick, _ in arena.hits(arena.foe)]


def state(arena):
    shown = build_scene(arena.world, []).hero(0).abilities[Q]
    return shown.on, shown.mana_cost


def test_it_runs_and_is_paid_for_until_it_is_turned_off_which_is_free():
    arena = duel(RULES).cast(Q).run(35)
    assert state(arena) == (True, 0)
    arena.cast(Q).run(40)
    assert (pulses(arena), arena.hero.mana, state(arena)) == ([1, 16, 31], 970, (False, 10))


def test_switching_waits_for_the_cooldown():
    arena = duel(RULES)
    for _ in range(14):
        arena.cast(Q).run(1)
    assert pulses(arena) == [1, 13]


def test_it_goes_off_when_mana_runs_out_and_can_be_turned_off_without_any():
    arena = duel(RULES)
    arena.hero.mana = 25
    assert (pulses(arena.cast(Q).run(60)), arena.hero.mana) == ([1, 16], 5)
    assert state(arena) == (False, 10)
    arena.hero.mana = 10
    assert state(arena.cast(Q).run(7).cast(Q).run(1)) == (False, 10)


def test_switching_does_not_stop_a_walk():
    steady, switching = (duel(RULES, None) for _ in range(2))
    for arena in (steady, switching):
        arena.send(arena.hero, CommandKind.MOVE, **at(9000)).run(3)
    assert switching.cast(Q).run(7).cast(Q).run(3).hero.x == steady.run(10).hero.x


def test_it_runs_on_through_a_stun_in_which_it_cannot_be_switched():
    arena = duel(RULES).cast(Q).run(1)
    arena.cast(E, arena.foe).run(8).cast(Q).run(40)
    assert pulses(arena) == [1, 16, 31, 46]


def test_it_runs_on_through_a_recall_and_a_rejoin():
    arena = duel(RULES).cast(Q).run(1).cast(Slot.RECALL).run(1)
    check_rejoin(arena, 30)
    assert (pulses(arena), arena.hero.action) == ([1, 16, 31], Action.RECALL)


@pytest.mark.parametrize("end", ["death", "change of hero"])
def test_it_ends(end):
    arena = duel(RULES).cast(Q).run(1)
    if end == "death":
        arena.slay(arena.hero, arena.heroes[6])
    else:
        arena.send(arena.hero, CommandKind.PRACTICE, slot=PracticeAction.HERO).run(1)
    check_rejoin(arena)
    assert pulses(arena) == [1] and not state(arena)[0]
