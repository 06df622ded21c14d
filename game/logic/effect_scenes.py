"""Builds the effects of a scene: zones, walls, telegraphs, recasts' anchors and missiles."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from game.logic.combat.ability_steps import range_end
from game.logic.model.scene import (
    NEUTRAL,
    EffectScene,
    Shape,
    arrival_tick,
)
from game.logic.state.structs import Missile, RecastWindow, Wall, Zone
from game.logic.state.units import (
    Hero,
)
from game.logic.state.world import World
from game.logic.systems.vision import teams_seeing, teams_seeing_circle
from game.logic.systems.walls import teams_seeing_wall
from game.logic.systems.zones import area_of
from game.version import SEATS

# Reading an enum's member and calling a NamedTuple's constructor are slow.
_MISSILE: Final = Shape.MISSILE
_new: Final = tuple.__new__
_ANCHOR_MM: Final = 700  # the radius of the circle that shows it


def build_effects(world: World) -> tuple[EffectScene, ...]:
    effects = [_zone(world, zone) for zone in world.zones if not area_of(world, zone).unseen]
    for wall in world.walls:
        effects += _wall(world, wall)
    effects += _telegraphs(world)
    for hero in world.heroes:
        if hero.recasts:
            effects += [_anchor(world, hero, window) for window in hero.recasts if window.id]
    effects += [_missile(world, missile) for missile in world.missiles]
    return tuple(effects)


def _missile(world: World, missile: Missile) -> EffectScene:
    x, y, to, start = missile.x, missile.y, missile.to, missile.start_tick
    own = 0 if missile.team == NEUTRAL else 1 << missile.team
    fields = (
        missile.id,
        missile.art,
        _MISSILE,
        missile.team,
        missile.source,
        x,
        y,
        to[0],
        to[1],
        missile.radius,
        start,
        start,
        arrival_tick(world.tick, (x, y), to, missile.step_mm),
        own | teams_seeing(world, x, y),
        missile.target,
        missile.step_mm,
    )
    return _new(EffectScene, fields)


def _zone(world: World, zone: Zone) -> EffectScene:
    seen_by = teams_seeing_circle(world, zone.x, zone.y, zone.radius)
    seen_by |= teams_seeing(world, *zone.to)
    return EffectScene(
        zone.id,
        zone.cast.key,
        zone.shape,
        zone.team,
        zone.cast.source,
        zone.x,
        zone.y,
        *zone.to,
        zone.radius,
        zone.start_tick,
        zone.strike_tick,
        zone.end_tick,
        seen_by | 1 << zone.team,
    )


def _wall(world: World, wall: Wall) -> list[EffectScene]:
    head = wall.cast.key, Shape.WALL, wall.team, wall.cast.source
    ticks, seen_by = (
        (wall.start_tick, wall.strike_tick, wall.end_tick),
        teams_seeing_wall(world, wall),
    )
    return [
        EffectScene(wall.id + number, *head, *start, *end, wall.radius, *ticks, seen_by)
        for number, (start, end) in enumerate(pairwise(wall.points))
    ]


def _anchor(world: World, hero: Hero, window: RecastWindow) -> EffectScene:
    """Where a recast will go. In a unit, it is hidden whenever that is."""
    (x, y), unit = window.anchor, world.units.get(window.target)
    return EffectScene(
        window.id,
        window.key,
        Shape.CIRCLE,
        hero.team,
        hero.id,
        x,
        y,
        x,
        y,
        _ANCHOR_MM,
        window.start_tick,
        window.start_tick,
        window.end_tick,
        (unit.seen_by if unit else teams_seeing(world, x, y)) | 1 << hero.team,
    )


def _telegraphs(world: World) -> Iterator[EffectScene]:
    """Warnings of where a wind-up or a leap will strike. Their ids are negative."""
    for hero in world.heroes:
        cast = hero.cast or (hero.forced_move.cast if hero.forced_move else None)
        if cast is None:
            continue
        ability = world.rules.abilities[cast.key]
        shape, radius_mm = ability.footprint
        on_landing = shape is Shape.CIRCLE and not ability.strikes_from_start
        if not radius_mm or (hero.forced_move and not on_landing):
            continue
        origin, end = (hero.x, hero.y), range_end(world, hero, cast)
        if ability.strikes_from_start:
            end = origin
        elif on_landing:
            origin = end = hero.forced_move.to if hero.forced_move else (cast.x, cast.y)
        yield EffectScene(
            -(hero.action_tick * SEATS + hero.id),
            cast.key,
            shape,
            hero.team,
            hero.id,
            *origin,
            *end,
            radius_mm,
            hero.action_tick,
            hero.strike_tick + 1,
            hero.strike_tick + 1,
            hero.seen_by,
        )
