"""Runs each bot's decision on the ticks when it is due."""

from game.logic.bots.decide import PLAN_TICKS, think
from game.logic.bots.perception import Perception
from game.logic.bots.roles import first_role, track_human_lane
from game.logic.model.commands import Command
from game.logic.state.world import World
from game.version import TEAM_SIZE


def bot_commands(world: World) -> list[tuple[int, Command]]:
    """(seat, command), all decided from the same world. Changes only the heroes' memories."""
    commands: list[tuple[int, Command]] = []
    tick = world.tick
    for hero in world.heroes:
        memory = hero.memory
        if (memory.think_tick if hero.bot else memory.plan_tick) > tick or hero.dummy:
            continue
        perception = Perception(world, hero.team)
        if memory.lane_role is None:
            memory.lane_role = first_role(perception, hero)
            memory.rng = world.roll(1 << 32)
            # Mirrored seats decide on the same tick, and team-mates on different ticks.
            memory.think_tick = tick + 1 + hero.seat % TEAM_SIZE
        elif hero.bot:
            level = world.rules.bots.levels[hero.bot_level]
            for order in think(perception, hero, memory, level):
                commands.append((hero.seat, order))
        else:
            track_human_lane(perception, hero)
            memory.plan_tick = tick + PLAN_TICKS
    return commands
