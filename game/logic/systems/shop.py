"""Buying and selling. The queries are pure functions, which the HUD and the bots call too.

`items` is an inventory: six keys, "" for an empty slot.
"""

from collections.abc import Iterator, Sequence
from typing import Final

from game.logic.combat.inventory import set_item, set_trinket
from game.logic.model.scene import Event, EventKind, HeroScene
from game.logic.rules import Rules
from game.logic.state.stats import refresh
from game.logic.state.units import Hero
from game.logic.state.world import World

FINISHED: Final = 2  # the tier


def price(rules: Rules, items: Sequence[str], key: str) -> int:
    """The whole price less that of the parts already owned, however deep in the tree."""
    return rules.items[key].price - take_parts(rules, list(items), key)


def has_room(rules: Rules, items: Sequence[str], key: str) -> bool:
    return _no_room(rules, items, key) is None


def can_buy(rules: Rules, items: Sequence[str], gold: int, key: str) -> bool:
    """For an item that is no supply."""
    return price(rules, items, key) <= gold and has_room(rules, items, key)


def buy_refusal(rules: Rules, hero: Hero | HeroScene, key: str) -> str | None:
    """Why the hero cannot buy it, as a key of the HUD's `hud_refusal` table, or None."""
    item = rules.items[key]
    if item.trinket:
        refusal = "only_one" if key == hero.trinket else None
    elif item.stack and key in hero.items:
        refusal = "stack_full" if hero.item_counts[hero.items.index(key)] >= item.stack else None
    else:
        refusal = _no_room(rules, hero.items, key)
    return refusal or ("gold" if price(rules, hero.items, key) > hero.gold else None)


def sell_price(rules: Rules, key: str) -> int:
    return rules.items[key].price * rules.economy.sell_percent // 100


def tier(rules: Rules, key: str) -> int:
    """0 for a part, 1 for what is made of parts and is one, 2 for a finished item, 3 a supply."""
    if rules.items[key].is_supply:
        return 3
    if not any(key in item.parts for item in rules.items.values()):
        return FINISHED
    return 1 if rules.items[key].parts else 0


def buy(world: World, hero: Hero, index: int) -> bool:
    rules = world.rules
    if not 0 <= index < len(rules.item_keys) or buy_refusal(rules, hero, rules.item_keys[index]):
        return False
    key = rules.item_keys[index]
    hero.gold -= price(rules, hero.items, key)
    if rules.items[key].trinket:
        set_trinket(world, hero, key)
    elif rules.items[key].stack and key in hero.items:
        hero.item_counts[hero.items.index(key)] += 1
    else:
        _add_item(world, hero, key)
    world.events.append(
        Event(EventKind.PURCHASE, hero.id, hero.id, hero.x, hero.y, 0, key, 1 << hero.team)
    )
    return True


def sell(world: World, hero: Hero, slot: int) -> bool:
    """Of a stack, it sells one."""
    if not 0 <= slot < len(hero.items) or not hero.items[slot]:
        return False
    hero.gold += sell_price(world.rules, hero.items[slot])
    if hero.item_counts[slot] > 1:
        hero.item_counts[slot] -= 1
    else:
        set_item(world, hero, slot, "")
        refresh(world.rules, hero)
    return True


def _add_item(world: World, hero: Hero, key: str) -> None:
    """With no slot free, a stack is sold to make room."""
    rules, left = world.rules, list(hero.items)
    take_parts(rules, left, key)
    for index, item in enumerate(left):
        set_item(world, hero, index, item)
    if "" not in left:
        index = next(n for n, item in enumerate(left) if rules.items[item].stack)
        hero.gold += sell_price(rules, left[index]) * hero.item_counts[index]
        left[index] = ""
    set_item(world, hero, left.index(""), key)
    refresh(rules, hero)


def _no_room(rules: Rules, items: Sequence[str], key: str) -> str | None:
    item, left = rules.items[key], list(items)
    take_parts(rules, left, key)
    if item.active and key in left:  # a second would have a cooldown of its own
        return "only_one"
    if item.group and any(rules.items[it].group == item.group for it in left if it):
        return "only_one"
    if "" in left or (not item.stack and any(rules.items[it].stack for it in left)):
        return None
    return "no_room"


def take_parts(rules: Rules, items: list[str], key: str) -> int:
    """Empty the slots that go into an item, and return what they were worth."""
    worth = 0
    for part in rules.items[key].parts:
        if part in items:
            items[items.index(part)] = ""
            worth += rules.items[part].price
        else:
            worth += take_parts(rules, items, part)
    return worth


def missing_parts(rules: Rules, items: list[str], key: str) -> Iterator[str]:
    for part in rules.items[key].parts:
        if part in items:
            items.remove(part)
        else:
            yield part
            yield from missing_parts(rules, items, part)
