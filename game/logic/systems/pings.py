"""Pings are commands, so every peer's bots hear one on the same tick."""

from typing import Final

from game.logic.model.callouts import PingKind, after_ping
from game.logic.model.commands import Command
from game.logic.model.scene import Event, EventKind
from game.logic.state.units import Hero
from game.logic.state.world import World
from game.version import TICK_RATE

MAX_PING_AGE_TICKS: Final = 3 * TICK_RATE  # one that an outage delayed for longer would mislead


def ping(world: World, hero: Hero, command: Command, age_ticks: int) -> bool:
    """The dead may ping too. Only the hero's team sees the event."""
    refilled_tick = after_ping(hero.pings_refilled_tick, world.tick)
    if refilled_tick is None or command.slot >= len(PingKind) or age_ticks > MAX_PING_AGE_TICKS:
        return False
    hero.pings_refilled_tick = refilled_tick
    edge_mm = world.rules.terrain.size_mm - 1
    x, y = min(command.x, edge_mm), min(command.y, edge_mm)
    world.events.append(Event(EventKind.PING, hero.id, 0, x, y, command.slot, "", 1 << hero.team))
    return True
