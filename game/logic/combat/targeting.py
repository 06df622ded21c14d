"""Target selection and range queries. Those that take AnyUnit also serve prediction and the HUD."""

from collections.abc import Iterable
from typing import Final, TypeVar

from game.logic.model.geometry import Point, segment_distance_sq, within
from game.logic.model.scene import NEUTRAL, TRAPS_AND_WARDS, Action, Status, UnitScene
from game.logic.state.stats import is_stealthed
from game.logic.state.units import Hero, Structure, Unit
from game.logic.state.world import World

AnyUnit = Unit | UnitScene  # both have an id, a team, a position, a radius, a range and a target
U = TypeVar("U", bound=AnyUnit)

ACQUIRE_MM: Final = 1500  # how far beyond its reach an attack-move looks for a target
_CAMP_MM: Final = 3000  # an attack-move wakes only monsters that are this near to its goal


def can_target(team: int, unit: Unit) -> bool:
    return unit.alive and unit.vulnerable and unit.team != team and unit.seen_by >> team & 1 == 1


def can_attack(me: UnitScene, unit: UnitScene) -> bool:
    """`can_target` for a team's view of a scene, in which every unit is visible."""
    protected = unit.action == Action.DEAD or unit.status & Status.INVULNERABLE.value
    return unit.team != me.team and not protected


def attack_move_target(hero: AnyUnit, goal: Point, targetable: Iterable[U]) -> U | None:
    """The nearest unit close to its reach. A monster counts only if awake or near the goal."""
    options = [
        unit
        for unit in targetable
        if in_reach(hero, unit, ACQUIRE_MM)
        and unit.kind not in TRAPS_AND_WARDS
        and (unit.team != NEUTRAL or unit.target or within((unit.x, unit.y), goal, _CAMP_MM))
    ]
    return nearest(options, hero.x, hero.y)


def in_reach(unit: AnyUnit, target: AnyUnit, slack_mm: int = 0) -> bool:
    """Whether the target is in basic attack range, which is measured from edge to edge."""
    dx, dy = target.x - unit.x, target.y - unit.y
    reach = unit.attack_range + unit.radius + target.radius + slack_mm
    return dx * dx + dy * dy <= reach * reach


def enemies_near(world: World, team: int, x: int, y: int, reach_mm: int) -> list[Unit]:
    """The other team's units that this one can target."""
    bit = 1 << team
    near = world.grid.near(1 - team, x, y, reach_mm)
    return [unit for unit in near if unit.seen_by & bit and unit.vulnerable] if near else near


def find_target(world: World, hero: Hero) -> Unit | None:
    """The unit that the hero's attack-move stops for."""
    around = hero.x, hero.y, hero.attack_range + hero.radius + ACQUIRE_MM
    near = world.grid.near(1 - hero.team, *around) + world.grid.near(NEUTRAL, *around)
    return attack_move_target(hero, hero.goal, [u for u in near if can_target(hero.team, u)])


def idle_target(world: World, hero: Hero) -> Unit | None:
    """An idle hero attacks what is in reach, unless that would give it away."""
    hidden = is_stealthed(hero) or not hero.vulnerable
    if hero.route or hidden or world.rules.terrain.bush_at(hero.x, hero.y):
        return None
    near = enemies_near(world, hero.team, hero.x, hero.y, hero.attack_range + hero.radius)
    return nearest(near, hero.x, hero.y)


def victims_near(world: World, team: int, x: int, y: int, reach_mm: int) -> list[Unit]:
    """Whom the team's abilities hit there: monsters and hidden enemies too."""
    near = world.grid.near(1 - team, x, y, reach_mm) + world.grid.near(NEUTRAL, x, y, reach_mm)
    return [unit for unit in near if is_victim(unit)]


def is_victim(unit: Unit) -> bool:
    return unit.vulnerable and not isinstance(unit, Structure) and unit.kind not in TRAPS_AND_WARDS


def in_circle(units: Iterable[U], centre: Point, radius_mm: int) -> list[U]:
    """The units whose centres lie within the circle."""
    (x, y), limit = centre, radius_mm * radius_mm
    return [u for u in units if (u.x - x) * (u.x - x) + (u.y - y) * (u.y - y) <= limit]


def on_line(units: Iterable[U], a: Point, b: Point, side_mm: int) -> list[U]:
    """The units that touch a line from `a` to `b` which is `side_mm` wide to each side."""
    return [u for u in units if segment_distance_sq((u.x, u.y), a, b) <= (side_mm + u.radius) ** 2]


def nearest(units: Iterable[U], x: int, y: int) -> U | None:
    best, best_sq = None, 0
    for unit in units:
        dx, dy = unit.x - x, unit.y - y
        away_sq = dx * dx + dy * dy
        if best is None or away_sq < best_sq or (away_sq == best_sq and unit.id < best.id):
            best, best_sq = unit, away_sq
    return best
