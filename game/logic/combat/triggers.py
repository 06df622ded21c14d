"""Passives, and the effects of items and blessings: steps that run when something happens."""

from game.logic.combat.ability_steps import run_steps
from game.logic.rules.abilities import Trigger
from game.logic.rules.values import ticks
from game.logic.state.structs import Cast
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World


def fire_triggers(world: World, hero: Hero, when: str, other: Unit, indirect: bool = False) -> None:
    for key in hero.triggers:
        trigger = world.rules.triggers[key]
        if trigger.when != when or hero.trigger_ready.get(key, 0) > world.tick:
            continue
        if not _applies(world, hero, trigger, other):
            continue
        if trigger.every > 1:
            hero.trigger_counts[key] = count = (hero.trigger_counts.get(key, 0) + 1) % trigger.every
            if count:
                continue
        if trigger.cooldown_ms:
            hero.trigger_ready[key] = world.tick + ticks(trigger.cooldown_ms)
        run_steps(world, Cast(key, hero.id, 1, other.x, other.y, other.id, 0, indirect))


def _applies(world: World, hero: Hero, trigger: Trigger, other: Unit) -> bool:
    match trigger.only:
        case "always":
            return True
        case "calm" | "fighting":
            calm = world.tick - hero.combat_tick >= ticks(world.rules.combat.calm_ms)
            return calm == (trigger.only == "calm")
        case "wounded":
            return hero.health * 100 < hero.max_health * trigger.below_percent
        case "target_wounded":
            return other.health * 100 < other.max_health * trigger.below_percent
        case "sheltered":
            near = world.grid.near(hero.team, hero.x, hero.y, world.rules.combat.shelter_mm)
            accompanied = any(isinstance(unit, Hero) and unit is not hero for unit in near)
            return accompanied or world.rules.terrain.bush_at(hero.x, hero.y) != 0
