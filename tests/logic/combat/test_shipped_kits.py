"""Each shipped ability and passive, used on a dummy, does what its steps say.

What to expect is read from the rules, so tuning a number changes nothing here.
"""

from functools import cache

import pytest
from msgspec.structs import replace

from game.logic.model.commands import Slot
from game.logic.model.scene import EventKind
from game.logic.rules import Rules, effects, load_rules
from game.logic.rules.abilities import Blink, Caster, Placement, Wall
from game.logic.state.slots import ability_of
from game.logic.state.stats import refresh
from game.logic.state.structs import Buff, BuffKind
from tests.logic.arena import Arena, frozen_rules

SHIPPED = load_rules()
# The other heroes have frozen numbers, and exact scenarios in test_abilities and test_triggers.
HEROES = [key for key in SHIPPED.heroes if key not in frozen_rules().heroes]
ABILITIES = {key: hero for hero in HEROES for key in SHIPPED.own_slots[hero]}
PASSIVES = {SHIPPED.heroes[hero].passive.key: hero for hero in HEROES}
BUFFS = {
    effects.Boost: BuffKind.BOOST,
    effects.Burn: BuffKind.BURN,
    effects.Mark: BuffKind.MARK,
    effects.Shield: BuffKind.SHIELD,
    effects.Slow: BuffKind.SLOW,
    effects.Untargetable: BuffKind.UNTARGETABLE,
}
TIMERS = {
    effects.Knockup: "airborne_until",
    effects.Root: "rooted_until",
    effects.Stun: "stunned_until",
}


@cache
def arena_rules():
    base = frozen_rules()
    heroes = base.heroes | {key: SHIPPED.heroes[key] for key in HEROES}
    return Rules(replace(base.files, heroes=heroes), terrain=base.terrain)


class KitArena(Arena):
    """A wounded hero, 1.5 m from a dummy. It notes each effect that either has had."""

    def __init__(self, hero):
        super().__init__(hero, 1500, rules=arena_rules())
        self.hero.health //= 2
        self.had = set()

    def run(self, ticks, watch=False):
        for _ in range(ticks):
            self.hero.mana = self.hero.max_mana
            super().run(1)
            for unit in (self.hero, self.foe):
                kinds = {buff.kind for buff in unit.buffs}
                found = [effect for effect, kind in BUFFS.items() if kind in kinds]
                found += [effect for effect, name in TIMERS.items() if getattr(unit, name)]
                if order := unit.forced_order:
                    found.append(effects.Fear if order.away else effects.Taunt)
                self.had |= {(unit.id, effect) for effect in found}
        return self

    def use(self, slot):
        """From the dummy's left."""
        foe = self.foe
        self.put(self.hero, foe.x - 1500, foe.y)
        return self.cast(slot, x=foe.x, y=foe.y, target=foe.id)

    def check(self, key):
        for step in SHIPPED.steps[key]:
            helps = isinstance(step, Caster | Blink) or getattr(step, "affects", "") == "allies"
            unit = self.hero if helps else self.foe
            for effect in step.effects:
                if isinstance(effect, effects.Damage):
                    assert self.hits(unit, key), effect
                elif isinstance(effect, effects.Heal):
                    assert key in [it.name for _, it in self.events(EventKind.HEAL, unit)]
                else:
                    assert (unit.id, type(effect)) in self.had


@pytest.mark.parametrize("key", ABILITIES)
def test_an_ability_gives_every_effect_of_its_steps(key):
    arena, slot = KitArena(ABILITIES[key]), SHIPPED.own_slots[ABILITIES[key]][key]
    hero, world, steps = arena.hero, arena.world, SHIPPED.steps[key]
    if key.rpartition("_")[0] in SHIPPED.forms:
        hero.buffs.append(Buff(key, BuffKind.FORM, hero.id, 0, 1000))
        refresh(world.rules, hero)
    for _ in range(3):
        if ability_of(world.rules, hero, slot).key != key:  # it is a recast
            arena.use(slot).run(15)
    arena.had.clear()
    arena.use(slot).run(SHIPPED.abilities[key].windup_ticks + 2)
    assert arena.events(EventKind.CAST)[-1][1].name == key
    assert len(world.walls) == sum(isinstance(step, Wall) for step in steps)
    assert bool(world.placed) == any(isinstance(step, Placement) for step in steps)
    for unit in world.placed[:1]:
        arena.put(arena.foe, unit.x, unit.y)
    arena.run(30).check(key)


@pytest.mark.parametrize("key", PASSIVES)
def test_a_passive_gives_every_effect_of_its_steps(key):
    arena, passive = KitArena(PASSIVES[key]), SHIPPED.passives[key]
    arena.hero.trigger_counts[key] = passive.every - 1
    if passive.when == "spell":
        arena.use(Slot.Q)
    elif passive.when == "hit":
        arena.attack(arena.foe)
    else:
        arena.attack(arena.hero, arena.foe)
    arena.run(20).check(key)
