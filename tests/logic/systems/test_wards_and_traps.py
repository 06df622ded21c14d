"""Wards, traps, and the true sight that finds them."""

import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import EventKind, UnitKind
from game.logic.state.structs import Order
from game.logic.systems.vision import teams_seeing
from tests.logic.arena import BUSH, WALL_Y, X, at
from tests.logic.placer import STING, TRAP, TRUE_SIGHT, WARD, PlacerArena

OURS, BOTH = 0b01, 0b11


def test_a_ward_lights_its_bush_until_its_time_is_up():
    arena = PlacerArena()
    foe = arena.place(arena.foe, BUSH[0] + 500, BUSH[1])
    assert not foe.seen_by & OURS
    ward = arena.put_down(Slot.E, *BUSH)
    assert arena.run(3).foe.seen_by == BOTH and ward.seen_by == OURS
    assert teams_seeing(arena.world, *at(BUSH[0] - 7000, BUSH[1]).values()) & OURS
    assert not teams_seeing(arena.world, *at(BUSH[0] - 9500, BUSH[1]).values()) & OURS
    assert arena.run(146).world.placed == [ward]
    assert not arena.run(4).world.placed and not foe.seen_by & OURS
    assert [event.seen_by for _, event in arena.events(EventKind.DEATH, ward)] == [OURS]


def test_a_ward_beyond_the_cap_ends_the_oldest_whichever_ability_placed_it():
    arena = PlacerArena(WARD, WARD)
    theirs = arena.put_down(Slot.Q, -45_000, 45_000, arena.foe)
    for slot, x in ((Slot.Q, 3000), (Slot.Q, 1000), (Slot.W, 2000)):
        arena.put_down(slot, x)
    ours = sorted(ward.x - arena.hero.x for ward in arena.world.placed if ward.team == 0)
    assert ours == [1000, 2000] and theirs.alive


def test_a_ward_aimed_at_rock_stands_on_open_ground():
    arena = PlacerArena()
    ward = arena.put_down(Slot.E, 13_000, WALL_Y)
    assert arena.world.rules.terrain.is_open(ward.x, ward.y)


@pytest.mark.parametrize("slot", [Slot.W, Slot.E])
def test_only_true_sight_in_range_finds_a_trap_or_a_ward(slot):
    arena = PlacerArena(gap=9000)
    near, far = arena.put_down(slot, 4000), arena.put_down(slot, 2500)
    arena.attack(near, arena.foe).run(1)
    assert arena.world.refused == [5] and (near.seen_by, far.seen_by) == (OURS, OURS)
    arena.cast(Slot.R, arena.foe).run(4)
    assert (near.seen_by, far.seen_by) == (BOTH, OURS)
    assert arena.run(30) and near.seen_by == OURS


def test_true_sight_shows_a_stealthed_hero():
    hide = {"do": "caster", "effects": [{"do": "stealth", "duration_ms": 9000}]}
    arena = PlacerArena(hide, TRUE_SIGHT, gap=5000)
    assert arena.cast(Slot.Q).run(2).hero.seen_by == OURS
    assert arena.cast(Slot.W, arena.foe).run(2).hero.seen_by == BOTH


def test_a_ward_with_true_sight_finds_others_and_need_not_hide():
    arena = PlacerArena(WARD, WARD | {"true_sight_mm": 5000, "stealthed": False}, gap=9000)
    hidden, control = arena.put_down(Slot.Q, 1000), arena.put_down(Slot.W, 4000, hero=arena.foe)
    arena.run(3)
    assert hidden.seen_by == control.seen_by == BOTH


def test_a_ward_takes_its_hits_and_pays_its_destroyer_but_is_no_last_hit():
    arena = PlacerArena(gap=5000)
    ward, foe = arena.put_down(Slot.E, 4000), arena.foe
    arena.place(arena.hero, -30_000)
    arena.cast(Slot.R, foe).run(4).attack(ward, foe).run(45)  # longer than the true sight
    assert [amount for _, amount in arena.hits(ward)] == [1, 1, 1] and not arena.world.placed
    assert [event.amount for _, event in arena.events(EventKind.GOLD, foe)] == [20]
    assert (foe.last_hits, foe.vision_score) == (0, 10)


def test_no_ability_minion_or_attack_move_hits_a_ward_in_sight():
    blast = {"do": "area", "radius_mm": 3000, "effects": [STING]}
    arena = PlacerArena(WARD | {"stealthed": False}, blast, gap=5000)
    ward = arena.put_down(Slot.Q, 4000)
    arena.place(arena.hero, -30_000)
    arena.minion(1, 4000, 1000, still=False)
    arena.cast(Slot.W, arena.foe, **at(4000)).run(3)
    arena.send(arena.foe, CommandKind.ATTACK_MOVE, **at(3000)).run(20)
    assert ward.seen_by == BOTH and not arena.hits(ward)


def test_a_ward_scores_for_its_owner_while_it_watches_an_enemy():
    arena = PlacerArena(gap=25_000)
    arena.put_down(Slot.E, 20_000)
    assert arena.run(45).hero.vision_score == 3


def test_a_trap_springs_once_it_is_armed_and_only_on_an_enemy_hero():
    arena = PlacerArena(gap=20_000)
    minion, ally = arena.minion(1, 20_000, 300), arena.place(arena.ally, 20_000, -300)
    arena.foe.rooted_until = ally.rooted_until = 16
    trap = arena.put_down(Slot.W, 20_000)
    arena.run(30)
    assert arena.hits(arena.foe) == [(16, 40)] and arena.foe.rooted_until == 32
    assert not (arena.hits(minion) or arena.hits(ally) or trap.alive or arena.world.placed)


def test_a_trap_catches_a_hero_who_walks_by_credits_its_owner_and_does_not_reveal_them():
    arena = PlacerArena(gap=25_000)
    arena.put_down(Slot.W, 20_000, 1000)
    arena.foe.health = 40
    arena.send(arena.foe, CommandKind.MOVE, **at(15_000)).run(25)
    assert not arena.foe.alive and arena.hero.kills == 1 and arena.hero.revealed_until == 0


def test_a_trap_with_a_blast_hits_every_enemy_near():
    arena = PlacerArena(TRAP | {"blast_mm": 3000, "arm_ms": 0}, gap=8000)
    near, far = arena.minion(1, 10_500), arena.minion(1, 12_000)
    arena.cast(Slot.Q, **at(8000)).run(2)
    assert [len(arena.hits(unit)) for unit in (arena.foe, near, far)] == [1, 1, 0]


def test_traps_are_capped_by_ability_give_no_vision_and_outlast_their_owner():
    arena = PlacerArena(TRAP, TRAP)
    for slot, x in ((Slot.Q, 20_000), (Slot.Q, 22_000), (Slot.W, 24_000), (Slot.Q, 26_000)):
        arena.put_down(slot, x)
    assert not teams_seeing(arena.run(3).world, *at(22_000).values()) & OURS
    arena.slay(arena.hero, arena.foe)
    arena.foe.order = Order.HOLD
    traps = arena.run(5).placed(UnitKind.TRAP)
    assert sorted(trap.x - X for trap in traps) == [22_000, 24_000, 26_000]
