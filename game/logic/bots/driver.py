"""Lets each bot think when its turn comes."""

from game.logic.bots.decide import PLAN_TICKS, think
from game.logic.bots.perception import Perception
from game.logic.bots.roles import first_role, follow_person
from game.logic.model.commands import Command
from game.logic.state.world import World
from game.version import TEAM_SIZE


def bot_commands(world: World) -> list[tuple[int, Command]]:
    """(seat, command), all decided from the same world. Changes only the heroes' memories."""
    commands: list[tuple[int, Command]] = []
    for hero in world.heroes:
        memory = hero.memory
        if (memory.think_tick if hero.bot else memory.plan_tick) > world.tick:
            continue
        outlook = Perception(world, hero.team)
        if memory.post is None:
            memory.post = first_role(outlook, hero)
            memory.dice = world.roll(1 << 32)
            # Opposite numbers share a beat, and a team's five spread their thoughts over the ticks.
            memory.think_tick = world.tick + 1 + hero.seat % TEAM_SIZE
        elif hero.bot:
            level = world.rules.bots.levels[hero.bot_level]
            commands += [(hero.seat, order) for order in think(outlook, hero, memory, level)]
        else:
            follow_person(outlook, hero)
            memory.plan_tick = world.tick + PLAN_TICKS
    return commands
