"""Basic attacks, the same for every unit: a wind-up, then a melee hit or a missile."""

from typing import Final

from game.logic.combat.actions import begin, chase, finish, launch_missile
from game.logic.combat.damage import send_attack, send_effects
from game.logic.combat.reveal import end_stealth, reveal
from game.logic.combat.targeting import in_reach
from game.logic.model.scene import NEUTRAL, Action, Event, EventKind
from game.logic.rules.schema import Weapon
from game.logic.state.units import SUBTICKS, Hero, Placed, Structure, Unit
from game.logic.state.world import World
from game.version import TICK_RATE

_ESCAPE_MM: Final = 2000  # a target that gets this far out of reach during the wind-up is missed


def windup_ticks(weapon: Weapon, period_subticks: int) -> int:
    return max(period_subticks * weapon.windup_percent // (100 * SUBTICKS), 1)


def missile_step_mm(weapon: Weapon) -> int:
    """0 for a weapon that strikes at once."""
    return weapon.missile_mm_s and weapon.missile_mm_s // TICK_RATE + 1


def art_of(unit: Unit) -> str:
    return "tower" if unit.key.startswith("tower_") else _weapon_key(unit)


def _weapon_key(unit: Unit) -> str:
    return unit.form if isinstance(unit, Hero) and unit.form else unit.key


def attack_or_chase(world: World, unit: Unit, target: Unit) -> None:
    if in_reach(unit, target):
        start_attack(world, unit, target)
    else:
        chase(world, unit, target)


def start_attack(world: World, unit: Unit, target: Unit) -> None:
    """Stand, and start an attack if the last one's time is up."""
    unit.route = ()
    now = world.tick * SUBTICKS
    if unit.attack_ready > now:
        return
    # An unbroken run of attacks carries the fraction of a tick over, so all attack speed counts.
    unbroken = now - unit.attack_ready < SUBTICKS
    unit.attack_ready = (unit.attack_ready if unbroken else now) + unit.attack_period
    windup = windup_ticks(world.rules.weapons[_weapon_key(unit)], unit.attack_period)
    begin(world, unit, Action.ATTACK, windup, (target.x, target.y))


def finish_attack(world: World, unit: Unit) -> None:
    """End the wind-up: deal the damage or launch the missile."""
    finish(unit)
    target = world.units.get(unit.target)
    if target is None or not (
        target.alive and target.vulnerable and in_reach(unit, target, _ESCAPE_MM)
    ):
        unit.attack_ready = world.tick * SUBTICKS
        return
    amount, critical = _damage(world, unit, target)
    if target.team != NEUTRAL:
        reveal(world, unit)
    if unit.buffs:
        end_stealth(unit)
    art = art_of(unit)
    world.events.append(
        Event(EventKind.ATTACK, unit.id, target.id, unit.x, unit.y, 0, art, unit.seen_by)
    )
    if step_mm := missile_step_mm(world.rules.weapons[_weapon_key(unit)]):
        missile = launch_missile(world, unit, art, (target.x, target.y), step_mm)
        missile.target, missile.damage, missile.critical = target.id, amount, critical
        if isinstance(unit, Placed):
            missile.cast, missile.step = unit.cast, unit.step
    elif isinstance(unit, Placed):  # a summon's attack is its owner's ability
        world.report(EventKind.IMPACT, unit.id, target, 0, unit.cast.key)
        send_effects(world, unit.cast, world.rules.steps[unit.cast.key][unit.step].effects, target)
    else:
        world.report(EventKind.IMPACT, unit.id, target, 0, art)
        send_attack(world, unit.id, target, amount, critical)


def _damage(world: World, unit: Unit, target: Unit) -> tuple[int, bool]:
    if isinstance(unit, Hero):
        chance = 0 if isinstance(target, Structure) else unit.stats.crit_percent
        if chance and world.roll(100) < chance:
            return unit.attack * world.rules.combat.crit_damage_percent // 100, True
    elif isinstance(unit, Structure) and isinstance(target, Hero):
        heat, towers = unit.heat, world.rules.towers
        unit.heat = min(heat + 1, towers.max_heat)
        return unit.attack * (100 + heat * towers.heat_percent) // 100, False
    return unit.attack, False
