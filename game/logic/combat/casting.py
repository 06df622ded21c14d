"""A cast from its command, through the queue and the wind-up, to the ability's first step."""

from typing import Final

from game.logic.combat.ability_steps import run_steps
from game.logic.combat.actions import begin, chase, finish, interrupt
from game.logic.combat.cast_rules import (
    after_charge,
    aim_point,
    blocking_status,
    cast_refusal,
    cooldown_ticks,
    in_cast_range,
    is_cast_target,
)
from game.logic.combat.inventory import use_up
from game.logic.combat.recasts import end_recast, open_recast, start_recast
from game.logic.combat.reveal import end_stealth, reveal
from game.logic.combat.targeting import can_target
from game.logic.combat.toggles import switch_toggle
from game.logic.model.commands import Command, Slot
from game.logic.model.scene import Action, EventKind
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Recast
from game.logic.state.slots import ability_of, mana_cost
from game.logic.state.stats import control_status, cooldown_percent
from game.logic.state.structs import OWN_SLOTS, SLOTS, Cast, Order
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World

# A cast that is ordered during another, or just before a stun ends, waits this long for its turn.
_QUEUE_TICKS: Final = 8
_ESCAPE_MM: Final = 3000  # a chosen unit that gets this far out of range in the wind-up is missed


def can_cast(rules: Rules, hero: Hero, slot: int, tick: int) -> bool:
    """Whether the cast could start on this tick, given a target."""
    ability = ability_of(rules, hero, slot)
    return not _refusal(hero, ability, slot, tick) and not _must_wait(hero, ability, slot, tick)


def queue_cast(world: World, hero: Hero, command: Command, rewind_ms: int) -> bool:
    slot = command.slot
    if not 0 <= slot < SLOTS or (hero.cast is not None and hero.slot == slot):
        return False
    ability = ability_of(world.rules, hero, slot)
    if _refusal(hero, ability, slot, world.tick):
        return False
    target = 0
    if ability.aim in ("unit", "ally"):
        target = command.target or hero.id
        if _valid_target(world, hero, ability, target) is None:
            return False
    earlier = hero.queued_cast
    same_tick = hero.queued_until == world.tick + _QUEUE_TICKS
    if earlier is not None and same_tick and hero.queued_slot != slot and not hero.action:
        run_queued_cast(world, hero, earlier)  # or this one would replace it before it began
    hero.queued_cast = Cast(ability.key, hero.id, hero.ranks[slot], command.x, command.y, target)
    if ability.aim in ("point", "direction"):
        hero.queued_cast.rewind_ms = rewind_ms
    hero.queued_slot, hero.queued_chase = slot, False
    hero.queued_until = world.tick + _QUEUE_TICKS
    free = hero.forced_order is None or ability.cleanses  # or keys could cancel a taunt's attacks
    if free and (hero.action is Action.ATTACK or hero.action is Action.RECALL):
        interrupt(world, hero)
    return True


def run_queued_cast(world: World, hero: Hero, cast: Cast) -> bool:
    """Start the cast or walk toward its target. False if that leaves the hero to its order."""
    slot = hero.queued_slot
    ability = ability_of(world.rules, hero, slot)
    target = _valid_target(world, hero, ability, cast.target)
    # A change of form, or a recast, may have put another ability in the slot.
    lost = (target is None) if ability.aim in ("unit", "ally") else cast.target != 0
    cast.key = ability.key
    if lost or world.tick > hero.queued_until or _refusal(hero, ability, slot, world.tick):
        hero.queued_cast = None
        return False
    if _must_wait(hero, ability, slot, world.tick):
        return False
    if target is not None and not in_cast_range(ability, (hero.x, hero.y), target):
        hero.queued_until, hero.queued_chase = world.tick + _QUEUE_TICKS, True
        if hero.order is Order.MOVE:
            hero.order = Order.IDLE
        chase(world, hero, target)
        return True
    hero.queued_cast = None
    _begin_cast(world, hero, slot, cast, target)
    return hero.action is not Action.IDLE


