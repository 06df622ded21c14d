"""Towers, cores and fountains shoot, and become vulnerable in order."""

from typing import Final

from game.logic.combat.actions import interrupt
from game.logic.combat.attacks import finish_attack, start_attack
from game.logic.combat.targeting import can_target, enemies_near, in_reach, nearest
from game.logic.model.scene import UnitKind
from game.logic.state.units import Hero, Minion, Structure, Unit
from game.logic.state.world import World

_SCAN_TICKS: Final = 4
_GUARD_MM: Final = 2000  # a tower defends an allied hero who is up to this far outside its range


def drive_towers(world: World) -> None:
    tick = world.tick
    offenders = [hero for hero in world.heroes if hero.offence_tick == tick - 1]
    scanning = tick % _SCAN_TICKS == 0
    busy = scanning or offenders
    for tower in world.structures if busy else [it for it in world.structures if it.target]:
        if not (tower.alive and tower.attack):
            continue
        if offenders:
            _target_offender(world, tower, offenders)
        if tower.action:
            if tower.strike_tick <= tick:
                finish_attack(world, tower)
            continue
        if not (scanning or tower.target):
            continue
        target = world.units.get(tower.target)
        if target is None or not (in_reach(tower, target) and can_target(tower.team, target)):
            target = _choose_target(world, tower)
            tower.target, tower.heat = target.id if target else 0, 0
        if target is not None:
            start_attack(world, tower, target)


def expose_next(world: World, fallen: Structure) -> None:
    for structure in world.structures:
        if structure.team == fallen.team:
            behind = structure.lane == fallen.lane and structure.tier == fallen.tier + 1
            if behind or (structure.kind is UnitKind.CORE and fallen.innermost):
                structure.vulnerable = True


def _choose_target(world: World, tower: Structure) -> Unit | None:
    x, y = tower.x, tower.y
    near = enemies_near(world, tower.team, x, y, tower.attack_range + tower.radius)
    if not near:
        return None
    return nearest([unit for unit in near if isinstance(unit, Minion)], x, y) or nearest(near, x, y)


def _target_offender(world: World, tower: Structure, offenders: list[Hero]) -> None:
    options = []
    for hero in offenders:
        if hero.team != tower.team and in_reach(tower, hero) and can_target(tower.team, hero):
            victim = world.hero(hero.offence_victim)
            if victim is not None and in_reach(tower, victim, _GUARD_MM):
                options.append(hero)
    offender = nearest(options, tower.x, tower.y) if options else None
    if offender is not None and world.hero(tower.target) is None:
        interrupt(world, tower)
        tower.target, tower.heat = offender.id, 0
