"""Bots use toggles, recasts, charges, marks, taunts and a second form when those help."""

import pytest

from game.logic.bots.bot import Bot
from game.logic.bots.perception import Perception
from game.logic.bots.spells import cast_in_fight, cast_to_escape, cast_to_harass, cast_to_protect
from game.logic.combat.recasts import anchor_recast
from game.logic.model.commands import Slot
from game.logic.rules import load_rules
from game.logic.state.structs import Buff, BuffKind, Cast
from tests.logic.arena import Arena, X, Y


def facing(hero, slot, gap):
    """The shipped hero with one ability, and an enemy at half health."""
    arena = Arena(hero, gap, "kaida", rules=load_rules(), others="kaida")
    arena.hero.ranks[slot], arena.foe.health = 1, arena.foe.max_health // 2
    return arena


def casts(arena, choose, *arguments):
    """Whether the bot would cast. It is asked several times, since it hesitates at random."""
    world, hero = arena.world, arena.hero
    bot = Bot(Perception(world, 0), hero, hero.memory, world.rules.bots.levels["hard"])
    return any(choose(bot, *arguments) for _ in range(8))


def test_a_harmful_toggle_is_on_only_while_an_enemy_is_near():
    arena = facing("tambor", Slot.E, 3000)
    assert casts(arena, cast_to_protect) and not casts(arena, cast_in_fight, arena.foe)
    arena.cast(Slot.E).run(20).place(arena.foe, 5200)
    assert not casts(arena, cast_to_protect)
    arena.place(arena.foe, 9000)
    assert casts(arena, cast_to_protect)


def test_a_healing_toggle_is_on_only_for_the_hurt_and_spares_some_mana():
    arena = facing("tambor", Slot.W, None)
    assert not casts(arena, cast_to_protect)
    arena.hero.health //= 3
    assert casts(arena, cast_to_protect)
    assert not casts(arena.cast(Slot.W).run(20), cast_to_protect)
    arena.hero.mana = arena.hero.max_mana // 5
    assert casts(arena, cast_to_protect)


@pytest.mark.parametrize(
    ("anchor_x", "fights", "flees"), [(2500, True, False), (-6000, False, True)]
)
def test_it_leaps_to_an_anchor_only_if_that_is_where_it_wants_to_go(anchor_x, fights, flees):
    arena = facing("orla", Slot.Q, 3000)
    anchor_recast(arena.world, Cast("orla_q", 1, 1, 0, 0), (X + anchor_x, Y), 0)
    assert casts(arena, cast_in_fight, arena.foe) == fights
    assert casts(arena, cast_to_escape, arena.foe, (X - 9000, Y)) == flees


def test_it_keeps_the_last_charge_of_a_dash_to_get_away():
    arena = facing("jory", Slot.E, 2000)
    assert casts(arena, cast_in_fight, arena.foe)
    arena.hero.full_ticks[Slot.E], arena.hero.cooldown_ticks[Slot.E] = 100, 150
    assert not casts(arena, cast_in_fight, arena.foe)
    assert casts(arena, cast_to_escape, arena.foe, (X - 9000, Y))


def test_it_detonates_once_the_marks_have_built_up():
    arena = facing("nettle", Slot.E, 2000)
    for marks, wanted in ((1, False), (3, True)):
        arena.foe.buffs = [Buff("nettle_p", BuffKind.MARK, 1, 0, 99, marks)]
        assert casts(arena, cast_in_fight, arena.foe) == wanted


@pytest.mark.parametrize(("hero", "slot"), [("haywick", Slot.W), ("cirrus", Slot.R)])
def test_a_taunt_or_a_change_of_form_is_only_for_a_fight(hero, slot):
    arena = facing(hero, slot, 2000)
    assert casts(arena, cast_in_fight, arena.foe)
    assert not casts(arena, cast_to_harass, arena.foe)
    assert not casts(arena, cast_to_escape, arena.foe, (X - 9000, Y))


def test_nothing_is_cast_at_an_untargetable_hero():
    arena = facing("jory", Slot.Q, 2000)
    assert casts(arena, cast_in_fight, arena.foe)
    arena.foe.vulnerable = False
    assert not casts(arena, cast_in_fight, arena.foe)
