"""Minions, monsters and structures get their numbers from a Body in the rules."""

from typing import Any, TypeVar

from game.logic.model.scene import Point, UnitKind
from game.logic.state.stats import attack_period
from game.logic.state.units import Unit
from game.logic.state.world import World
from game.version import TICK_RATE

U = TypeVar("U", bound=Unit)


def spawn_unit(
    world: World, cls: type[U], kind: UnitKind, key: str, team: int, place: Point, **own: Any
) -> U:
    """A new unit, entered in `world.units`."""
    body = world.rules.bodies[key]
    unit = cls(
        id=world.new_id(),
        kind=kind,
        key=key,
        team=team,
        x=place[0],
        y=place[1],
        radius=body.radius_mm,
        health=body.health,
        max_health=body.health,
        attack=body.attack,
        armour=body.armour,
        resistance=body.resistance,
        attack_range=body.weapon.range_mm,
        attack_period=attack_period(body.weapon.period_ms),
        step_mm=body.speed_mm_s // TICK_RATE,
        **own,
    )
    world.units[unit.id] = unit
    return unit


def grow(world: World, unit: Unit, bonus_percent: int = 0) -> None:
    """Give it full health, and the strength that its kind has at this minute of the match."""
    body = world.rules.bodies[unit.key]
    percent = 100 + body.growth_percent * (world.tick // (60 * TICK_RATE))
    percent = percent * (100 + bonus_percent) // 100
    unit.health = unit.max_health = body.health * percent // 100
    unit.attack = body.attack * percent // 100
