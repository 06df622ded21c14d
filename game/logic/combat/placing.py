"""Puts summons, traps and wards on the map."""

from bisect import insort
from operator import attrgetter
from typing import Final

from msgspec.structs import replace

from game.logic.model.geometry import Point, distance, toward
from game.logic.model.scene import UnitKind
from game.logic.rules.abilities import Placement, Summon, Trap, Ward
from game.logic.rules.limits import MAX_PLACED_PER_HERO
from game.logic.rules.values import ticks
from game.logic.state.stats import attack_period
from game.logic.state.structs import Cast
from game.logic.state.units import Hero, Placed
from game.logic.state.world import FIRST_PLACED_ID, PLACED_IDS_PER_SEAT, World, reindex_placed
from game.version import TICK_RATE

_BY_ID: Final = attrgetter("id")
_BY_AGE: Final = attrgetter("start_tick")
_OVERSHOOT_MM: Final = 1000  # how far past the aim a unit may land, to be out of rock


def place_units(world: World, cast: Cast, index: int, step: Placement) -> None:
    """Several stand in a row, from the aim back toward the caster."""
    hero, terrain = world.by_seat[cast.source - 1], world.rules.terrain
    here = terrain.nearest_open((hero.x, hero.y))
    aim = (cast.x, cast.y) if step.at == "aim" else here
    apart_mm = 2 * world.rules.unit_specs[step.unit].radius_mm
    reach_mm = distance(here, aim) + _OVERSHOOT_MM
    for number in range(step.count if isinstance(step, Summon) else 1):
        place = terrain.landing(here, toward(aim, here, number * apart_mm), reach_mm)
        unit = _new_unit(world, hero, cast, index, step, place)
        _make_room(world, unit, step.at_most)
        insort(world.placed, unit, key=_BY_ID)
        world.units[unit.id] = unit
        if unit.kind is UnitKind.SUMMON:
            world.grid.place(unit)
    reindex_placed(world)


def _new_unit(
    world: World, hero: Hero, cast: Cast, index: int, step: Placement, place: Point
) -> Placed:
    spec = world.rules.unit_specs[step.unit]
    if isinstance(step, Summon):
        health = max(step.health.amount(cast.rank, hero.level, hero.stats), 1)
    else:
        health = step.hits if isinstance(step, Trap | Ward) else 1
    return Placed(
        id=_free_id(world, hero.seat, place),
        kind=step.kind,
        key=step.unit,
        team=hero.team,
        x=place[0],
        y=place[1],
        radius=spec.radius_mm,
        health=health,
        max_health=health,
        armour=spec.armour,
        resistance=spec.resistance,
        attack_range=spec.weapon.range_mm,
        attack_period=attack_period(spec.weapon.period_ms),
        step_mm=spec.speed_mm_s // TICK_RATE,
        seen_by=1 << hero.team,
        owner=hero.id,
        cast=replace(cast, indirect=True),
        step=index,
        start_tick=world.tick,
        armed_tick=world.tick + (ticks(step.arm_ms) if isinstance(step, Trap) else 0),
        end_tick=world.tick + ticks(step.duration_ms),
        stealthed=isinstance(step, Trap | Ward) and step.stealthed,
        true_sight_mm=step.true_sight_mm if isinstance(step, Ward) else 0,
    )


def _free_id(world: World, seat: int, place: Point) -> int:
    """A hash of the place. A counter would tell the enemy how many it has not seen."""
    x, y = place
    first, number = FIRST_PLACED_ID + seat * PLACED_IDS_PER_SEAT, x * y + x + y
    while first + number % PLACED_IDS_PER_SEAT in world.units:
        number += 1
    return first + number % PLACED_IDS_PER_SEAT


def _make_room(world: World, new: Placed, at_most: int) -> None:
    """End the oldest. A hero's wards count together, and its summons and traps by ability."""
    owned = [it for it in world.placed if it.owner == new.owner and it.end_tick > world.tick]
    owned.sort(key=_BY_AGE, reverse=True)
    alike = [
        it
        for it in owned
        if it.kind is new.kind and (it.kind is UnitKind.WARD or it.cast.key == new.cast.key)
    ]
    for unit in alike[at_most - 1 :] or owned[MAX_PLACED_PER_HERO - 1 :]:
        unit.end_tick = world.tick
