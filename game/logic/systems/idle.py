"""A bot stands in for a player who gives no command for a while, until their next one.

The log already says who acted when, so this needs no message and is the same under every scheme.
"""

from game.logic.model.commands import Frame
from game.logic.rules.values import ticks
from game.logic.state.world import World
from game.version import TICK_RATE


def track_idle(world: World, frame: Frame) -> None:
    """Runs before the frame is applied, so the command that ends a stand-in is the player's."""
    for seat, _ in frame:
        for hero in world.heroes:
            if hero.seat == seat and hero.idle_ticks:
                hero.idle_ticks, hero.bot = 0, False
    if world.tick % TICK_RATE == 0 and world.rules.idle_ms:
        for hero in world.heroes:
            if hero.alive and not hero.bot:  # the dead have nothing to do
                hero.idle_ticks += TICK_RATE
                hero.bot = hero.idle_ticks > ticks(world.rules.idle_ms)
