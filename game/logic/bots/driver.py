"""Runs each team's planning and each bot's decision on the ticks when they are due."""

from game.logic.bots.decide import think
from game.logic.bots.perception import Perception
from game.logic.bots.pings import answer_ping
from game.logic.bots.squad import Member, Squad
from game.logic.bots.strategy import plan_team
from game.logic.model.commands import Command
from game.logic.model.scene import EventKind
from game.logic.state.world import World
from game.version import TEAM_SIZE


def bot_commands(world: World) -> list[tuple[int, Command]]:
    """(seat, command), all decided from the same world.

    Changes only the teams' plans and the heroes' memories, and adds the events of what bots say.
    """
    tick, levels = world.tick, world.rules.bots.levels
    perceptions: list[Perception | None] = [None, None]
    for team in (0, 1):
        if world.teams[team].plan.due_tick <= tick:
            squad = _squad(world, team)
            plan_team(squad)
            world.events += squad.callouts
            perceptions[team] = squad.perception
    if world.events:
        _hear_pings(world)
    commands: list[tuple[int, Command]] = []
    for hero in world.heroes:
        if hero.memory.think_tick <= tick and hero.bot and not hero.dummy:
            perception = perceptions[hero.team] or Perception(world, hero.team)
            perceptions[hero.team] = perception
            for order in think(perception, hero, hero.memory, levels[hero.bot_level]):
                commands.append((hero.seat, order))
    return commands


def _hear_pings(world: World) -> None:
    for ping in [event for event in world.events if event.what is EventKind.PING]:
        squad = _squad(world, (ping.source - 1) // TEAM_SIZE)
        answer_ping(squad, ping)
        world.events += squad.callouts


def _squad(world: World, team: int) -> Squad:
    perception, levels = Perception(world, team), world.rules.bots.levels
    bots = [hero for hero in perception.allies if hero.bot and not hero.dummy]
    members = [Member(hero, hero.memory, levels[hero.bot_level]) for hero in bots]
    return Squad(perception, world.teams[team].plan, members)
