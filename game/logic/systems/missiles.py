"""Missiles in flight, and dashes, which hit what they pass in the same way."""

from game.logic.combat.ability_steps import run_steps
from game.logic.combat.actions import touch_down
from game.logic.combat.damage import send_attack, send_effects
from game.logic.combat.targeting import on_line, victims_near
from game.logic.model.geometry import approach, distance, distance_sq, within
from game.logic.model.scene import EventKind, Point
from game.logic.rules.abilities import Dash, Homing, Skillshot
from game.logic.state.units import Cast, ForcedMove, Hero, Unit
from game.logic.state.world import Missile, World
from game.logic.systems.vision import report_impact

_SHAKEN_OFF_MM = 15_000  # a missile does not follow a target that goes this far in one tick


def fly_missiles(world: World) -> None:
    world.missiles = [missile for missile in world.missiles if _flies_on(world, missile)]


def land_dashes(world: World) -> None:
    """Runs once everyone has moved, so that a dash meets others where they now are."""
    flying = [(hero, hero.flight) for hero in world.heroes if hero.flight is not None]
    for hero, flight in flying:
        if flight.cast is not None and _dash_ends(world, hero, flight, flight.cast):
            touch_down(world, hero)
            run_steps(world, flight.cast, flight.step + 1)


def _flies_on(world: World, missile: Missile) -> bool:
    start = missile.x, missile.y
    if not missile.target:
        missile.x, missile.y = end = approach(start, missile.to, missile.step_mm)
        return not _skillshot_stops(world, missile, start, end) and end != missile.to
    target = world.units.get(missile.target)
    if target is None or not target.alive:
        return False
    to = target.x, target.y
    if to != missile.to and not within(to, missile.to, _SHAKEN_OFF_MM):
        return False
    missile.to = to
    gap_mm = distance(start, to)
    if gap_mm > missile.step_mm + target.radius:
        missile.x, missile.y = approach(start, to, missile.step_mm)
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
    for unit in _swept(world, missile.team, start, end, missile.radius):
        if unit.id not in missile.touched and (isinstance(unit, Hero) or not step.heroes_only):
            missile.touched.append(unit.id)
            _hit(world, missile, missile.cast, unit)
            if not step.pierce:
                return True
    return False


def _hit(world: World, missile: Missile, cast: Cast, target: Unit) -> None:
    step = world.rules.steps[cast.key][missile.step]
    assert isinstance(step, Skillshot | Homing)
    if step.blast_mm:
        report_impact(world, cast, target.x, target.y, step.blast_mm)
        for unit in victims_near(world, missile.team, target.x, target.y, step.blast_mm):
            send_effects(world, cast, step.effects, unit)
    else:
        world.report(EventKind.IMPACT, cast.source, target, 0, cast.key)
        send_effects(world, cast, step.effects, target)


def _dash_ends(world: World, hero: Hero, flight: ForcedMove, cast: Cast) -> bool:
    step, here = world.rules.steps[cast.key][flight.step], (hero.x, hero.y)
    if not isinstance(step, Dash):
        send_effects(world, cast, step.effects, hero)
    elif step.effects:
        for unit in _swept(world, hero.team, flight.passed, here, step.radius_mm):
            if unit.id not in flight.touched:
                flight.touched.append(unit.id)
                world.report(EventKind.IMPACT, hero.id, unit, 0, cast.key)
                send_effects(world, cast, step.effects, unit)
                if step.stops_at_hero and isinstance(unit, Hero):
                    return True
    return here == flight.to


def _swept(world: World, team: int, start: Point, end: Point, radius_mm: int) -> list[Unit]:
    """Whom a disc touches on its way, the first first."""
    near = victims_near(world, team, *end, distance(start, end) + radius_mm + 1)
    touched = on_line(near, start, end, radius_mm)
    return sorted(touched, key=lambda unit: (distance_sq(start, (unit.x, unit.y)), unit.id))
