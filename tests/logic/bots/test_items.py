"""A bot uses each active, potion and spell when it helps, and saves it otherwise."""

import pytest

from game.logic.bots.bot import Bot
from game.logic.bots.items import use_item_or_spell
from game.logic.bots.perception import Perception
from game.logic.bots.shopping import go_shopping
from game.logic.bots.trinkets import clear_wards, place_ward
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import EventKind
from game.logic.systems.apply_commands import apply_command
from tests.logic.arena import BUSH, Arena, X, Y, at


def bot_of(arena):
    world, hero = arena.world, arena.hero
    return Bot(Perception(world, 0), hero, hero.memory, world.rules.bots.hard)


def carry(arena, key):
    if arena.world.rules.items[key].trinket:
        arena.hero.trinket = key
    else:
        arena.give(arena.hero, key)


def hurt(arena):
    arena.hero.health, arena.hero.combat_tick = 500, arena.world.tick


def fleeing(arena):
    hurt(arena)
    arena.hero.memory.flee_until = 1000


def fighting(arena):
    arena.hero.memory.fight_until = 1000


def finishing(arena):
    arena.foe.health = 500


def rooted(arena):
    arena.hero.rooted_until, arena.hero.combat_tick = 30, arena.world.tick


def drained(arena):
    arena.hero.mana = 0


def in_a_bush(arena):
    arena.place(arena.hero, *BUSH)


def gained(buff):
    return lambda arena: buff in [it.key for it in arena.hero.buffs]


def freed(arena):
    return arena.hero.rooted_until <= arena.world.tick


def slowed(arena):
    return arena.foe.step_mm < 200


# By ability: the situation that calls for it, and what it must then have done.
USES = {
    "heal": (hurt, lambda arena: arena.hero.health == 590),
    "scorch": (finishing, lambda arena: arena.hits(arena.foe, "scorch")),
    "purify": (rooted, freed),
    "sprint": (fleeing, lambda arena: arena.hero.step_mm == 270),
    "smite": (finishing, slowed),
    "gale_sabre": (fleeing, lambda arena: arena.hero.x < X - 1000),
    "clearwater_charm": (rooted, freed),
    "thunder_rod": (fighting, lambda arena: slowed(arena) and arena.hits(arena.foe)),
    "amber_idol": (hurt, lambda arena: not arena.hero.vulnerable),
    "winter_bulwark": (fighting, slowed),
    "guardian_banner": (hurt, gained("guardian_banner")),
    "war_horn": (fleeing, lambda arena: arena.hero.step_mm == 260),
    "health_potion": (hurt, gained("health_potion")),
    "mana_potion": (drained, gained("mana_potion")),
    "seers_lens": (in_a_bush, gained("seers_lens")),
    "ward_lantern": (in_a_bush, lambda arena: arena.world.placed),
}


def decide(arena):
    """A bot notices its chance only on some decisions."""
    for _ in range(20):
        bot = bot_of(arena)
        spot = X + BUSH[0], Y + BUSH[1]
        if orders := use_item_or_spell(bot) or clear_wards(bot) or place_ward(bot, spot):
            return orders
    return []


@pytest.mark.parametrize("key", USES)
def test_it_is_used_when_it_helps_and_not_before(key):
    arena, (situation, worked) = Arena(gap=3000), USES[key]
    rules, hero = arena.world.rules, arena.hero
    if key in rules.spells:
        hero.spell = key
    else:
        hero.ranks[Slot.SPELL] = 0
        carry(arena, key)
    assert decide(arena) == []
    situation(arena)
    (command,) = decide(arena)
    assert apply_command(arena.world, hero, command)
    arena.run(17)
    assert [event.name for _, event in arena.events(EventKind.CAST)] == [key]
    assert worked(arena)


def test_smite_waits_for_the_boss_to_be_in_reach_of_its_damage():
    arena = Arena()
    boss = arena.monster("leviathan")
    arena.put(arena.hero, boss.x + 3000, boss.y)
    arena.hero.spell, arena.hero.target, boss.health = "smite", boss.id, 600
    assert decide(arena) == []
    boss.health = 200
    assert [(it.slot, it.target) for it in decide(arena)] == [(Slot.SPELL, boss.id)]


def test_it_attacks_a_ward_that_its_team_has_found():
    arena = Arena(gap=8000)
    arena.cast(Slot.TRINKET, arena.foe, **at(3000)).run(45).place(arena.foe, 40_000)
    assert decide(arena) == []
    carry(arena, "seers_lens")
    arena.cast(Slot.TRINKET).run(5)
    (ward,) = arena.world.placed
    assert [(it.kind, it.target) for it in decide(arena)] == [(CommandKind.ATTACK, ward.id)]


@pytest.mark.parametrize(("level", "bought"), [(2, "health_potion"), (9, "boots")])
def test_a_hurt_bot_buys_a_potion_only_early(level, bought):
    arena = Arena()
    arena.hero.level, arena.hero.health = level, 500
    (command,) = go_shopping(Perception(arena.world, 0), arena.hero, arena.hero.memory)
    assert arena.world.rules.item_keys[command.target] == bought
