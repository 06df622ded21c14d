"""Advances each hero's wind-up, queued cast and standing order."""

from typing import Final

from game.logic.combat.actions import replan
from game.logic.combat.attacks import attack_or_chase, finish_attack
from game.logic.combat.casting import finish_cast, run_queued_cast
from game.logic.combat.forced_orders import follow_forced_order
from game.logic.combat.recasts import age_recasts
from game.logic.combat.targeting import ACQUIRE_MM, can_target, find_target, idle_target, in_reach
from game.logic.combat.toggles import run_toggles
from game.logic.state.structs import Cast, Order
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World

_SCAN_TICKS: Final = 3
_MOVE: Final = Order.MOVE  # looking a member up on its enum is slow
_HOLD: Final = Order.HOLD


def drive_heroes(world: World) -> None:
    tick = world.tick
    for hero in world.heroes:
        if not hero.alive:
            continue
        if hero.action and hero.strike_tick <= tick and hero.forced_move is None:
            if hero.cast is None:
                finish_attack(world, hero)
            else:
                finish_cast(world, hero, hero.cast)
        if hero.recasts:
            age_recasts(world, hero)
        if hero.toggles:
            run_toggles(world, hero)
        queued = hero.queued_cast
        if hero.forced_order is not None and not _is_cleanse(world, queued):
            follow_forced_order(world, hero, hero.forced_order)
        if hero.action or (queued is not None and run_queued_cast(world, hero, queued)):
            continue
        if hero.stunned_until <= tick and hero.forced_order is None:
            _run_order(world, hero)


def _is_cleanse(world: World, queued: Cast | None) -> bool:
    """It goes before a taunt's next attack, whose wind-up would hold it back."""
    return queued is not None and world.rules.abilities[queued.key].cleanses


def _run_order(world: World, hero: Hero) -> None:
    order = hero.order
    if order is _MOVE:
        _walk_to_goal(world, hero)
    elif order is not _HOLD:
        target = _keep_target(world, hero)
        if target is None and world.tick % _SCAN_TICKS == 0:
            seeks = order is Order.ATTACK_MOVE
            target = find_target(world, hero) if seeks else idle_target(world, hero)
        hero.target = target.id if target else 0
        if target is not None:
            attack_or_chase(world, hero, target)
        elif order is Order.ATTACK_MOVE:
            _walk_to_goal(world, hero)


def _walk_to_goal(world: World, hero: Hero) -> None:
    """A dash, a hook or a fight may have taken the route away."""
    if not hero.route or hero.heading != hero.goal:
        replan(world, hero, hero.goal)
        if not hero.route:
            hero.order = Order.IDLE


def _keep_target(world: World, hero: Hero) -> Unit | None:
    target = world.units.get(hero.target)
    if target is not None and can_target(hero.team, target):
        if hero.order is Order.ATTACK:
            return target
        if in_reach(hero, target, ACQUIRE_MM if hero.order is Order.ATTACK_MOVE else 0):
            return target
    if hero.order is Order.ATTACK:
        hero.order = Order.IDLE
        if target is None or not target.alive:  # else it walks on to where it last saw it
            hero.route = ()
    return None
