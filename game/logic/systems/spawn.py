"""Creates minions, monsters and structures from their UnitSpec in the rules."""

from typing import Any, TypeVar

from game.logic.model.scene import Point, UnitKind
from game.logic.state.stats import attack_period
from game.logic.state.units import Unit
from game.logic.state.world import World, reindex_placed
from game.version import TICK_RATE

U = TypeVar("U", bound=Unit)


def spawn_unit(
    world: World, cls: type[U], kind: UnitKind, key: str, team: int, place: Point, **own: Any
) -> U:
    """A new unit, entered in `world.units` and the grid."""
    spec = world.rules.unit_specs[key]
    unit = cls(
        id=world.new_id(),
        kind=kind,
        key=key,
        team=team,
        x=place[0],
        y=place[1],
        radius=spec.radius_mm,
        health=spec.health,
        max_health=spec.health,
        attack=spec.attack,
        armour=spec.armour,
        resistance=spec.resistance,
        attack_range=spec.weapon.range_mm,
        attack_period=attack_period(spec.weapon.period_ms),
        step_mm=spec.speed_mm_s // TICK_RATE,
        **own,
    )
    world.units[unit.id] = unit
    reindex_placed(world)
    world.grid.place(unit)
    return unit


def apply_growth(world: World, unit: Unit, bonus_percent: int = 0) -> None:
    """Give it full health, and the strength that its kind has at this minute of the match."""
    spec = world.rules.unit_specs[unit.key]
    percent = 100 + spec.growth_percent * (world.tick // (60 * TICK_RATE))
    percent = percent * (100 + bonus_percent) // 100
    unit.health = unit.max_health = spec.health * percent // 100
    unit.attack = spec.attack * percent // 100
