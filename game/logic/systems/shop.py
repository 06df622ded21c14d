"""Buying and selling. The queries are pure functions, which the HUD and the bots call too.

`items` is an inventory: six keys, "" for an empty slot.
"""

from collections.abc import Iterator, Sequence

from game.logic.combat.inventory import set_item
from game.logic.model.scene import Event, EventKind
from game.logic.rules import Rules
from game.logic.state.stats import refresh
from game.logic.state.units import Hero
from game.logic.state.world import World


def price(rules: Rules, items: Sequence[str], key: str) -> int:
    """The whole price less that of the parts already owned, however deep in the tree."""
    return rules.items[key].price - _take_parts(rules, list(items), key)


def has_room(rules: Rules, items: Sequence[str], key: str) -> bool:
    left = list(items)
    _take_parts(rules, left, key)
    if rules.items[key].active and key in left:  # a second would have a cooldown of its own
        return False
    group = rules.items[key].group
    return "" in left and not (group and any(rules.items[k].group == group for k in left if k))


def can_buy(rules: Rules, items: Sequence[str], gold: int, key: str) -> bool:
    return price(rules, items, key) <= gold and has_room(rules, items, key)


def sell_price(rules: Rules, key: str) -> int:
    return rules.items[key].price * rules.economy.sell_percent // 100


def tier(rules: Rules, key: str) -> int:
    """0 for a part, 1 for what is both made of parts and a part, 2 for a finished item."""
    if not any(key in item.parts for item in rules.items.values()):
        return 2
    return 1 if rules.items[key].parts else 0


def next_goal(rules: Rules, hero_key: str, items: Sequence[str]) -> str | None:
    """The first item of the hero's build that it lacks and has room for."""
    left = list(items)
    for key in rules.heroes[hero_key].build:
        if key in left:
            left.remove(key)
        elif has_room(rules, items, key):
            return key
    return None


def next_purchase(rules: Rules, hero_key: str, items: Sequence[str], gold: int) -> str | None:
    """The next goal if the gold is there, or else the first of its missing parts that it is for."""
    goal = next_goal(rules, hero_key, items)
    if goal is None:
        return None
    wanted = (goal, *_missing_parts(rules, list(items), goal))
    return next((key for key in wanted if can_buy(rules, items, gold, key)), None)


def buy(world: World, hero: Hero, index: int) -> bool:
    rules = world.rules
    if not 0 <= index < len(rules.item_keys):
        return False
    key = rules.item_keys[index]
    if not can_buy(rules, hero.items, hero.gold, key):
        return False
    items = list(hero.items)
    hero.gold -= rules.items[key].price - _take_parts(rules, items, key)
    items[items.index("")] = key
    for index, item in enumerate(items):
        set_item(world, hero, index, item)
    refresh(rules, hero)
    world.events.append(
        Event(EventKind.PURCHASE, hero.id, hero.id, hero.x, hero.y, 0, key, 1 << hero.team)
    )
    return True


def sell(world: World, hero: Hero, slot: int) -> bool:
    if not 0 <= slot < len(hero.items) or not hero.items[slot]:
        return False
    hero.gold += sell_price(world.rules, hero.items[slot])
    set_item(world, hero, slot, "")
    refresh(world.rules, hero)
    return True


def _take_parts(rules: Rules, items: list[str], key: str) -> int:
    """Empty the slots that go into an item, and return what they were worth."""
    worth = 0
    for part in rules.items[key].parts:
        if part in items:
            items[items.index(part)] = ""
            worth += rules.items[part].price
        else:
            worth += _take_parts(rules, items, part)
    return worth


def _missing_parts(rules: Rules, items: list[str], key: str) -> Iterator[str]:
    for part in rules.items[key].parts:
        if part in items:
            items.remove(part)
        else:
            yield part
            yield from _missing_parts(rules, items, part)
