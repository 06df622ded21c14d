"""Everything that set out this tick lands together: help and control, damage, then reactions.

Amounts were fixed when they set out, and nobody dies before the last has landed. So two heroes can
stun or kill each other, and it never matters whose id is lower.
"""

from game.logic.combat.actions import interrupt, take_off
from game.logic.combat.buffs import absorb, add_buff
from game.logic.combat.triggers import set_off
from game.logic.model.geometry import distance, toward
from game.logic.model.scene import Action, EventKind
from game.logic.rules import effects
from game.logic.rules.values import ticks
from game.logic.state.units import Buff, BuffKind, ForcedMove, Hero, Monster, Structure, Unit
from game.logic.state.world import PendingDamage, PendingEffect, World
from game.version import SEATS

_CONTROLS = (effects.Stun, effects.Knockup, effects.Root, effects.Silence, effects.Hook)


def resolve_hits(world: World) -> None:
    landed: list[PendingDamage] = []
    while world.touches or world.blows:
        touches, world.touches = world.touches, []
        for touch in touches:
            _touch(world, touch)
        blows, world.blows = world.blows, []
        for blow in blows:
            _hurt(world, blow)
        for blow in blows:
            _steal_life(world, blow)
        for blow in blows:
            _provoke(world, blow)
        landed += blows
    fatal: dict[int, list[PendingDamage]] = {}
    for blow in landed:
        if blow.target.health <= 0:
            fatal.setdefault(blow.target.id, []).append(blow)
    world.dying = [(blows[0].target, _killer(world, blows)) for blows in fatal.values()]


def _touch(world: World, touch: PendingEffect) -> None:
    cast, unit, effect, amount = touch
    caster = world.heroes[cast.source - 1]
    if isinstance(unit, Hero) and (unit.team != caster.team or cast.key in world.rules.abilities):
        unit.touched_ticks[caster.seat] = world.tick
    if isinstance(effect, effects.Heal):
        _heal(world, cast.source, unit, amount, cast.key)
        return
    assert not isinstance(effect, effects.Damage)
    length_ticks = ticks(effect.duration_ms)
    if isinstance(effect, _CONTROLS):
        if not (isinstance(unit, Monster) and world.rules.monsters[unit.key].boss):
            _control(world, caster, unit, effect, length_ticks)
        return
    buff = Buff(cast.key, BuffKind.STEALTH, cast.source, world.tick, world.tick + length_ticks)
    max_stacks = 1
    match effect:
        case effects.Shield():
            buff.kind, buff.amount = BuffKind.SHIELD, amount
        case effects.Burn():
            buff.kind, buff.amount = BuffKind.BURN, amount
        case effects.Slow():
            buff.kind, buff.amount = BuffKind.SLOW, effect.percent
        case effects.Boost():
            buff.kind, buff.amount, buff.stats = BuffKind.BOOST, 1, effect.at(cast.rank)
            max_stacks = effect.stacks
    add_buff(world, unit, buff, max_stacks)


def _control(
    world: World, caster: Hero, unit: Unit, effect: effects.Effect, length_ticks: int
) -> None:
    until = world.tick + 1 + length_ticks  # this tick's actions are already behind it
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
        if unit.flight is not None and unit.flight.cast is not None:
            unit.flight = ForcedMove(world.rules.terrain.nearest_open((unit.x, unit.y)), 0)
    elif isinstance(effect, effects.Hook):
        here = unit.x, unit.y
        beside = toward((caster.x, caster.y), here, caster.radius + unit.radius)
        to = world.rules.terrain.nearest_open(beside)
        take_off(world, unit, ForcedMove(to, distance(here, to) // length_ticks + 1))


def _heal(world: World, source: int, unit: Unit, amount: int, key: str) -> None:
    gained = min(amount, unit.max_health - unit.health)
    if gained > 0:
        unit.health += gained
        world.report(EventKind.HEAL, source, unit, gained, key)


def _hurt(world: World, blow: PendingDamage) -> None:
    source, unit, amount, what, key, _ = blow
    if not unit.vulnerable:
        return
    unit.health -= absorb(unit, amount) if unit.buffs else amount
    world.report(what, source, unit, amount, key)
    if isinstance(unit, Hero):
        unit.combat_tick = world.tick
        if unit.action is Action.RECALL:
            interrupt(world, unit)
    if source <= SEATS:
        hero = world.heroes[source - 1]
        hero.combat_tick = world.tick
        if isinstance(unit, Monster):
            unit.target = unit.target or source
        elif isinstance(unit, Hero) and unit.team != hero.team:
            hero.hero_damage += amount
            hero.offence_tick, hero.offence_victim = world.tick, unit.id
            unit.touched_ticks[hero.seat] = world.tick


def _steal_life(world: World, blow: PendingDamage) -> None:
    if blow.source <= SEATS and blow.provokes == "hit" and not isinstance(blow.target, Structure):
        hero = world.heroes[blow.source - 1]
        if hero.alive:
            _heal(world, hero.id, hero, blow.amount * hero.stats.life_steal_percent // 100, "")


def _provoke(world: World, blow: PendingDamage) -> None:
    if blow.source <= SEATS and blow.provokes:
        hero = world.heroes[blow.source - 1]
        if hero.alive:
            set_off(world, hero, blow.provokes, blow.target)
    if isinstance(blow.target, Hero) and blow.provokes == "hit":
        attacker = world.units.get(blow.source)
        if attacker is not None:
            set_off(world, blow.target, "struck", attacker)


def _killer(world: World, blows: list[PendingDamage]) -> int:
    """Of one tick's blows a hero's counts first, then the hardest, and then the dice decide."""
    best = max((blow.source <= SEATS, blow.amount) for blow in blows)
    tied = [blow.source for blow in blows if (blow.source <= SEATS, blow.amount) == best]
    return tied[world.roll(len(tied))] if len(tied) > 1 else tied[0]
