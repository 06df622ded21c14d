"""Actives, potions, trinkets and spells, and the stats that answer an enemy's build."""

import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore, take_snapshot, world_hash
from game.logic.state.validate import first_violation
from tests.logic.arena import Arena, X, at


def buy(arena, *keys, hero=None):
    for key in keys:
        index = arena.world.rules.item_keys.index(key)
        arena.send(hero or arena.hero, CommandKind.BUY, target=index)
    return arena.run(1)


def use(arena, slot, hero=None, **aim):
    """Unlike `Arena.cast`, it gives the slot no rank."""
    return arena.send(hero or arena.hero, CommandKind.CAST, slot=slot, **aim).run(1)


def casts(arena):
    return [event.name for _, event in arena.events(EventKind.CAST)]


def rich(**arena):
    arena = Arena(**arena)
    arena.hero.gold = 50_000
    return arena


@pytest.mark.parametrize("index", range(6))
def test_an_active_is_cast_from_the_slot_that_its_item_is_in(index):
    arena = buy(rich(), *["ruby"] * index, "gale_sabre")
    for slot in range(Slot.ITEM, Slot.TRINKET):
        use(arena, slot, **at(1000))
    assert casts(arena.run(5)) == ["gale_sabre"]
    assert (arena.hero.slot, arena.hero.x) == (Slot.ITEM + index, X + 3500)


@pytest.mark.parametrize("between", [(), ("wand",)])
def test_selling_and_buying_again_does_not_reset_a_cooldown(between):
    arena = use(buy(rich(), "war_horn"), Slot.ITEM)
    ready_tick = arena.hero.ready_ticks[Slot.ITEM]
    arena.send(arena.hero, CommandKind.SELL, slot=0).run(1)
    slot = Slot.ITEM + len(between)
    use(buy(arena, *between, "war_horn"), slot)
    assert casts(arena) == ["war_horn"]
    assert build_scene(arena.world, []).hero(0).abilities[slot][:3] == (1, ready_tick, 900)
    assert casts(use(arena.run(900), slot)) == ["war_horn"] * 2


def test_another_item_in_that_slot_is_ready_and_no_hero_has_one_active_twice():
    arena = use(buy(rich(), "war_horn", "war_horn"), Slot.ITEM)
    assert arena.hero.items.count("war_horn") == 1
    arena.send(arena.hero, CommandKind.SELL, slot=0)
    assert casts(use(buy(arena, "winter_bulwark"), Slot.ITEM)) == ["war_horn", "winter_bulwark"]


def test_selling_an_item_calls_off_the_walk_into_its_range():
    arena = use(buy(rich(gap=10_000), "thunder_rod"), Slot.ITEM, target=6)
    assert arena.hero.queued_cast
    arena.send(arena.hero, CommandKind.SELL, slot=0)
    assert casts(buy(arena, "winter_bulwark").run(30)) == []
    assert first_violation(arena.world.rules, arena.world) == ""


def test_potions_share_a_slot_and_each_is_used_up():
    arena = buy(rich(), *["health_potion"] * 4)
    hero = arena.hero
    assert (hero.items[:2], hero.item_counts[0], hero.gold) == (["health_potion", ""], 3, 49_850)
    hero.health = 1000
    use(use(arena, Slot.ITEM), Slot.ITEM).run(230)
    assert (hero.health, hero.item_counts[0]) == (1150, 2)
    arena.send(hero, CommandKind.SELL, slot=0).run(1)
    use(arena, Slot.ITEM)
    assert (hero.items[0], hero.ranks[Slot.ITEM], hero.gold) == ("", 0, 49_885)
    assert casts(use(buy(arena, "health_potion"), Slot.ITEM)) == ["health_potion"] * 2


def test_potions_are_sold_to_make_room_for_an_item_but_not_for_other_potions():
    arena = buy(rich(), "mana_potion", "mana_potion", *["wand"] * 5, "health_potion")
    gold = arena.hero.gold
    assert arena.hero.items[0] == "mana_potion"
    assert buy(arena, "ruby").hero.items == ["ruby", *["wand"] * 5]
    assert arena.hero.gold == gold - 320 + 2 * 35


def test_a_hero_with_six_items_wards_and_the_trinkets_share_a_cooldown():
    arena = use(buy(rich(), *["wand"] * 6), Slot.TRINKET, **at(3000))
    assert [unit.kind for unit in arena.world.placed] == [UnitKind.WARD]
    use(buy(arena, "seers_lens"), Slot.TRINKET)
    assert (arena.hero.trinket, arena.hero.items) == ("seers_lens", ["wand"] * 6)
    assert casts(arena) == ["ward_lantern"]


