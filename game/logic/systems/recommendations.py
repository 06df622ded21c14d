"""What to buy: the hero's build, changed to answer the enemy team. The HUD and bots share it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from game.logic.rules import Rules
from game.logic.rules.schema import HERO_ROLES, INVENTORY_SLOTS, HeroRole, HeroSpec, Item, Threat
from game.logic.systems import shop
from game.logic.systems.threats import Enemy, TeamThreat, team_threats

_CORE: Final = 2  # the first items of a build are never put off for a counter
_MAX_COUNTERS: Final = 2  # of a whole build, beside any swap within a group


class Advice(NamedTuple):
    item: str
    against: TeamThreat | None = None  # None for an item of the hero's usual build


Build = tuple[Advice, ...]


@lru_cache(maxsize=256)
def recommended_build(
    rules: Rules, hero_key: str, items: tuple[str, ...], enemies: tuple[Enemy, ...]
) -> Build:
    """In the order to buy. The finished items that the hero has stay in it, whatever they are."""
    hero = rules.heroes[hero_key]
    plan = list(hero.build)
    owned = [
        key for key in items if key and (key in plan or shop.tier(rules, key) == shop.FINISHED)
    ]
    for key in _without(owned, plan):
        if key in plan:
            plan.append(key)
        else:
            _place(rules, plan, key, _CORE)
    reasons: dict[str, TeamThreat] = {}
    moved = 0
    for threat in team_threats(rules, enemies):
        key = _counter(rules, hero, threat.threat, plan, owned)
        if not key:
            continue
        in_group = bool(rules.items[key].group)
        if key in owned or in_group or moved < _MAX_COUNTERS:
            reasons.setdefault(key, threat)
            if key not in owned:
                _place(rules, plan, key, _CORE + moved)
            moved += not in_group
    lacking = _without(plan, owned)
    for key in reversed(lacking[INVENTORY_SLOTS - len(owned) :]):
        del plan[len(plan) - 1 - plan[::-1].index(key)]
    return tuple([Advice(key, reasons.get(key)) for key in plan])


def next_goal(rules: Rules, build: Build, items: Sequence[str]) -> Advice | None:
    """The first item of the build that the hero lacks and has room for."""
    left = list(items)
    for advice in build:
        if advice.item in left:
            left.remove(advice.item)
        elif shop.has_room(rules, items, advice.item):
            return advice
    return None


def next_purchase(rules: Rules, build: Build, items: Sequence[str], gold: int) -> str | None:
    """The next goal if the gold is there, or else the first of its missing parts that it is for."""
    goal = next_goal(rules, build, items)
    if goal is None:
        return None
    for key in (goal.item, *shop.missing_parts(rules, list(items), goal.item)):
        if shop.can_buy(rules, items, gold, key):
            return key
    return None


def spare_slot(rules: Rules, build: Build, items: Sequence[str]) -> int | None:
    """A part that the build no longer needs, once nothing more fits beside it."""
    keys = [advice.item for advice in build]
    if "" in items or not _without(keys, items) or next_goal(rules, build, items):
        return None
    spare = _without(items, keys)
    return items.index(min(spare, key=lambda key: rules.items[key].price)) if spare else None


@lru_cache(maxsize=4)
def roles_by_item(rules: Rules) -> dict[str, tuple[HeroRole, ...]]:
    """An item's own `roles`, those whose builds have it, and those of what it is a part of."""
    found = {key: list(item.roles) for key, item in rules.items.items()}
    for hero in rules.heroes.values():
        for key in hero.build:
            found[key].append(hero.role)
    for key in reversed(rules.item_keys):  # parts come first in the file
        for part in rules.items[key].parts:
            found[part] += [role for role in HERO_ROLES if role in found[key]]
    return {key: tuple([it for it in HERO_ROLES if it in roles]) for key, roles in found.items()}


def _counter(
    rules: Rules, hero: HeroSpec, threat: Threat, plan: list[str], owned: list[str]
) -> str:
    """One that the hero has, or plans, or else the first that suits it, or ""."""
    groups = [rules.items[key].group for key in owned]
    for key in (*owned, *plan):
        if threat in rules.items[key].counters:
            return key
    for key, item in rules.items.items():
        free = not (item.group and item.group in groups) and not item.is_supply
        if threat in item.counters and free and _suits(rules, hero, item):
            return key
    return ""


def _suits(rules: Rules, hero: HeroSpec, item: Item) -> bool:
    """By its role, and by whether its own build has more attack or more power."""
    lead = sum([rules.items[key].stats.attack - rules.items[key].stats.power for key in hero.build])
    return hero.role in item.roles and lead * (item.stats.attack - item.stats.power) >= 0


def _place(rules: Rules, plan: list[str], key: str, index: int) -> None:
    """In place of the item of its group, or else at that index or before it."""
    group = rules.items[key].group
    rivals = [n for n, other in enumerate(plan) if group and rules.items[other].group == group]
    if rivals:
        plan[rivals[0]] = key
    elif key not in plan:
        plan.insert(index, key)
    elif plan.index(key) > index:
        plan.insert(index, plan.pop(plan.index(key)))


def _without(keys: Sequence[str], removed: Sequence[str]) -> list[str]:
    """Each entry of `removed` takes away one equal entry."""
    left = list(keys)
    for key in removed:
        if key in left:
            left.remove(key)
    return left
