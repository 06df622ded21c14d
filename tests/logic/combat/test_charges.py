"""Three charges, each back after 30 ticks, with 3 ticks between casts."""

from game.logic.combat.cast_rules import charges_left
from game.logic.model.commands import CommandKind, PracticeAction
from game.logic.model.scene import EventKind
from game.logic.model.team_view import team_view
from game.logic.scene_builder import build_scene
from tests.logic.combat.kits import (
    E,
    Q,
    W,
    ability,
    around,
    check_rejoin,
    duel,
    hurt,
    lasting,
    rules_with,
)

CHARGES = {"charges": 3, "cooldown_ms": 2000, "charge_gap_ms": 200, "mana": 10}
RULES = rules_with(
    q=ability("tester_q", around(hurt()), cooldown_per_rank_ms=-1000, **CHARGES),
    w=ability("tester_w", around(hurt()), windup_ms=400, **CHARGES),
    e=ability("tester_e", around(lasting("stun", 200))),
)


def held(arena, slot=Q):
    state = build_scene(arena.world, []).hero(0).abilities[slot]
    spec = RULES.kits["tester"][slot]
    return charges_left(spec, state.full_tick, state.cooldown_ticks, arena.world.tick)


def mash(arena, ticks, rank=1):
    """The ticks on which Q was cast, with its key pressed on every one."""
    for _ in range(ticks):
        arena.cast(Q, rank=rank).run(1)
    return [tick for tick, _ in arena.events(EventKind.CAST, arena.hero)]


def test_charges_go_in_a_row_and_return_one_at_a_time():
    arena = duel(RULES)
    assert mash(arena, 70) == [1, 4, 7, 31, 61]
    assert (arena.hero.mana, len(arena.hits(arena.foe))) == (950, 5)
    assert [held(arena.run(30)) for _ in range(5)] == [1, 2, 3, 3, 3]


def test_a_long_wait_stores_no_more_than_the_limit():
    assert mash(duel(RULES).run(200), 20) == [201, 204, 207]


def test_a_shorter_cooldown_keeps_the_count():
    arena = duel(RULES)
    mash(arena, 4)
    assert held(arena.run(5)) == 1
    assert mash(arena, 20, rank=2)[2:] == [10, 25]


def test_an_interrupted_cast_gives_its_charge_back():
    arena = duel(RULES).cast(W).run(10).cast(W).run(2)
    assert held(arena, W) == 1
    assert held(arena.cast(E, arena.foe).run(1), W) == 2


def test_they_return_through_death_and_a_rejoin():
    arena = duel(RULES)
    mash(arena, 7)
    arena.slay(arena.hero, arena.foe)
    check_rejoin(arena, 50)
    assert held(arena) == 2


def test_practice_fills_them():
    arena = duel(RULES)
    mash(arena, 7)
    arena.send(arena.hero, CommandKind.PRACTICE, slot=PracticeAction.COOLDOWNS).run(1)
    assert held(arena) == 3


def test_the_enemy_is_not_told_the_count():
    full, spent = duel(RULES), duel(RULES)
    spent.hero.full_ticks[Q], spent.hero.cooldown_ticks[Q] = 50, 30
    assert held(spent) == 1
    assert len({team_view(build_scene(it.world, []), 1) for it in (full, spent)}) == 1
