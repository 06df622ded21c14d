"""Applies the tick's queued hits together: effects first, then damage, then triggers.

Amounts were fixed when they were queued, and nobody dies until the last is applied. So two heroes
can stun or kill each other, and it never matters whose id is lower.
"""

from typing import Final

from game.logic.combat.actions import interrupt, start_forced_move
from game.logic.combat.buffs import absorb, add_buff
from game.logic.combat.cleanse import cleanse
from game.logic.combat.forced_orders import start_forced_order
from game.logic.combat.reveal import reveal
from game.logic.combat.triggers import fire_triggers
from game.logic.model.geometry import distance, toward
from game.logic.model.scene import Action, EventKind
from game.logic.rules import effects
from game.logic.rules.values import ticks
from game.logic.state.stats import after_tenacity, after_wounds
from game.logic.state.structs import Buff, BuffKind, ForcedMove
from game.logic.state.units import Hero, Monster, Structure, Unit
from game.logic.state.world import PendingDamage, PendingEffect, World
from game.version import SEATS

_CONTROLS: Final = (
    effects.Stun,
    effects.Knockup,
    effects.Root,
    effects.Silence,
    effects.Hook,
    effects.Taunt,
    effects.Fear,
)


def resolve_hits(world: World) -> None:
    applied: list[PendingDamage] = []
    while world.pending_effects or world.pending_damage:
        pending, world.pending_effects = world.pending_effects, []
        for effect in sorted(pending, key=_effect_order) if len(pending) > 1 else pending:
            _apply_effect(world, effect)
        hits = [hit for hit in world.pending_damage if hit.target.vulnerable]
        world.pending_damage = []
        for hit in hits:
            _apply_damage(world, hit)
        for hit in hits:
            _steal_life(world, hit)
        for hit in hits:
            _fire_hit_triggers(world, hit)
        applied += hits
    fatal: dict[int, list[PendingDamage]] = {}
    for hit in applied:
        if hit.target.health <= 0:
            fatal.setdefault(hit.target.id, []).append(hit)
    world.dying = [(hits[0].target, _killer(world, hits)) for hits in fatal.values()]


def _effect_order(pending: PendingEffect) -> int:
    """Untargetability is first and a cleanse last, so each beats the same tick's crowd control."""
    if isinstance(pending.effect, effects.Untargetable):
        return 0
    return 2 if isinstance(pending.effect, effects.Cleanse) else 1


def _apply_effect(world: World, pending: PendingEffect) -> None:
    cast, unit, effect, amount = pending
    caster = world.by_seat[cast.source - 1]
    if not unit.vulnerable and unit.team != caster.team:
        return
    if isinstance(unit, Hero) and (unit.team != caster.team or cast.key in world.rules.abilities):
        unit.assist_ticks[caster.seat] = world.tick
    if unit.team == 1 - caster.team and not cast.indirect:
        reveal(world, caster)
    if isinstance(effect, effects.Heal):
        _heal(world, cast.source, unit, amount, cast.key)
        return
    if isinstance(effect, effects.Cleanse):
        cleanse(world, unit)
        return
    assert not isinstance(effect, effects.Damage)
    length_ticks = ticks(effect.duration_ms)
    if isinstance(effect, effects.SHORTENED_BY_TENACITY) and unit.team != caster.team:
        length_ticks = after_tenacity(unit, length_ticks)
    if isinstance(effect, _CONTROLS):
        if not (isinstance(unit, Monster) and world.rules.monsters[unit.key].boss):
            _apply_control(world, caster, unit, effect, length_ticks)
        return
    buff = Buff(cast.key, BuffKind.STEALTH, cast.source, world.tick, world.tick + length_ticks)
    buff.indirect, max_stacks = cast.indirect, 1
    match effect:
        case effects.Shield():
            buff.kind, buff.amount = BuffKind.SHIELD, amount
        case effects.Burn():
            buff.kind, buff.amount = BuffKind.BURN, amount
        case effects.Slow():
            buff.kind, buff.amount = BuffKind.SLOW, effect.percent
        case effects.TrueSight():
            buff.kind, buff.amount = BuffKind.TRUE_SIGHT, effect.radius_mm
        case effects.Wound():
            buff.kind, buff.amount = BuffKind.WOUND, effect.percent
        case effects.Boost():
            buff.kind, buff.amount, buff.stats = BuffKind.BOOST, 1, effect.at(cast.rank)
            max_stacks = effect.stacks
        case effects.Mark():
            buff.key, max_stacks = world.rules.heroes[caster.key].passive.key, effect.stacks
            buff.kind, buff.amount = BuffKind.MARK, min(effect.count, max_stacks)
        case effects.Untargetable():
            buff.kind, buff.amount = BuffKind.UNTARGETABLE, int(effect.ends_on_action)
    add_buff(world, unit, buff, max_stacks)


