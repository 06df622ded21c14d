"""Missiles in flight, and dashes, which hit what they pass in the same way."""

from typing import Final

from game.logic.combat.ability_steps import run_steps
from game.logic.combat.actions import end_forced_move
from game.logic.combat.damage import send_attack, send_effects
from game.logic.combat.lag_compensation import rewound_victims
from game.logic.combat.recasts import anchor_recast
from game.logic.combat.targeting import on_line, victims_near
from game.logic.model.geometry import approach, distance, distance_sq, toward, within
from game.logic.model.scene import EventKind, Point
from game.logic.rules.abilities import Dash, Homing, Skillshot
from game.logic.state.structs import Cast, ForcedMove, Missile
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World
from game.logic.systems.vision import report_impact

_MAX_TRACKING_MM: Final = 15_000  # a missile does not follow a target that goes this far in a tick


def fly_missiles(world: World) -> None:
    world.missiles = [missile for missile in world.missiles if _advance(world, missile)]


def land_dashes(world: World) -> None:
    """Runs once everyone has moved, so that a dash meets others where they now are."""
    moving = [(hero, hero.forced_move) for hero in world.heroes if hero.forced_move is not None]
    for hero, move in moving:
        if move.cast is not None and _dash_ends(world, hero, move, move.cast):
            end_forced_move(world, hero)
            run_steps(world, move.cast, move.step + 1)


def _advance(world: World, missile: Missile) -> bool:
    start = missile.x, missile.y
    if not missile.target:
        missile.x, missile.y = end = approach(start, missile.to, missile.step_mm)
        stopped = _skillshot_stops(world, missile, start, end)
        if missile.cast is not None and (stopped or end == missile.to):
            anchor_recast(world, missile.cast, end, missile.hit_ids[-1] if stopped else 0)
        return not stopped and end != missile.to
    target = world.units.get(missile.target)
    if target is None or not target.alive:
        return False
    if not target.vulnerable and target.team != missile.team:
        return False
    to = target.x, target.y
    if to != missile.to and not within(to, missile.to, _MAX_TRACKING_MM):
        return False
    missile.to = to
    gap_mm = distance(start, to)
    if gap_mm > missile.step_mm + target.radius:
        missile.x, missile.y = toward(start, to, missile.step_mm)
        return True
    if missile.cast is None:
        world.report(EventKind.IMPACT, missile.source, target, 0, missile.art)
        send_attack(world, missile.source, target, missile.damage, missile.critical)
    else:
        _hit(world, missile, missile.cast, target)
    return False


def _skillshot_stops(world: World, missile: Missile, start: Point, end: Point) -> bool:
    assert missile.cast is not None
    step = world.rules.steps[missile.cast.key][missile.step]
    assert isinstance(step, Skillshot)
    for unit in _swept(world, missile.cast, missile.team, start, end, missile.radius):
        if unit.id not in missile.hit_ids and (isinstance(unit, Hero) or not step.heroes_only):
            missile.hit_ids.append(unit.id)
            _hit(world, missile, missile.cast, unit)
            if not step.pierce:
                return True
    return False


def _hit(world: World, missile: Missile, cast: Cast, target: Unit) -> None:
    step = world.rules.steps[cast.key][missile.step]
    if isinstance(step, Skillshot | Homing) and step.blast_mm:
        report_impact(world, cast, target.x, target.y, step.blast_mm)
        for unit in victims_near(world, missile.team, target.x, target.y, step.blast_mm):
            send_effects(world, cast, step.effects, unit)
    else:
        world.report(EventKind.IMPACT, cast.source, target, 0, cast.key)
        send_effects(world, cast, step.effects, target)


def _dash_ends(world: World, hero: Hero, move: ForcedMove, cast: Cast) -> bool:
    step, here = world.rules.steps[cast.key][move.step], (hero.x, hero.y)
    if not isinstance(step, Dash):
        send_effects(world, cast, step.effects, hero)
    elif step.effects:
        for unit in _swept(world, cast, hero.team, move.passed, here, step.radius_mm):
            if unit.id not in move.hit_ids:
                move.hit_ids.append(unit.id)
                world.report(EventKind.IMPACT, hero.id, unit, 0, cast.key)
                send_effects(world, cast, step.effects, unit)
                if step.stops_at_hero and isinstance(unit, Hero):
                    return True
    return here == move.to


def _swept(
    world: World, cast: Cast, team: int, start: Point, end: Point, radius_mm: int
) -> list[Unit]:
    """The units that a moving disc hits, nearest to its start first."""
    near = rewound_victims(world, cast, team, end, distance(start, end) + radius_mm + 1)
    hit = on_line(near, start, end, radius_mm)
    order = sorted([(distance_sq(start, (unit.x, unit.y)), unit.id) for unit in hit])
    return [world.units[unit_id] for _, unit_id in order]
