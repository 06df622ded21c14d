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
    return rules.kits[hero.key][slot] if slot < _BLINK else _spell_or_active(rules, hero, slot)


def shown_ability(rules: Rules, hero: HeroScene, slot: int) -> Ability:
    """As `ability_of`, for a scene. The items of an enemy out of sight are unknown."""
    return rules.kits[hero.hero][slot] if slot < _BLINK else _spell_or_active(rules, hero, slot)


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
