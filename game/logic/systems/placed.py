"""Summons, traps and wards: traps spring, and all three leave when their time is up."""

from game.logic.combat.damage import send_effects
from game.logic.combat.targeting import is_victim, nearest, victims_near
from game.logic.model.geometry import within
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules.abilities import Trap
from game.logic.state.units import Placed, Unit
from game.logic.state.world import World
from game.logic.systems.vision import report_impact


def spring_traps(world: World) -> None:
    """An armed trap springs when an enemy hero touches it."""
    for trap in world.placed:
        if trap.kind is UnitKind.TRAP and trap.armed_tick <= world.tick < trap.end_tick:
            touching = [
                hero
                for hero in world.heroes
                if hero.team != trap.team
                and within((hero.x, hero.y), (trap.x, trap.y), hero.radius + trap.radius)
                and hero.alive
                and is_victim(hero)
            ]
            if touching and (victim := nearest(touching, trap.x, trap.y)):
                _spring(world, trap, victim)


def expire_placed(world: World) -> None:
    """A summon also leaves when its owner dies."""
    ended = [
        unit
        for unit in world.placed
        if unit.end_tick <= world.tick
        or (unit.kind is UnitKind.SUMMON and not world.by_seat[unit.owner - 1].alive)
    ]
    for unit in ended:
        world.report(EventKind.DEATH, 0, unit, 0, unit.key)
        remove_placed(world, unit)


def remove_placed(world: World, unit: Placed) -> None:
    unit.alive = False
    world.placed = [other for other in world.placed if other is not unit]
    del world.units[unit.id]
    world.grid.remove(unit)


def _spring(world: World, trap: Placed, victim: Unit) -> None:
    step = world.rules.steps[trap.cast.key][trap.step]
    assert isinstance(step, Trap)
    trap.end_tick = world.tick
    blast_mm = max(step.blast_mm, trap.radius)
    report_impact(world, trap.cast, trap.x, trap.y, blast_mm)
    near = victims_near(world, trap.team, trap.x, trap.y, blast_mm) if step.blast_mm else [victim]
    for unit in near:
        send_effects(world, trap.cast, step.effects, unit)
