"""Gold, experience, levels, skill points and regeneration."""

from collections.abc import Sequence
from typing import Final

from game.logic.combat.triggers import fire_triggers
from game.logic.model.commands import Slot
from game.logic.model.geometry import within
from game.logic.model.scene import Event, EventKind
from game.logic.rules import Rules
from game.logic.state.stats import after_wounds, refresh_and_fill
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World
from game.version import TICK_RATE

GOLD_SAMPLE_TICKS: Final = 30 * TICK_RATE


def can_learn(rules: Rules, hero: Hero, slot: int) -> bool:
    if not 0 <= slot <= Slot.R or hero.skill_points <= 0:
        return False
    levels = rules.levels.ultimate_ranks if slot == Slot.R else rules.levels.basic_ranks
    return hero.ranks[slot] < len(levels) and levels[hero.ranks[slot]] <= hero.level


def learning_order(rules: Rules, hero_key: str, ranks: Sequence[int]) -> list[Slot]:
    """Where a skill point goes: the ultimate, then what is unlearned, then the hero's own order."""
    basics = [Slot[letter.upper()] for letter in rules.heroes[hero_key].skill_order]
    return [Slot.R, *sorted(basics, key=lambda slot: ranks[slot] > 0)]


def learn(rules: Rules, hero: Hero, slot: int) -> bool:
    if not can_learn(rules, hero, slot):
        return False
    hero.ranks[slot] += 1
    return True


def earn(world: World, hero: Hero, gold: int, fallen: Unit) -> None:
    if gold:
        hero.gold += gold
        hero.gold_earned += gold
        world.events.append(
            Event(EventKind.GOLD, 0, hero.id, fallen.x, fallen.y, gold, "", 1 << hero.team)
        )


def gain_experience(world: World, hero: Hero, amount: int) -> None:
    if hero.dummy:
        return
    hero.experience += amount
    while 0 < (needed := world.rules.levels.needed(hero.level)) <= hero.experience:
        hero.experience -= needed
        hero.level += 1
        refresh_and_fill(world.rules, hero)
        world.report(EventKind.LEVEL_UP, 0, hero, hero.level)
    if not needed:
        hero.experience = 0


def tick_income(world: World) -> None:
    second, remainder = divmod(world.tick, TICK_RATE)
    if remainder:
        return
    rules = world.rules
    paid = second * 1000 > rules.waves.first_ms
    for hero in world.heroes:
        if paid:
            hero.gold += rules.economy.gold_per_second
            hero.gold_earned += rules.economy.gold_per_second
            gain_experience(world, hero, rules.economy.experience_per_second)
        if hero.alive:
            _regenerate(rules, hero, second)
            fire_triggers(world, hero, "second", hero)
    if world.tick % GOLD_SAMPLE_TICKS == 0:
        sample_gold(world)


def sample_gold(world: World) -> None:
    earned = [0, 0]
    for hero in world.heroes:
        earned[hero.team] += hero.gold_earned
    world.gold_history.append((world.tick, earned[0], earned[1]))


def _regenerate(rules: Rules, hero: Hero, second: int) -> None:
    # Adding the second spreads the remainder of the division over every five.
    health = (after_wounds(hero, hero.stats.health_per_5s) + second % 5) // 5
    mana = (hero.stats.mana_per_5s + second % 5) // 5
    if within((hero.x, hero.y), rules.terrain.fountains[hero.team], rules.towers.fountain_heal_mm):
        health += hero.max_health * rules.towers.fountain_heal_percent // 100
        mana += hero.max_mana * rules.towers.fountain_heal_percent // 100
    hero.health = min(hero.health + health, hero.max_health)
    hero.mana = min(hero.mana + mana, hero.max_mana)
