"""The ability in each of a hero's slots: its own four, its spells, and its items' actives."""

from typing import Final

from game.logic.model.commands import Slot
from game.logic.model.scene import HeroScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Caster
from game.logic.rules.values import Text
from game.logic.state.units import Hero

# Stands in a slot that has none. Such a slot has rank 0, so this is never cast.
NO_ABILITY: Final = Ability(
    key="", name=Text(""), text=Text(""), role="buff", aim="self", cooldown_ms=0, steps=(Caster(),)
)
_BLINK: Final = Slot.BLINK.value
_SPELL: Final = Slot.SPELL.value
_RECALL: Final = Slot.RECALL.value
_ITEM: Final = Slot.ITEM.value
_TRINKET: Final = Slot.TRINKET.value


def ability_of(rules: Rules, hero: Hero, slot: int) -> Ability:
    if slot >= _BLINK:
        return _spell_or_active(rules, hero, slot)
    for window in hero.recasts:
        if window.slot == slot:
            return rules.abilities[window.key]
    return rules.kits[hero.form or hero.key][slot]


def mana_cost(hero: Hero, ability: Ability, slot: int) -> int:
    """Turning a toggle off is free."""
    return 0 if slot in hero.toggles else ability.cost(hero.ranks[slot])


def shown_ability(rules: Rules, hero: HeroScene, slot: int) -> Ability:
    """As `ability_of`, for a scene. An enemy's recasts are unknown, and out of sight its items."""
    if slot >= _BLINK:
        return _spell_or_active(rules, hero, slot)
    if hero.abilities and (recast := hero.abilities[slot].recast):
        return rules.abilities[recast]
    return rules.kits[hero.form or hero.hero][slot]


def ability_in_use(rules: Rules, hero: HeroScene, slot: int) -> Ability:
    """That of the wind-up or dash from this slot, which may hold another by now."""
    if hero.casting and rules.own_slots[hero.hero].get(hero.casting) == slot:
        return rules.abilities[hero.casting]
    return shown_ability(rules, hero, slot)


def _spell_or_active(rules: Rules, hero: Hero | HeroScene, slot: int) -> Ability:
    if slot == _BLINK:
        key = "blink"
    elif slot == _SPELL:
        key = hero.spell
    elif slot == _RECALL:
        key = "recall"
    elif slot == _TRINKET:
        key = hero.trinket
    else:
        key = hero.items[slot - _ITEM] if slot - _ITEM < len(hero.items) else ""
    return rules.abilities.get(key, NO_ABILITY)
