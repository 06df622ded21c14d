"""Estimates who would win a fight, from health bars and the scoreboard."""

from math import isqrt
from typing import Final

from game.logic.bots.bot import NEAR_MM, Bot, health_percent, mana_percent
from game.logic.bots.perception import Perception
from game.logic.combat.damage import mitigated
from game.logic.combat.targeting import in_circle, in_reach
from game.logic.model.geometry import within
from game.logic.state.units import SUBTICKS, Hero, Minion, Unit
from game.version import TICK_RATE

_JOINS_MM: Final = 11_000  # a team-mate this near to the enemy is part of the fight
_TOWER_HEAT_PERCENT: Final = 170
_SLAY_S: Final = 40


def odds_against(bot: Bot, target: Hero) -> int:
    """100 is an even fight and 200 is two against one.

    A side's strength is its health times its damage (Lanchester's square law).
    """
    hero, place = bot.hero, (target.x, target.y)
    ours = [hero]
    for ally in in_circle(bot.perception.allies, place, _JOINS_MM):
        if ally.alive and ally is not hero and health_percent(ally) > bot.level.retreat_percent:
            ours.append(ally)
    theirs = [
        foe
        for foe in bot.perception.enemies
        if bot.is_within(foe, NEAR_MM) or within(place, (foe.x, foe.y), _JOINS_MM)
    ]
    our_damage, our_toughness = _totals(ours, bot.our_minions)
    their_damage, their_toughness = _totals(theirs, bot.their_minions)
    for foe in theirs:
        if foe.id == bot.memory.still_foe:  # it is not expected to fight back
            their_damage -= _hero_damage(foe) * 3 // 4
    if mana_percent(hero) < 15:
        our_damage -= _hero_damage(hero) // 3
    for tower in bot.our_towers:
        if in_reach(tower, target):
            our_damage += _damage(tower) * _TOWER_HEAT_PERCENT // 100
    if guard := bot.tower_guarding(target):
        their_damage += _damage(guard) * _TOWER_HEAT_PERCENT // 100
    odds = isqrt(10_000 * our_damage * our_toughness // (their_damage * their_toughness + 1))
    return odds * (100 + bot.memory.optimism_percent + bot.memory.boldness_percent) // 100


def toughness(unit: Unit) -> int:
    """The mixed damage that it would take to kill."""
    return unit.health * (200 + unit.armour + unit.resistance) // 200


def seconds_to_kill(attacker: Hero, target: Hero) -> int:
    return toughness(target) // _hero_damage(attacker)


def seconds_to_destroy(attackers: list[Hero], structure: Unit) -> int:
    damage = mitigated(sum(_damage(hero) for hero in attackers), structure.armour)
    return structure.health // (damage + 1)


def can_slay(perception: Perception, party: list[Hero], key: str) -> bool:
    """Whether they would kill this monster in good time, and keep some health for a fight."""
    spec = perception.rules.monsters[key]
    percent = 100 + spec.growth_percent * (perception.tick // (60 * TICK_RATE))
    damage, health = _totals(party, [])
    seconds = spec.health * percent // 100 // (mitigated(damage, spec.armour) + 1)
    taken = seconds * spec.attack * percent * 10 // spec.weapon.period_ms
    return seconds <= _SLAY_S and 2 * taken <= health


def _totals(heroes: list[Hero], minions: list[Minion]) -> tuple[int, int]:
    """A side's damage in a second, with a third of its minions', and its toughness."""
    damage = health = 0
    for minion in minions:
        damage += _damage(minion)
    damage //= 3
    for hero in heroes:
        damage += _hero_damage(hero)
        health += toughness(hero)
    return damage, health


def _damage(unit: Unit) -> int:
    """Of its attacks, in a second."""
    return unit.attack * TICK_RATE * SUBTICKS // unit.attack_period


def _hero_damage(hero: Hero) -> int:
    attacks = _damage(hero) * (130 + hero.stats.crit_percent) // 130
    return attacks + 12 + 7 * hero.level + (hero.stats.power + hero.attack) // 3
