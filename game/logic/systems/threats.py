"""What an enemy team is strong in, from its heroes' data and the items that it was seen with."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from game.logic.rules import Rules
from game.logic.rules.abilities import Step
from game.logic.rules.effects import SHORTENED_BY_TENACITY, Burn, Damage, Effect, Heal, Slow
from game.logic.rules.schema import Threat

# Each hero scores points for each threat. A team's threat counts from this mean score on.
_NOTABLE: Final[dict[Threat, int]] = {
    "healing": 54,
    "control": 60,
    "armour": 45,
    "resistance": 30,
    "physical": 56,  # these two are percentages of a hero's damage
    "magic": 56,
}
_NAMED: Final = 2  # of the heroes who score most
# Basic attacks, as so many abilities that deal physical damage:
_ATTACKS: Final = {"marksman": 4, "fighter": 2, "assassin": 1}
_ATTACK_FOR_ONE: Final = 40  # from items, which counts as one more such ability
_POWER_FOR_ONE: Final = 70


class Enemy(NamedTuple):
    hero: str
    items: tuple[str, ...]  # as last seen


class TeamThreat(NamedTuple):
    threat: Threat
    heroes: tuple[str, ...]  # who add most to it


def enemies_of(heroes: Sequence[str], seen_items: Sequence[tuple[str, ...]]) -> tuple[Enemy, ...]:
    """From the enemy heroes' keys and a team's `enemy_items`, which is empty at first."""
    count = len(seen_items)
    return tuple([Enemy(key, seen_items[n] if n < count else ()) for n, key in enumerate(heroes)])


@lru_cache(maxsize=64)
def team_threats(rules: Rules, enemies: tuple[Enemy, ...]) -> tuple[TeamThreat, ...]:
    """The notable ones, the furthest over its threshold first."""
    scores = [_scores(rules, enemy) for enemy in enemies]
    found: list[tuple[int, TeamThreat]] = []
    for threat, notable in _NOTABLE.items():
        ranked = sorted(
            [(-it[threat], enemy.hero) for it, enemy in zip(scores, enemies, strict=True)]
        )
        percent = -100 * sum([score for score, _ in ranked]) // (notable * max(len(enemies), 1))
        if percent >= 100:
            heroes = dict.fromkeys([hero for score, hero in ranked[:_NAMED] if score])
            found.append((-percent, TeamThreat(threat, tuple(heroes))))
    return tuple([threat for _, threat in sorted(found)])


@lru_cache(maxsize=64)
def _scores(rules: Rules, enemy: Enemy) -> dict[Threat, int]:
    hero, items = rules.heroes[enemy.hero], [rules.items[key] for key in enemy.items if key]
    kit = [hero.passive.steps, *[rules.steps[key] for key in rules.own_slots[enemy.hero]]]
    physical = 100 * _ATTACKS.get(hero.role, 0)
    magic = healing = control = 0
    for steps in kit:
        effects = list(_effects(steps))
        types = [it.type for it in effects if isinstance(it, Damage)]
        physical += 100 * ("physical" in types)
        magic += 100 * ("magic" in types or any(isinstance(it, Burn) for it in effects))
        healing += 70 * any(isinstance(it, Heal) for it in effects)
        control += max([0, *[_control_points(it) for it in effects]])
    armour = resistance = 0
    for item in items:
        physical += 100 * item.stats.attack // _ATTACK_FOR_ONE
        magic += 100 * item.stats.power // _POWER_FOR_ONE
        healing += 4 * item.stats.life_steal_percent
        healing += 40 * any(isinstance(it, Heal) for it in _effects(rules.steps.get(item.key, ())))
        armour += item.stats.armour
        resistance += item.stats.resistance
    damage = max(physical + magic, 1)
    return {
        "healing": healing,
        "control": control,
        "armour": armour,
        "resistance": resistance,
        "physical": 100 * physical // damage,
        "magic": 100 * magic // damage,
    }


def _effects(steps: Sequence[Step]) -> Iterator[Effect]:
    for step in steps:
        yield from step.effects


def _control_points(effect: Effect) -> int:
    """A second of a stun is 50, and a slow counts by half its strength."""
    if not isinstance(effect, SHORTENED_BY_TENACITY):
        return 0
    return effect.duration_ms * (effect.percent // 2 if isinstance(effect, Slow) else 100) // 2000
