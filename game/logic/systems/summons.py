"""A summon fights near its owner, and otherwise follows."""

from typing import Final

from game.logic.combat.actions import chase, head_for, interrupt
from game.logic.combat.attacks import finish_attack, start_attack
from game.logic.combat.forced_orders import follow_forced_order
from game.logic.combat.lag_compensation import forget_position
from game.logic.combat.targeting import can_target, enemies_near, in_reach, is_victim, nearest
from game.logic.model.geometry import toward, within
from game.logic.model.scene import UnitKind
from game.logic.rules.abilities import Summon
from game.logic.state.units import Hero, Placed, Unit
from game.logic.state.world import World
from game.version import TICK_RATE

_THINK_TICKS: Final = 3
_NOTICE_MM: Final = 5000  # how far it looks for a target of its own
_FOCUS_TICKS: Final = 3 * TICK_RATE  # it stays on a hero for this long after its owner hurt that
_FOLLOW_MM: Final = 1600  # from its owner, where it comes to rest
_CATCH_UP_MM: Final = 2600  # it sets off again from this far


def drive_summons(world: World) -> None:
    tick = world.tick
    for summon in world.placed:
        if summon.kind is not UnitKind.SUMMON or summon.forced_move is not None:
            continue
        if summon.action:
            if summon.strike_tick <= tick:
                finish_attack(world, summon)
        elif summon.forced_order is not None:
            follow_forced_order(world, summon, summon.forced_order)
        elif summon.stunned_until <= tick:
            if (tick - summon.start_tick) % _THINK_TICKS == 0:
                _think(world, summon)
            target = world.units.get(summon.target)
            if target is not None and can_target(summon.team, target) and in_reach(summon, target):
                start_attack(world, summon, target)


def _think(world: World, summon: Placed) -> None:
    step, owner = world.rules.steps[summon.cast.key][summon.step], world.by_seat[summon.owner - 1]
    assert isinstance(step, Summon)
    here, home = (summon.x, summon.y), (owner.x, owner.y)
    if not within(here, home, 2 * step.leash_mm):  # its owner has recalled
        if owner.vulnerable:  # prediction keeps a hidden owner untargetable at the fountain
            _teleport(world, summon, owner)
        return
    target = _choose_target(world, summon, owner, step.leash_mm)
    summon.target = target.id if target else 0
    if target is not None:
        if not in_reach(summon, target):
            chase(world, summon, target)
    elif within(here, home, _FOLLOW_MM if summon.route else _CATCH_UP_MM):
        summon.route = ()
    else:
        head_for(world, summon, toward(home, here, _FOLLOW_MM))


def _choose_target(world: World, summon: Placed, owner: Hero, leash_mm: int) -> Unit | None:
    """The hero whom its owner last hurt, else its owner's target, its own, or the nearest enemy."""
    hurt = owner.offence_victim if world.tick - owner.offence_tick < _FOCUS_TICKS else 0
    for unit_id in (hurt, owner.target, summon.target):
        unit = world.units.get(unit_id)
        if unit is not None and _may_attack(unit, owner, leash_mm):
            return unit
    near = enemies_near(world, summon.team, summon.x, summon.y, _NOTICE_MM)
    return nearest([it for it in near if _may_attack(it, owner, leash_mm)], summon.x, summon.y)


def _may_attack(unit: Unit, owner: Hero, leash_mm: int) -> bool:
    leashed = within((unit.x, unit.y), (owner.x, owner.y), leash_mm)
    return leashed and can_target(owner.team, unit) and is_victim(unit)


def _teleport(world: World, summon: Placed, owner: Hero) -> None:
    """It is hidden until the fog next moves, or the enemy would be shown where its owner went."""
    interrupt(world, summon)
    beside = toward((owner.x, owner.y), (summon.x, summon.y), _FOLLOW_MM)
    summon.x, summon.y = world.rules.terrain.nearest_open(beside)
    summon.route, summon.target, summon.revealed_until = (), 0, 0
    summon.seen_by = 1 << summon.team
    world.grid.place(summon)
    forget_position(world, summon)