def _apply_control(
    world: World, caster: Hero, unit: Unit, effect: effects.Effect, length_ticks: int
) -> None:
    until = world.tick + 1 + length_ticks  # this tick's actions are already behind it
    if isinstance(effect, effects.Taunt | effects.Fear):
        start_forced_order(world, unit, caster, until, isinstance(effect, effects.Fear))
        return
    if isinstance(effect, effects.Silence):
        unit.silenced_until = max(unit.silenced_until, until)
        if unit.action is not Action.ATTACK:
            interrupt(world, unit)
        return
    unit.rooted_until = max(unit.rooted_until, until)
    if isinstance(effect, effects.Root):
        cast = unit.cast if isinstance(unit, Hero) else None
        if cast is not None and world.rules.abilities[cast.key].moves_caster:
            interrupt(world, unit)
        return
    unit.stunned_until = max(unit.stunned_until, until)
    interrupt(world, unit)
    if isinstance(effect, effects.Knockup):
        unit.airborne_until = max(unit.airborne_until, until)
        if unit.forced_move is not None and unit.forced_move.cast is not None:
            unit.forced_move = ForcedMove(world.rules.terrain.nearest_open((unit.x, unit.y)), 0)
    elif isinstance(effect, effects.Hook):
        here = unit.x, unit.y
        beside = toward((caster.x, caster.y), here, caster.radius + unit.radius)
        to = world.rules.terrain.nearest_open(beside)
        start_forced_move(world, unit, ForcedMove(to, distance(here, to) // length_ticks + 1))


def _heal(world: World, source: int, unit: Unit, amount: int, key: str) -> None:
    gained = min(after_wounds(unit, amount), unit.max_health - unit.health)
    if gained > 0:
        unit.health += gained
        if healer := world.hero(source):
            healer.healing += gained
        world.report(EventKind.HEAL, source, unit, gained, key)


def _apply_damage(world: World, hit: PendingDamage) -> None:
    source, unit, amount, what, key, _, indirect = hit
    unit.health -= absorb(unit, amount) if unit.buffs else amount
    world.report(what, source, unit, amount, key)
    if isinstance(unit, Hero):
        unit.combat_tick = world.tick
        unit.damage_taken += amount
        if unit.action is Action.RECALL:
            interrupt(world, unit)
    if source <= SEATS:
        hero = world.by_seat[source - 1]
        hero.combat_tick = world.tick
        if unit.team == 1 - hero.team and not indirect:
            reveal(world, hero)
        if isinstance(unit, Monster):
            unit.target = unit.target or source
        elif isinstance(unit, Hero) and unit.team != hero.team:
            hero.hero_damage += amount
            hero.offence_tick, hero.offence_victim = world.tick, unit.id
            unit.assist_ticks[hero.seat] = world.tick
        elif isinstance(unit, Structure):
            hero.tower_damage += amount


def _steal_life(world: World, hit: PendingDamage) -> None:
    if hit.source <= SEATS and hit.trigger == "hit" and not isinstance(hit.target, Structure):
        hero = world.by_seat[hit.source - 1]
        if hero.alive:
            _heal(world, hero.id, hero, hit.amount * hero.stats.life_steal_percent // 100, "")


def _fire_hit_triggers(world: World, hit: PendingDamage) -> None:
    if hit.source <= SEATS and hit.trigger:
        hero = world.by_seat[hit.source - 1]
        if hero.alive:
            fire_triggers(world, hero, hit.trigger, hit.target, hit.indirect)
    if isinstance(hit.target, Hero) and hit.trigger == "hit":
        attacker = world.units.get(hit.source)
        if attacker is not None:
            fire_triggers(world, hit.target, "struck", attacker)


def _killer(world: World, hits: list[PendingDamage]) -> int:
    """Of one tick's hits a hero's counts first, then the largest. Ties are broken at random."""
    best = max((hit.source <= SEATS, hit.amount) for hit in hits)
    tied = [hit.source for hit in hits if (hit.source <= SEATS, hit.amount) == best]
    return tied[world.roll(len(tied))] if len(tied) > 1 else tied[0]
