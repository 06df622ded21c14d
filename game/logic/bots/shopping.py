"""What a bot buys: what the shop recommends to a player, its role's trinket, and potions."""

from typing import Final

from game.logic.bots.bot import Orders, health_percent, mana_percent
from game.logic.bots.perception import Perception
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import within
from game.logic.rules import Rules
from game.logic.state.bot_memory import BotMemory
from game.logic.state.units import Hero
from game.logic.systems.recommendations import next_purchase, recommended_build, spare_slot
from game.logic.systems.shop import buy_refusal

DRINK_HEALTH_PERCENT: Final = 55
DRINK_MANA_PERCENT: Final = 25
_LAST_POTION_LEVEL: Final = 5  # after that, a potion restores too little for its price
_SAVED_GOLD: Final = 75
_NEAR_HOME_MM: Final = 25_000


def go_shopping(perception: Perception, hero: Hero, memory: BotMemory) -> Orders:
    """At most one command. Having found nothing, it looks again when it has saved some more."""
    if key := _supply(perception, hero):
        return [Command(CommandKind.BUY, target=perception.rules.item_keys.index(key))]
    if memory.browsed_gold <= hero.gold < memory.browsed_gold + _SAVED_GOLD:
        return []
    rules, items = perception.rules, tuple(hero.items)
    build = recommended_build(rules, hero.key, items, perception.enemy_team())
    memory.browsed_gold = -_SAVED_GOLD
    if key := next_purchase(rules, build, items, hero.gold):
        return [Command(CommandKind.BUY, target=rules.item_keys.index(key))]
    slot = spare_slot(rules, build, items)
    if slot is None:
        memory.browsed_gold = hero.gold
    return [] if slot is None else [Command(CommandKind.SELL, slot=slot)]


def wants_potion(rules: Rules, hero: Hero, role: str) -> bool:
    """`role` is that of the potion's active. Near home the fountain is quicker."""
    if role == "mana":
        low = mana_percent(hero) < DRINK_MANA_PERCENT
    else:
        low = health_percent(hero) < DRINK_HEALTH_PERCENT
    return low and not within((hero.x, hero.y), rules.terrain.fountains[hero.team], _NEAR_HOME_MM)


def _supply(perception: Perception, hero: Hero) -> str | None:
    rules = perception.rules
    role = rules.heroes[hero.key].role
    for key in rules.trinkets:
        if role in rules.items[key].roles:
            if key != hero.trinket and buy_refusal(rules, hero, key) is None:
                return key
            break
    if hero.level <= _LAST_POTION_LEVEL and hero.alive:
        for key in rules.potions:
            ready = key not in hero.items and hero.item_ready.get(key, 0) <= perception.tick
            wanted = ready and wants_potion(rules, hero, rules.abilities[key].role)
            if wanted and buy_refusal(rules, hero, key) is None:
                return key
    return None
