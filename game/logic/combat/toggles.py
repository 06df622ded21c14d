"""Toggles: abilities that run again and again, at a cost each time, until they are turned off."""

from game.logic.combat.ability_steps import run_steps
from game.logic.rules.abilities import Ability
from game.logic.rules.values import ticks
from game.logic.state.slots import ability_of
from game.logic.state.structs import Cast
from game.logic.state.units import Hero
from game.logic.state.world import World


def switch_toggle(world: World, hero: Hero, slot: int, ability: Ability) -> bool:
    """Whether it is now on."""
    if hero.toggles.pop(slot, None) is not None:
        return False
    hero.toggles[slot] = world.tick + ticks(ability.toggle_ms)
    return True


def run_toggles(world: World, hero: Hero) -> None:
    """Crowd control does not stop one. Lack of mana does, and so does a form that lacks it."""
    for slot, due_tick in list(hero.toggles.items()):
        ability, rank = ability_of(world.rules, hero, slot), hero.ranks[slot]
        if not ability.toggle_ms or (due_tick <= world.tick and hero.mana < ability.cost(rank)):
            del hero.toggles[slot]
        elif due_tick <= world.tick:
            hero.mana -= ability.cost(rank)
            hero.toggles[slot] = world.tick + ticks(ability.toggle_ms)
            run_steps(world, Cast(ability.key, hero.id, rank, hero.x, hero.y))
