"""Computes damage and effects, and queues them so that `resolve_hits` applies a tick's together."""

from collections.abc import Sequence

from game.logic.combat.marks import marks_on, remove_marks
from game.logic.combat.reveal import reveal
from game.logic.model.scene import TRAPS_AND_WARDS, EventKind
from game.logic.rules.effects import Damage, Detonate, Effect, Scaled
from game.logic.state.structs import Cast
from game.logic.state.units import Hero, Minion, Monster, Structure, Unit
from game.logic.state.world import PendingDamage, PendingEffect, World


def mitigated(amount: int, points: int) -> int:
    """What gets through armour or resistance: each point adds 1% to the health to be overcome."""
    return amount * 100 // (100 + points)


def defence(attacker: Hero | None, target: Unit, physical: bool) -> int:
    """The target's armour or resistance, less what the attacker penetrates."""
    whole = target.armour if physical else target.resistance
    if attacker is None:
        return whole
    percent = attacker.stats.armour_pen_percent if physical else attacker.stats.magic_pen_percent
    return whole * (100 - min(percent, 100)) // 100


def ability_damage(effect: Damage, caster: Hero, rank: int, target: Unit) -> int:
    amount = effect.amount(rank, caster.level, caster.stats)
    if isinstance(effect, Detonate):
        amount *= marks_on(target, caster)
    if isinstance(target, Hero):
        amount += (target.max_health - target.health) * effect.missing_percent // 100
    elif isinstance(target, Monster):
        amount += effect.monster_bonus
    return mitigated(amount, defence(caster, target, effect.type == "physical"))


def send_effects(world: World, cast: Cast, effects: Sequence[Effect], target: Unit) -> None:
    caster = world.by_seat[cast.source - 1]
    protected = not target.vulnerable and target.team != caster.team
    inert = isinstance(target, Structure) or target.kind in TRAPS_AND_WARDS
    if not target.alive or protected or inert:
        return
    # What a trigger deals fires no trigger, so every chain of reactions ends.
    trigger = "spell" if cast.key in world.rules.abilities else ""
    for effect in effects:
        if isinstance(effect, Detonate) and not marks_on(target, caster):
            continue
        if isinstance(effect, Damage):
            physical = effect.type == "physical"
            what = EventKind.PHYSICAL_DAMAGE if physical else EventKind.MAGIC_DAMAGE
            amount = ability_damage(effect, caster, cast.rank, target)
            hit = PendingDamage(cast.source, target, amount, what, cast.key, trigger, cast.indirect)
            world.pending_damage.append(hit)
            if isinstance(effect, Detonate):  # at once, so that no two steps spend the same marks
                remove_marks(target, caster)
        elif isinstance(effect, Scaled):
            amount = effect.amount(cast.rank, caster.level, caster.stats)
            world.pending_effects.append(PendingEffect(cast, target, effect, amount))
        else:
            world.pending_effects.append(PendingEffect(cast, target, effect, 0))


def send_attack(world: World, source: int, target: Unit, amount: int, critical: bool) -> None:
    if not target.vulnerable:
        return
    if target.kind in TRAPS_AND_WARDS:  # it fires no trigger, and steals no life
        reveal(world, target)
        hit = PendingDamage(source, target, 1, EventKind.PHYSICAL_DAMAGE, "", "")
        world.pending_damage.append(hit)
        return
    hero = world.hero(source)
    amount = mitigated(amount, defence(hero, target, True))
    if isinstance(target, Structure) and hero and not _escorted(world, target):
        amount = amount * world.rules.towers.unescorted_percent // 100
    what = EventKind.CRITICAL_DAMAGE if critical else EventKind.PHYSICAL_DAMAGE
    world.pending_damage.append(PendingDamage(source, target, amount, what, "", "hit"))


def _escorted(world: World, structure: Structure) -> bool:
    reach_mm = world.rules.towers.escort_mm
    near = world.grid.near(1 - structure.team, structure.x, structure.y, reach_mm)
    return any(isinstance(unit, Minion) for unit in near)
