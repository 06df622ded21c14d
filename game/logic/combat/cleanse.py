"""The `cleanse` effect."""

from typing import Final

from game.logic.combat.forced_orders import end_forced_order
from game.logic.state.stats import refresh_speed
from game.logic.state.structs import BuffKind
from game.logic.state.units import Unit
from game.logic.state.world import World

_REMOVED: Final = (BuffKind.SLOW, BuffKind.BURN, BuffKind.WOUND)


def cleanse(world: World, unit: Unit) -> None:
    """A knock-up is a stun too, and it lasts until the unit lands.

    It does nothing in stasis, where the unit would be free to act while nothing can hit it.
    """
    if not unit.vulnerable and unit.stunned_until > world.tick:
        return
    end_forced_order(world, unit)
    landing = max(unit.airborne_until, world.tick)
    unit.stunned_until = min(unit.stunned_until, landing)
    unit.rooted_until = min(unit.rooted_until, landing)
    unit.silenced_until = min(unit.silenced_until, world.tick)
    unit.buffs = [buff for buff in unit.buffs if buff.kind not in _REMOVED]
    refresh_speed(world.rules, unit)
