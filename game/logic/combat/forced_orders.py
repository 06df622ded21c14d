"""Taunts and fears. A player's orders are kept meanwhile, and followed once it is over."""

from typing import Final

from game.logic.combat.actions import interrupt
from game.logic.combat.attacks import attack_or_chase
from game.logic.combat.reveal import reveal
from game.logic.model.geometry import Point, toward
from game.logic.model.scene import NEUTRAL, Action
from game.logic.state.stats import is_stealthed
from game.logic.state.structs import ForcedOrder
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World

_LONGEST_ROUTE_TICKS: Final = 30  # further ahead than anything is predicted


def start_forced_order(world: World, unit: Unit, caster: Hero, until: int, feared: bool) -> None:
    """It breaks a wind-up, lets a dash finish, and replaces an earlier taunt or fear."""
    if unit.team == caster.team:
        return
    interrupt(world, unit)
    earlier = unit.forced_order
    ordered_target = unit.target if earlier is None else earlier.ordered_target
    if unit.team == NEUTRAL:  # a monster without a target would not walk home
        ordered_target = caster.id
    away = _away_from(caster, unit) if feared else None
    unit.forced_order = ForcedOrder(caster.id, until, away, ordered_target)
    unit.target, unit.route = 0 if feared else caster.id, ()


def end_forced_order(world: World, unit: Unit) -> None:
    order = unit.forced_order
    if order is None:
        return
    if unit.action is Action.ATTACK and unit.target != order.ordered_target:
        interrupt(world, unit)
    unit.forced_order, unit.target, unit.route = None, order.ordered_target, ()


def follow_forced_order(world: World, unit: Unit, order: ForcedOrder) -> None:
    """A taunt ends early if its caster dies, or can no longer be attacked."""
    caster = world.by_seat[order.source - 1]
    attackable = caster.alive and caster.vulnerable and not is_stealthed(caster)
    if order.until <= world.tick or (order.away is None and not attackable):
        end_forced_order(world, unit)
    elif unit.action or unit.stunned_until > world.tick:
        return
    elif order.away is None:
        reveal(world, caster)
        attack_or_chase(world, unit, caster)
    else:
        _flee(world, unit, order.away, min(order.until - world.tick, _LONGEST_ROUTE_TICKS))


def _away_from(caster: Hero, unit: Unit) -> Point:
    away = unit.x - caster.x, unit.y - caster.y
    return caster.facing if away == (0, 0) else away


def _flee(world: World, unit: Unit, away: Point, left_ticks: int) -> None:
    """The route ends where the fear will, or at a wall, so prediction can simply follow it."""
    here = unit.x, unit.y
    end = toward(here, (unit.x + away[0], unit.y + away[1]), unit.step_mm * left_ticks)
    unit.heading = world.rules.terrain.last_open(here, end)
    unit.route = () if unit.heading == here else (unit.heading,)
