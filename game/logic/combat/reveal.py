"""What gives a hidden unit away. `systems/vision.py` turns that into who sees it."""

from game.logic.rules.values import ticks
from game.logic.state.stats import refresh_targetable
from game.logic.state.structs import Buff, BuffKind
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World


def reveal(world: World, unit: Unit) -> None:
    """Show the unit to the enemy for a moment, in a bush or in fog. Stealth still hides it."""
    if unit.alive:
        unit.revealed_until = world.tick + ticks(world.rules.vision.reveal_ms)


def end_stealth(unit: Unit) -> None:
    """Every attack and every cast does this. It also ends untargetability that says so."""
    unit.buffs = [buff for buff in unit.buffs if not _ends_on_action(buff)]
    if not unit.vulnerable and isinstance(unit, Hero):
        refresh_targetable(unit)


def _ends_on_action(buff: Buff) -> bool:
    return buff.kind is BuffKind.STEALTH or (buff.kind is BuffKind.UNTARGETABLE and buff.amount > 0)