def test_the_lens_finds_a_ward():
    arena = use(Arena(gap=7000), Slot.TRINKET, **at(3000)).run(45)
    (ward,) = arena.world.placed
    assert ward.seen_by == 0b01
    use(buy(arena, "seers_lens", hero=arena.foe), Slot.TRINKET, arena.foe).run(4)
    assert ward.seen_by == 0b11


def test_penetration_ignores_a_share_of_armour_and_of_resistance():
    arena = Arena(gap=1500)
    arena.give(arena.hero, "sunder_spear", "rift_prism")
    arena.hero.spell = "smite"
    use(arena.attack(arena.foe).run(5), Slot.SPELL, target=6)
    assert [amount for _, amount in arena.hits(arena.foe)] == [152 * 100 // 160, 30 * 100 // 113]


def stunned(*items, spell="heal"):
    """The foe, as Ignis's E stuns it."""
    arena = Arena("ignis", gap=4000)
    arena.give(arena.foe, *items)
    arena.foe.spell = spell
    arena.cast(Slot.E, **at(4000))
    while not arena.foe.stunned_until:
        assert arena.run(1).world.tick < 60
    return arena


def test_tenacity_shortens_a_stun():
    whole, short = (
        it.foe.stunned_until - it.world.tick - 1 for it in (stunned(), stunned("steady_treads"))
    )
    assert whole > short == -(-whole * 70 // 100)


@pytest.mark.parametrize(("spell", "slot"), [("purify", Slot.SPELL), ("heal", Slot.ITEM)])
def test_a_cleanse_is_cast_while_stunned_and_ends_the_stun(spell, slot):
    arena = stunned("clearwater_charm", spell=spell)
    use(arena, slot, arena.foe).send(arena.foe, CommandKind.MOVE, **at(9000)).run(1)
    assert arena.foe.x > X + 4000


def test_no_other_spell_is_cast_while_stunned_and_no_cleanse_while_airborne():
    arena = stunned("clearwater_charm")
    use(arena, Slot.SPELL, arena.foe)
    arena.foe.airborne_until = arena.foe.stunned_until
    assert casts(use(arena, Slot.ITEM, arena.foe)) == ["ignis_e"]


def test_stasis_takes_no_damage_and_a_cleanse_does_not_free_the_hero_in_it():
    arena = Arena(gap=1500)
    arena.give(arena.hero, "amber_idol", "clearwater_charm")
    use(use(arena, Slot.ITEM), Slot.ITEM + 1).send(arena.hero, CommandKind.MOVE, **at(-5000))
    arena.attack(arena.hero, arena.foe).run(30)
    assert (casts(arena), arena.hits(arena.hero), arena.hero.x) == (["amber_idol"], [], X)
    assert arena.run(15).hero.x < X


def test_smite_hits_a_monster_harder_and_scorch_takes_only_a_hero():
    arena = Arena()
    wolf = arena.monster("wolf")
    arena.put(arena.hero, wolf.x + 3000, wolf.y)
    for arena.hero.spell in ("scorch", "smite"):
        use(arena, Slot.SPELL, target=wolf.id)
    assert casts(arena) == ["smite"]
    assert arena.hits(wolf)[0][1] == 530 * 100 // (100 + wolf.resistance)


def test_a_snapshot_keeps_spells_stacks_and_the_cooldowns_of_sold_items():
    arena = use(buy(rich(), "war_horn", "mana_potion", "mana_potion"), Slot.ITEM)
    arena.send(arena.hero, CommandKind.SELL, slot=0).run(15)
    world = restore(arena.world.rules, take_snapshot(arena.world))
    assert world_hash(world) == world_hash(arena.world)
    assert (list(world.heroes[0].item_ready), world.heroes[0].item_counts[1]) == (["war_horn"], 2)


def test_a_bot_takes_its_heros_spell_and_a_person_who_chose_none_takes_the_first():
    seats = [SeatSetup("ursk"), SeatSetup("ursk", True), *[SeatSetup("ursk", spell="sprint")] * 8]
    heroes = create_world(load_rules(), 0, seats).heroes
    assert [hero.spell for hero in heroes[:3]] == ["smite", "heal", "sprint"]
