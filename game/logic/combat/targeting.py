"""Who may be chosen as a target, and who is in reach."""

from collections.abc import Iterable
from typing import TypeVar

from game.logic.model.scene import NEUTRAL
from game.logic.state.units import Structure, Unit
from game.logic.state.world import World

U = TypeVar("U", bound=Unit)


def can_target(team: int, unit: Unit) -> bool:
    return unit.alive and unit.vulnerable and unit.team != team and unit.seen_by >> team & 1 == 1


def in_reach(unit: Unit, target: Unit, slack_mm: int = 0) -> bool:
    """Of its basic attack, which is measured from edge to edge."""
    dx, dy = target.x - unit.x, target.y - unit.y
    reach = unit.attack_range + unit.radius + target.radius + slack_mm
    return dx * dx + dy * dy <= reach * reach


def enemies_near(world: World, team: int, x: int, y: int, reach_mm: int) -> list[Unit]:
    """The other team's units that this one can target."""
    bit = 1 << team
    near = world.grid.near(1 - team, x, y, reach_mm)
    return [unit for unit in near if unit.seen_by & bit and unit.vulnerable] if near else near


def victims_near(world: World, team: int, x: int, y: int, reach_mm: int) -> list[Unit]:
    """Whom the team's abilities hit there: monsters and hidden enemies too, but no structure."""
    near = world.grid.near(1 - team, x, y, reach_mm) + world.grid.near(NEUTRAL, x, y, reach_mm)
    return [unit for unit in near if unit.vulnerable and not isinstance(unit, Structure)]


def nearest(units: Iterable[U], x: int, y: int) -> U | None:
    best, best_sq = None, 0
    for unit in units:
        dx, dy = unit.x - x, unit.y - y
        away_sq = dx * dx + dy * dy
        if best is None or away_sq < best_sq or (away_sq == best_sq and unit.id < best.id):
            best, best_sq = unit, away_sq
    return best