def finish_cast(world: World, hero: Hero, cast: Cast) -> None:
    """End the wind-up and run the ability's steps, unless its target got away."""
    ability = world.rules.abilities[cast.key]
    if cast.target:
        target = _valid_target(world, hero, ability, cast.target)
        if target is None or not in_cast_range(ability, (hero.x, hero.y), target, _ESCAPE_MM):
            interrupt(world, hero)
            return
        cast.x, cast.y = target.x, target.y
    hero.cast = None
    finish(hero)
    use_up(world, hero, hero.slot)
    end_stealth(hero)
    aimed = hero.slot <= Slot.R and ability.aim not in ("self", "ally")
    if aimed and world.rules.terrain.bush_at(hero.x, hero.y):  # even if it misses
        reveal(world, hero)
    if ability.toggle_ms and not switch_toggle(world, hero, hero.slot, ability):
        return
    if isinstance(ability, Recast):
        end_recast(hero, hero.slot)
    if ability.recast and ability.recast.aim != "anchor" and hero.ranks[hero.slot]:
        start_recast(world, hero, hero.slot, ability.recast)
    run_steps(world, cast)


def end_toggles_and_recasts(hero: Hero) -> None:
    hero.toggles.clear()
    for slot in range(OWN_SLOTS):
        end_recast(hero, slot)


def _begin_cast(world: World, hero: Hero, slot: int, cast: Cast, target: Unit | None) -> None:
    ability, here = ability_of(world.rules, hero, slot), (hero.x, hero.y)
    if ability.aim == "anchor" and (window := open_recast(hero, slot)):
        cast.x, cast.y = window.anchor
        held = _valid_target(world, hero, ability, window.target)
        if held is not None and in_cast_range(ability, here, held):
            target, cast.target = held, held.id
    if target is not None:
        cast.x, cast.y = target.x, target.y
    else:
        cast.x, cast.y = aim_point(ability, here, hero.facing, (cast.x, cast.y))
    hero.mana -= 0 if slot in hero.toggles else ability.cost(cast.rank)
    if not isinstance(ability, Recast):
        _start_cooldown(world, hero, slot, ability, cast.rank)
    hero.cast, hero.slot = cast, slot
    if ability.channel:
        hero.order, hero.target = Order.HOLD, 0
        end_stealth(hero)
    if hero.order is not Order.MOVE:
        hero.route = ()
    action = Action.RECALL if ability.channel else Action.CAST
    begin(world, hero, action, ability.windup_ticks, (cast.x, cast.y))
    world.report(EventKind.CAST, hero.id, hero, slot, cast.key)
    if not ability.windup_ticks:
        finish_cast(world, hero, cast)


def _start_cooldown(world: World, hero: Hero, slot: int, ability: Ability, rank: int) -> None:
    whole = cooldown_ticks(ability, slot, rank, cooldown_percent(world.rules, hero))
    if ability.charges:
        hero.ready_ticks[slot], hero.full_ticks[slot] = after_charge(
            ability, hero.full_ticks[slot], hero.cooldown_ticks[slot], whole, world.tick
        )
    else:
        hero.ready_ticks[slot] = world.tick + whole
    hero.cooldown_ticks[slot] = whole


def _refusal(hero: Hero, ability: Ability, slot: int, tick: int) -> str | None:
    rank, wait_ticks = hero.ranks[slot], hero.ready_ticks[slot] - tick
    return cast_refusal(hero.alive, rank, wait_ticks, hero.mana, mana_cost(hero, ability, slot))


def _must_wait(hero: Hero, ability: Ability, slot: int, tick: int) -> bool:
    busy = hero.action is Action.CAST or hero.forced_move is not None
    return busy or blocking_status(ability, slot, control_status(hero, tick)) is not None


def _valid_target(world: World, hero: Hero, ability: Ability, unit_id: int) -> Unit | None:
    unit = world.units.get(unit_id)
    if unit is None:
        return None
    return unit if is_cast_target(ability, hero.team, unit, can_target(hero.team, unit)) else None
