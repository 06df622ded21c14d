from game.logic.model.commands import CommandKind, PracticeAction, Slot
from game.logic.model.scene import Status
from game.logic.state.structs import Order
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
    shown,
)

HOMING = {"do": "homing", "speed_mm_s": 1500, "effects": [hurt()]}
RULES = rules_with(
    q=on_self("tester_q", lasting("untargetable")),
    w=on_self("tester_w", lasting("untargetable", 3000, ends_on_action=True)),
    e=ability("tester_e", around(hurt(), lasting("burn", 2000, base=10), lasting("root"))),
    r=ability("tester_r", HOMING, aim="unit", range_mm=9000),
)


def test_nothing_of_the_enemys_chooses_or_hits_the_hero_until_its_time_is_up():
    arena = duel(RULES, 1500).cast(Q).run(1)
    assert shown(arena, arena.hero).status == Status.INVULNERABLE
    arena.attack(arena.hero, arena.foe).cast(R, arena.foe, target=arena.hero.id).run(1)
    assert arena.world.refused == [5, 5]
    for _ in range(14):
        arena.cast(E, arena.foe).run(1)
    assert (arena.hits(arena.hero), arena.hero.rooted_until) == ([], 0)
    assert arena.cast(E, arena.foe).run(1).hits(arena.hero)


def test_a_missile_is_lost_a_wind_up_misses_and_a_burn_does_not_hurt():
    arena = duel(RULES, 4000)
    arena.cast(R, arena.foe, target=arena.hero.id).run(1).cast(E, arena.foe).run(2)
    arena.place(arena.heroes[6], -1500)
    arena.attack(arena.hero, arena.heroes[6]).cast(W).run(44)
    assert [amount for _, amount in arena.hits(arena.hero)] == [80]
    assert not arena.world.missiles


def test_an_ally_still_heals_it():
    arena = duel(RULES).cast(Q).run(1)
    arena.place(arena.ally, 0, 2000)
    arena.hero.health = 100
    assert arena.cast(Slot.SPELL, arena.ally).run(1).heals(arena.hero)


def test_an_attack_or_a_cast_ends_only_the_kind_that_says_so():
    for slot, stays in ((Q, True), (W, False)):
        arena = duel(RULES, 1500).cast(slot).run(1)
        assert arena.attack(arena.foe).run(5).hits(arena.foe) and arena.hero.vulnerable != stays
        for other in (E, Slot.RECALL):
            assert duel(RULES).cast(slot).run(1).cast(other).run(1).hero.vulnerable != stays


def test_an_idle_hero_does_not_end_it_by_attacking():
    arena = duel(RULES, 1500).cast(W).run(1)
    arena.hero.order = Order.IDLE
    assert not arena.run(20).hits(arena.foe)


def test_it_survives_a_rejoin_and_ends_with_a_change_of_hero():
    arena = duel(RULES).cast(W).run(1)
    check_rejoin(arena, 5)
    assert not arena.hero.vulnerable
    arena.send(arena.hero, CommandKind.PRACTICE, slot=PracticeAction.HERO, target=0).run(1)
    assert arena.hero.vulnerable


def test_lag_compensation_does_not_rewind_to_when_it_could_be_hit():
    shot = {"do": "area", "radius_mm": 2000, "effects": [hurt()]}
    rules = rules_with(
        q=on_self("tester_q", lasting("untargetable")),
        w=ability("tester_w", shot, aim="point", range_mm=9000),
    )
    arena = duel(rules)
    arena.world.lag_compensation_ms = 200
    aim = {"x": arena.hero.x, "y": arena.hero.y, "view_delay_ms": 200, "latency_ms": 200}
    arena.run(5).cast(Q).run(1).cast(W, arena.foe, **aim).run(2)
    assert not arena.hits(arena.hero)
    assert arena.run(15).cast(W, arena.foe, **aim).run(2).hits(arena.hero)
