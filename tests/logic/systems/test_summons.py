"""Summons: they follow their owner, fight for it, and leave."""

import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.geometry import distance
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules.limits import MAX_PLACED_PER_HERO
from tests.logic.arena import at
from tests.logic.placer import STING, SUMMON, PlacerArena


def gap(first, second):
    return distance((first.x, first.y), (second.x, second.y))


def test_a_summon_follows_its_owner_without_pushing_them_and_comes_to_rest():
    arena = PlacerArena()
    pet = arena.put_down(Slot.Q, 2000)
    arena.send(arena.hero, CommandKind.MOVE, **at(12_000)).run(90)
    assert (arena.hero.x, arena.hero.y) == tuple(at(12_000).values())
    assert 900 <= gap(pet, arena.hero) <= 2600 and not pet.route


@pytest.mark.parametrize("unit", ["pet", "archer"])
def test_its_attacks_have_the_steps_effects_and_its_owner_is_credited(unit):
    arena = PlacerArena(SUMMON | {"unit": unit}, gap=6000)
    arena.foe.health = 100
    arena.foe.rooted_until = 10**6
    arena.put_down(Slot.Q, 3000)
    arena.run(60)
    assert [amount for _, amount in arena.hits(arena.foe, "placer_q")] == [40, 40, 40]
    assert (arena.hero.kills, arena.hero.hero_damage) == (1, 120)


def test_it_turns_on_the_hero_whom_its_owner_hurts():
    arena = PlacerArena(SUMMON, {"do": "area", "radius_mm": 500, "effects": [STING]}, gap=-7000)
    minion, pet = arena.minion(1, 3000), arena.put_down(Slot.Q, 2000)
    assert arena.run(10) and pet.target == minion.id
    assert arena.cast(Slot.W, **at(-7000)).run(10) and pet.target == arena.foe.id


def test_it_gives_up_a_target_beyond_its_leash_and_wakes_no_monster():
    arena = PlacerArena(gap=8000)
    pet = arena.put_down(Slot.Q, 7000)
    arena.send(arena.foe, CommandKind.MOVE, **at(30_000)).run(80)
    assert not pet.target and gap(pet, arena.hero) <= 2600
    wolf = arena.monster("wolf")
    arena.put(arena.hero, wolf.x + 3000, wolf.y)
    assert not arena.run(30).hits(wolf) and gap(pet, arena.hero) <= 2600  # it teleported


def test_it_has_the_health_of_its_rank_and_pays_whoever_kills_it():
    arena = PlacerArena(gap=5000)
    pet = arena.put_down(Slot.Q, 4000, rank=2)
    assert pet.max_health == 300
    arena.run(3).attack(pet, arena.foe).run(45)
    assert not arena.world.placed and pet.id not in arena.world.units
    assert [event.amount for _, event in arena.events(EventKind.GOLD, arena.foe)] == [10]


def test_a_stun_stops_it():
    stun = {"do": "area", "radius_mm": 3000, "effects": [{"do": "stun", "duration_ms": 2000}]}
    arena = PlacerArena(SUMMON, stun, gap=5000)
    arena.put_down(Slot.Q, 4000)
    assert not arena.cast(Slot.W, arena.foe, **at(4000)).run(30).hits(arena.foe)
    assert arena.run(20).hits(arena.foe)


def test_it_leaves_when_its_time_is_up_when_replaced_or_when_its_owner_dies():
    arena = PlacerArena()
    first, second, third = (arena.put_down(Slot.Q, x) for x in (1000, 2000, 3000))
    assert (first.alive, second.alive, third.alive) == (False, True, True)
    assert arena.run(149).world.placed == [third]
    arena.put_down(Slot.Q, -5000)
    arena.slay(arena.hero, arena.foe)
    assert not arena.world.placed


def test_an_area_can_strike_around_each_summon():
    burst = {"do": "area", "at": "summons", "radius_mm": 2000, "effects": [STING]}
    arena = PlacerArena(SUMMON | {"count": 2}, burst, gap=7000)
    arena.put_down(Slot.Q, 6000)
    assert len(arena.placed(UnitKind.SUMMON)) == 2
    assert len(arena.cast(Slot.W).run(1).hits(arena.foe, "placer_w")) == 2


def test_a_hero_never_owns_more_than_the_limit():
    arena = PlacerArena(*[SUMMON | {"count": 12, "at_most": 12}] * 3)
    for slot in (Slot.Q, Slot.W, Slot.E):
        arena.put_down(slot, 9000)
    assert len(arena.world.placed) == MAX_PLACED_PER_HERO
