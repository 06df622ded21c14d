"""What gives a hidden unit away. `systems/vision.py` turns that into who sees it."""

from game.logic.rules.values import ticks
from game.logic.state.units import BuffKind, Unit
from game.logic.state.world import World


def reveal(world: World, unit: Unit) -> None:
    """Show the unit to the enemy for a moment, in a bush or in fog. Stealth still hides it."""
    if unit.alive:
        unit.revealed_until = world.tick + ticks(world.rules.vision.reveal_ms)


def end_stealth(unit: Unit) -> None:
    """Every attack and every cast does this."""
    unit.buffs = [buff for buff in unit.buffs if buff.kind is not BuffKind.STEALTH]
