"""Cases in which two mechanics meet."""

import pytest

from game.logic.model.commands import Slot
from game.logic.rules import load_rules
from game.logic.scene_builder import SceneBuilder, build_scene
from game.logic.state.structs import Buff, BuffKind, Order
from tests.logic.arena import Arena, at
from tests.logic.combat.kits import (
    E,
    Q,
    R,
    W,
    ability,
    around,
    duel,
    lasting,
    on_self,
    on_target,
    rules_with,
)
from tests.logic.placer import STING, SUMMON, TRAP, WARD, PlacerArena

BURN = lasting("burn", 3000, base=10)
RULES = rules_with(
    q=on_self("tester_q", lasting("untargetable")),
    w=on_target("tester_w", lasting("hook"), lasting("taunt"), BURN),
    e=ability("tester_e", around(lasting("taunt", 4000))),
    r=on_self("tester_r", {"do": "cleanse"}),
)
BLAST = {"do": "area", "radius_mm": 1000, "effects": [STING]}


@pytest.mark.parametrize("item", ["", "frost_sceptre", "blight_tome"])
@pytest.mark.parametrize(
    "steps", [[TRAP], [TRAP | {"effects": [STING, BURN]}], [BLAST, TRAP], [BLAST, SUMMON]]
)
def test_nothing_that_follows_from_a_trap_or_a_summon_reveals_its_owner(steps, item):
    arena = PlacerArena(steps)
    arena.give(arena.hero, item)
    arena.put_down(Slot.Q, 5000)
    arena.run(15).place(arena.foe, 5000)
    assert arena.run(45).hits(arena.foe) and arena.hero.revealed_until == 0


def test_the_same_casts_direct_hit_reveals():
    arena = PlacerArena([BLAST, TRAP], gap=20_000).cast(Q, **at(20_000)).run(1)
    assert arena.hero.seen_by == 0b11


def test_a_summon_goes_on_fighting_while_its_owner_is_in_stasis():
    arena = PlacerArena()
    arena.give(arena.hero, "amber_idol")
    arena.put_down(Slot.Q, 2000)
    arena.cast(Slot.ITEM).run(2).place(arena.foe, 5000)
    assert arena.run(25).hits(arena.foe) and not arena.hero.vulnerable


@pytest.mark.parametrize("hider_first", [True, False])
def test_no_effect_of_an_enemys_takes_on_the_tick_that_a_hero_becomes_untargetable(hider_first):
    arena = duel(RULES)
    hider, other = (arena.hero, arena.foe) if hider_first else (arena.foe, arena.hero)
    arena.cast(Q, hider).cast(W, other, target=hider.id).run(1)
    assert (hider.forced_move, hider.forced_order, len(hider.buffs)) == (None, None, 1)


def test_an_attack_that_untargetability_voids_steals_no_life():
    arena = duel(RULES, 1500)
    arena.give(arena.foe, "bloodletter")
    arena.foe.health = 100
    arena.attack(arena.hero, arena.foe).run(3).cast(Q).run(1)
    assert not arena.hits(arena.hero) and not arena.heals(arena.foe)


def fought_monster(helped):
    """The hero stands nearest to it, and enters stasis."""
    arena = Arena()
    arena.give(arena.hero, "amber_idol")
    monster = arena.monster("leviathan")
    for hero, gap_mm in [(arena.hero, 600), (arena.ally, -1400)][: 1 + helped]:
        arena.put(hero, monster.x + gap_mm + monster.radius * (1 if gap_mm > 0 else -1), monster.y)
        arena.attack(monster, hero)
    arena.run(6).cast(Slot.ITEM).run(34)
    assert not arena.hero.vulnerable
    return arena, monster


def test_a_monster_turns_from_a_hero_in_stasis_to_one_whom_it_can_hit():
    arena, _ = fought_monster(helped=True)
    assert arena.hits(arena.ally)


def test_a_monster_waits_for_a_lone_hero_in_stasis_and_does_not_heal():
    _, monster = fought_monster(helped=False)
    assert monster.health < monster.max_health


def test_cast_commands_do_not_cancel_a_taunted_heros_attacks_but_a_cleanse_does():
    arena = duel(RULES, 1500).cast(E).run(1)
    for _ in range(20):
        arena.cast(Q, arena.foe).run(1)
    assert len(arena.hits(arena.hero)) == 2
    arena.run(11).cast(R, arena.foe).run(1)
    assert arena.foe.forced_order is None
    assert len(arena.run(10).hits(arena.hero)) == 2 and arena.foe.order is Order.HOLD


def test_a_placed_unit_that_gets_the_id_of_an_earlier_one_is_shown_as_itself():
    arena, builder = PlacerArena(TRAP | {"duration_ms": 1100}, WARD | {"hits": 1}), SceneBuilder()
    ids = []
    for slot in (Q, W):
        ids.append(arena.put_down(slot, 3000).id)
        for _ in range(20):
            assert builder.build(arena.run(1).world, []) == build_scene(arena.world, [])
    assert ids[0] == ids[1]


def shipped(hero):
    return Arena(hero, None, "wren", rules=load_rules(), others="wren")


@pytest.mark.parametrize("gap_ticks", [0, 1])
def test_two_casts_within_one_tick_both_happen_as_they_do_a_tick_apart(gap_ticks):
    arena = shipped("tambor").cast(W).run(gap_ticks).cast(E).run(5)
    assert set(arena.hero.toggles) == {W, E}
    arena = shipped("wren")
    hero, start_x = arena.hero, arena.hero.x
    hero.spell, hero.stunned_until, hero.rooted_until = "purify", 30, 30
    arena.cast(Slot.SPELL).run(gap_ticks).cast(Slot.BLINK, **at(3000)).run(12)
    assert hero.x == start_x + 3000


def test_a_cleanse_ends_a_burn_on_an_untargetable_hero_who_can_act():
    arena = shipped("zuri")
    arena.hero.spell = "purify"
    arena.hero.buffs.append(Buff("scorch", BuffKind.BURN, 6, 0, 60, 30))
    arena.cast(R, **at(1000)).run(5).cast(Slot.SPELL).run(2)
    assert not arena.hero.vulnerable
    assert BuffKind.BURN not in [buff.kind for buff in arena.hero.buffs]
