"""Runs the steps of an ability or a trigger."""

from typing import Final

from game.logic.combat.actions import launch_missile, start_forced_move
from game.logic.combat.cast_rules import full_range
from game.logic.combat.damage import send_effects
from game.logic.combat.forms import transform
from game.logic.combat.placing import place_units
from game.logic.combat.walls import raise_wall, standing_barriers
from game.logic.map.barriers import Barriers, last_free, outside
from game.logic.map.terrain import Terrain
from game.logic.model.geometry import distance, toward
from game.logic.model.scene import EventKind, Point, UnitKind
from game.logic.rules.abilities import (
    SHAPES,
    Area,
    Blink,
    Caster,
    Dash,
    Placement,
    Skillshot,
    Target,
    Transform,
    Wall,
)
from game.logic.rules.values import ticks
from game.logic.state.structs import Cast, ForcedMove, Zone
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World
from game.version import TICK_RATE

_LINGER_TICKS: Final = 4  # an area that strikes once stays this long, to be drawn
_GAP_MM: Final = 200  # between a hero and the unit that it dashed or blinked to
_OVERSHOOT_MM: Final = 500  # how far past its range a jump may land, to clear a wall


def run_steps(world: World, cast: Cast, first: int = 0) -> None:
    hero = world.by_seat[cast.source - 1]
    target = world.units.get(cast.target)
    steps = world.rules.steps[cast.key]
    for index in range(first, len(steps)):
        step = steps[index]
        if isinstance(step, Dash | Blink):
            start_forced_move(world, hero, _forced_move(world, hero, target, cast, index, step))
            return  # the rest run when it lands
        if isinstance(step, Area):
            for centre in _summons_of(world, hero) if step.at == "summons" else [hero]:
                world.zones.append(_zone(world, cast, index, step, centre))
        elif isinstance(step, Placement):
            place_units(world, cast, index, step)
        elif isinstance(step, Wall):
            raise_wall(world, cast, index, step)
        elif isinstance(step, Caster):
            if isinstance(step, Transform):
                transform(world, hero, cast, step)
            if cast.key in world.rules.abilities:
                world.report(EventKind.IMPACT, hero.id, hero, 0, cast.key)
            send_effects(world, cast, step.effects, hero)
        elif isinstance(step, Skillshot):
            end = range_end(world, hero, cast)
            shot = launch_missile(world, hero, cast.key, end, step.speed_mm_s // TICK_RATE)
            shot.cast, shot.step, shot.radius = cast, index, step.radius_mm
        elif target is None or not target.alive:
            continue
        elif isinstance(step, Target):
            world.report(EventKind.IMPACT, hero.id, target, 0, cast.key)
            send_effects(world, cast, step.effects, target)
        else:
            end = target.x, target.y
            shot = launch_missile(world, hero, cast.key, end, step.speed_mm_s // TICK_RATE)
            shot.cast, shot.step, shot.target = cast, index, target.id


def range_end(world: World, hero: Hero, cast: Cast) -> Point:
    ability = world.rules.abilities[cast.key]
    return full_range(ability, (hero.x, hero.y), hero.facing, (cast.x, cast.y))


def landing(
    terrain: Terrain, barriers: Barriers, range_mm: int, step: Dash | Blink, here: Point, aim: Point
) -> Point:
    """Where a dash or a blink from `here` ends. Prediction asks too."""
    reach_mm = max(range_mm, distance(here, aim)) + _OVERSHOOT_MM
    if isinstance(step, Dash):
        if step.backward:
            aim = toward(here, aim, -distance(here, aim))
        if not step.over_walls:
            return last_free(terrain, barriers, here, terrain.last_open(here, aim))
    return outside(terrain, barriers, terrain.landing(here, aim, reach_mm))


def beside(step: Dash | Blink, here: Point, unit: Point, radii_mm: int) -> Point:
    """A dash to a unit aims just before it, and a blink just behind."""
    gap_mm = radii_mm + _GAP_MM
    return toward(unit, here, -gap_mm if isinstance(step, Blink) else gap_mm)


def jump_step_mm(step: Dash | Blink) -> int:
    """How far it carries the caster in a tick. 0 arrives at once."""
    return step.speed_mm_s // TICK_RATE if isinstance(step, Dash) else 0


def _summons_of(world: World, hero: Hero) -> list[Unit]:
    return [it for it in world.placed if it.owner == hero.id and it.kind is UnitKind.SUMMON]


def _zone(world: World, cast: Cast, index: int, area: Area, centre: Unit) -> Zone:
    hero = world.by_seat[cast.source - 1]
    if area.shape == "circle":
        origin = end = (cast.x, cast.y) if area.at == "aim" else (centre.x, centre.y)
    else:
        origin, end = (hero.x, hero.y), range_end(world, hero, cast)
    # Triggers run after this tick's zones have pulsed.
    strike_tick = world.tick + max(ticks(area.delay_ms), cast.key in world.rules.triggers)
    length_ticks = area.pulses * ticks(area.period_ms) if area.pulses > 1 else _LINGER_TICKS
    return Zone(
        id=world.new_effect_id(),
        team=hero.team,
        shape=SHAPES[area.shape],
        x=origin[0],
        y=origin[1],
        to=end,
        radius=area.radius_mm,
        start_tick=world.tick,
        strike_tick=strike_tick,
        end_tick=strike_tick + length_ticks,
        cast=cast,
        step=index,
    )


def _forced_move(
    world: World, hero: Hero, target: Unit | None, cast: Cast, index: int, step: Dash | Blink
) -> ForcedMove:
    terrain = world.rules.terrain
    here, aim = (hero.x, hero.y), (cast.x, cast.y)
    if target is not None and target is not hero:
        aim = beside(step, here, aim, hero.radius + target.radius)
    if isinstance(step, Blink) and step.home:
        to = terrain.spawn_points[hero.seat]
    else:
        range_mm = world.rules.abilities[cast.key].range_mm
        to = landing(terrain, standing_barriers(world), range_mm, step, here, aim)
    return ForcedMove(to, jump_step_mm(step), cast, index)
