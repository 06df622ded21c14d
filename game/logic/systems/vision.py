"""Fog of war: each team's vision of the map, and from that each unit's `seen_by`."""

from collections.abc import Iterable
from typing import Final

from game.logic.combat.targeting import AnyUnit, in_circle
from game.logic.map.line_of_sight import VISION_CELL_MM
from game.logic.model.geometry import within
from game.logic.model.scene import Event, EventKind, UnitKind
from game.logic.rules import Rules
from game.logic.state.stats import is_stealthed
from game.logic.state.structs import BuffKind, Cast
from game.logic.state.units import Hero, Monster, Unit
from game.logic.state.world import EVERYONE, World

# Fog moves five times a second. Heroes are checked against it each tick, since they can teleport.
FOG_PERIOD_TICKS: Final = 3
_HERO: Final = UnitKind.HERO
_MINION: Final = UnitKind.MINION
_SUMMON: Final = UnitKind.SUMMON
_TRAP: Final = UnitKind.TRAP
_WARD: Final = UnitKind.WARD


def update_vision(world: World) -> None:
    if world.tick % FOG_PERIOD_TICKS == 0:
        for side, team in enumerate(world.teams):
            team.vision = vision_map(world.rules, world.units.values(), side)
        _mark_seen(world, world.minions)
        if world.placed:
            _mark_placed(world)
        for monster in world.monsters:
            monster.seen_by = _teams_seeing_monster(world, monster) if monster.alive else 0
    _mark_seen(world, world.heroes)
    for hero in world.heroes:
        if hero.seen_by == EVERYONE and is_stealthed(hero) and not _is_detected(world, hero):
            hero.seen_by = 1 << hero.team


def teams_seeing(world: World, x: int, y: int) -> int:
    """As `seen_by`, for any point."""
    terrain = world.rules.terrain
    if not (0 <= x < terrain.size_mm and 0 <= y < terrain.size_mm):
        return 0
    cell = terrain.vision_cell(x, y)
    byte, bit = cell >> 3, cell & 7
    first, second = world.teams
    return first.vision[byte] >> bit & 1 | (second.vision[byte] >> bit & 1) << 1


def teams_seeing_circle(world: World, x: int, y: int, radius_mm: int) -> int:
    seen_by = teams_seeing(world, x, y)
    for dx, dy in ((radius_mm, 0), (0, radius_mm), (-radius_mm, 0), (0, -radius_mm)):
        seen_by |= teams_seeing(world, x + dx, y + dy)
    return seen_by


def report_impact(world: World, cast: Cast, x: int, y: int, radius_mm: int) -> None:
    seen_by = teams_seeing_circle(world, x, y, radius_mm) | 1 << world.by_seat[cast.source - 1].team
    world.events.append(Event(EventKind.IMPACT, cast.source, 0, x, y, radius_mm, cast.key, seen_by))


def vision_map(rules: Rules, units: Iterable[AnyUnit], team: int) -> bytes:
    """What the team's living units see. State sync derives it too, and so need not send it."""
    sight, ranges = rules.terrain.line_of_sight, rules.vision
    hero_mm, minion_mm, structure_mm = ranges.hero_mm, ranges.minion_mm, ranges.structure_mm
    moving, fixed, wards = [], [], []
    for unit in units:
        if unit.team == team and unit.health > 0:
            if unit.kind is _MINION or unit.kind is _SUMMON:
                moving.append(sight.eye(unit.x, unit.y, minion_mm))
            elif unit.kind is _HERO:
                moving.append(sight.eye(unit.x, unit.y, hero_mm))
            elif unit.kind is _WARD:
                wards.append(sight.eye(unit.x, unit.y, ranges.ward_mm))
            elif unit.kind is not _TRAP:
                fixed.append(sight.eye(unit.x, unit.y, structure_mm))
    return sight.team_vision(moving, fixed, wards)


def _mark_seen(world: World, units: Iterable[Unit]) -> None:
    """A team always sees its own, so only the enemy's vision is looked at."""
    tick, side = world.tick, world.rules.terrain.vision_cells
    enemy_vision = [world.teams[1].vision, world.teams[0].vision]
    for unit in units:
        team, cell = unit.team, unit.y // VISION_CELL_MM * side + unit.x // VISION_CELL_MM
        seen = enemy_vision[team][cell >> 3] >> (cell & 7) & 1 != 0 or unit.revealed_until > tick
        unit.seen_by = EVERYONE if seen else 1 << team


def _teams_seeing_monster(world: World, monster: Monster) -> int:
    """It also shows itself to the team that it fights."""
    victim = world.hero(monster.target) if monster.target else None
    return teams_seeing(world, monster.x, monster.y) | (1 << victim.team if victim else 0)


def _is_detected(world: World, hero: Hero) -> bool:
    near = in_circle(world.heroes, (hero.x, hero.y), world.rules.vision.stealth_mm)
    if any(other.team != hero.team and other.alive for other in near):
        return True
    return _in_true_sight(hero, _true_sight(world))


def _mark_placed(world: World) -> None:
    """True sight finds a trap or a ward even under fog, and so does hitting it."""
    _mark_seen(world, [unit for unit in world.placed if not unit.stealthed])
    circles = _true_sight(world)
    for unit in world.placed:
        if circles and unit.kind is not _SUMMON and _in_true_sight(unit, circles):
            unit.seen_by = EVERYONE
        elif unit.stealthed:
            unit.seen_by = EVERYONE if unit.revealed_until > world.tick else 1 << unit.team


def _true_sight(world: World) -> list[tuple[Unit, int]]:
    """Each unit that has it, with its radius."""
    circles: list[tuple[Unit, int]] = [
        (hero, buff.amount)
        for hero in world.heroes
        for buff in hero.buffs
        if buff.kind is BuffKind.TRUE_SIGHT
    ]
    return circles + [(ward, ward.true_sight_mm) for ward in world.placed if ward.true_sight_mm]


def _in_true_sight(unit: Unit, circles: list[tuple[Unit, int]]) -> bool:
    at = unit.x, unit.y
    return any(it.team != unit.team and within(at, (it.x, it.y), mm) for it, mm in circles)
