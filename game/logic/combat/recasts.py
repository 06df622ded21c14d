"""Recast windows: for a while after a cast, its slot holds the ability that follows it."""

from game.logic.combat.targeting import can_target
from game.logic.model.geometry import Point
from game.logic.rules.abilities import Recast
from game.logic.rules.values import ticks
from game.logic.state.structs import Cast, RecastWindow
from game.logic.state.units import Hero
from game.logic.state.world import World


def open_recast(hero: Hero, slot: int) -> RecastWindow | None:
    for window in hero.recasts:
        if window.slot == slot:
            return window
    return None


def start_recast(world: World, hero: Hero, slot: int, recast: Recast) -> RecastWindow:
    """The first cast's ready tick waits in `full_ticks` until the window closes."""
    end_recast(hero, slot)
    window = RecastWindow(slot, recast.key, 0, world.tick, world.tick + ticks(recast.window_ms))
    hero.recasts.append(window)
    hero.full_ticks[slot] = hero.ready_ticks[slot]
    hero.ready_ticks[slot] = world.tick + recast.cooldown_ticks(hero.ranks[slot])
    return window


def end_recast(hero: Hero, slot: int) -> None:
    if window := open_recast(hero, slot):
        hero.recasts.remove(window)
        hero.ready_ticks[slot], hero.full_ticks[slot] = hero.full_ticks[slot], 0


def anchor_recast(world: World, cast: Cast, anchor: Point, target: int) -> None:
    """A skillshot has stopped. Its caster may have died or changed hero since it cast it."""
    recast, hero = world.rules.abilities[cast.key].recast, world.by_seat[cast.source - 1]
    slot = world.rules.own_slots[hero.key].get(cast.key)
    if recast and recast.aim == "anchor" and hero.alive and slot is not None and hero.ranks[slot]:
        window = start_recast(world, hero, slot, recast)
        window.id, window.anchor, window.target = world.new_effect_id(), anchor, target


def age_recasts(world: World, hero: Hero) -> None:
    for window in list(hero.recasts):
        winding_up = hero.cast is not None and hero.cast.key == window.key
        if window.end_tick <= world.tick and not winding_up:
            end_recast(hero, window.slot)


def move_anchors(world: World) -> None:
    """Runs after vision. An anchor stays where its unit was last seen, so it reveals nothing."""
    for hero in world.heroes:
        for window in hero.recasts:
            unit = world.units.get(window.target)
            if unit is not None and can_target(hero.team, unit):
                window.anchor = unit.x, unit.y
            else:
                window.target = 0
