"""Commands, from players and bots alike. One that is illegal when it runs changes nothing."""

from typing import Final

from game.logic.combat.actions import head_for, interrupt
from game.logic.combat.casting import queue_cast
from game.logic.combat.lag_compensation import rewind_ms
from game.logic.combat.targeting import can_target, find_target
from game.logic.model.commands import Command, CommandKind, Frame, decode
from game.logic.model.scene import Action
from game.logic.state.structs import Order
from game.logic.state.units import Hero
from game.logic.state.world import World
from game.logic.systems.pings import ping
from game.logic.systems.practice import apply_practice
from game.logic.systems.progression import learn
from game.logic.systems.shop import buy, sell
from game.logic.systems.surrender import vote
from game.version import TICK_RATE

# A cast that an outage delayed for longer than this is dropped: its aim is out of date.
MAX_CAST_AGE_TICKS: Final = TICK_RATE


def apply_frame(world: World, frame: Frame) -> None:
    for seat, entry in frame:
        hero = world.by_seat.get(seat)
        if hero is None:
            continue
        if isinstance(entry, bool):
            if not entry and not hero.bot:
                hero.left_tick = world.tick
            hero.bot = not entry
        elif not _apply_encoded(world, hero, entry):
            world.refused.append(seat)


def _apply_encoded(world: World, hero: Hero, data: bytes) -> bool:
    decoded = decode(data, world.tick)
    if decoded is None:
        return False
    command, age_ticks = decoded
    stale = command.kind is CommandKind.CAST and age_ticks > MAX_CAST_AGE_TICKS
    return not stale and apply_command(world, hero, command, age_ticks)


def apply_command(world: World, hero: Hero, command: Command, age_ticks: int = 0) -> bool:
    """Whether the command was legal."""
    match command.kind:
        case CommandKind.MOVE | CommandKind.ATTACK_MOVE:
            return hero.alive and _move(world, hero, command)
        case CommandKind.ATTACK:
            return hero.alive and _attack(world, hero, command.target)
        case CommandKind.STOP:
            return hero.alive and _set_order(world, hero, Order.HOLD, 0)
        case CommandKind.CAST:
            return queue_cast(world, hero, command, rewind_ms(world, command, age_ticks))
        case CommandKind.LEARN:
            return learn(world.rules, hero, command.slot)
        case CommandKind.BUY:
            return buy(world, hero, command.target)
        case CommandKind.SELL:
            return sell(world, hero, command.slot)
        case CommandKind.SURRENDER:
            return vote(world, hero, command.slot == 1)
        case CommandKind.PRACTICE:
            return apply_practice(world, hero, command.slot, command.target)
        case CommandKind.PING:
            return ping(world, hero, command, age_ticks)


def _move(world: World, hero: Hero, command: Command) -> bool:
    hero.goal = world.rules.terrain.nearest_open((command.x, command.y))
    if command.kind is CommandKind.ATTACK_MOVE:
        target = find_target(world, hero)
        return _set_order(world, hero, Order.ATTACK_MOVE, target.id if target else 0)
    _set_order(world, hero, Order.MOVE, 0)
    if hero.forced_move is None and hero.forced_order is None:
        head_for(world, hero, hero.goal)
    return True


def _attack(world: World, hero: Hero, unit_id: int) -> bool:
    target = world.units.get(unit_id)
    if target is None or not can_target(hero.team, target):
        return False
    return _set_order(world, hero, Order.ATTACK, unit_id)


def _set_order(world: World, hero: Hero, order: Order, target: int) -> bool:
    """A new order breaks a recall, and an attack on anyone else, but no cast."""
    if hero.forced_order is not None:
        hero.order, hero.forced_order.ordered_target = order, target
        return True
    if hero.action is Action.RECALL or (hero.action is Action.ATTACK and target != hero.target):
        interrupt(world, hero)
    if not hero.route:
        hero.push = None  # it was making room, and prediction would not expect that of a run
    if not target or target != hero.target:
        hero.route = ()
    # Holding the button to steer must not swallow a cast, but it does call off a walk into range.
    if hero.queued_cast is not None and hero.queued_chase:
        hero.queued_cast = None
    hero.order, hero.target = order, target
    return True
