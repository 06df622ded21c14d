"""Practice: its commands, which other modes ignore, and its dummies."""

from typing import Final

from game.logic.combat.actions import end_forced_move, interrupt
from game.logic.combat.casting import end_toggles_and_recasts
from game.logic.model.commands import PracticeAction, Slot
from game.logic.model.geometry import Point, within
from game.logic.model.scene import EventKind
from game.logic.rules import Rules
from game.logic.rules.values import ticks
from game.logic.state.stats import refresh
from game.logic.state.structs import OWN_SLOTS, SLOTS, Order
from game.logic.state.units import Hero
from game.logic.state.world import World
from game.logic.systems.progression import earn
from game.version import TEAM_SIZE

MAX_GOLD: Final = 1_000_000
_APART_MM: Final = 1500  # along each axis, between two dummies
_IN_PLACE_MM: Final = 1000


def apply_practice(world: World, hero: Hero, action: int, amount: int) -> bool:
    """Whether the command was legal."""
    rules = world.rules
    if not rules.mode.practice:
        return False
    if action == PracticeAction.GOLD and hero.gold + amount <= MAX_GOLD:
        earn(world, hero, amount, hero)
    elif action == PracticeAction.LEVEL and 1 <= amount <= rules.levels.last:
        _set_level(world, hero, amount)
    elif action == PracticeAction.COOLDOWNS and amount <= 1:
        world.cooldowns_on = amount == 1
    elif action == PracticeAction.MINIONS and amount <= 1:
        _set_waves(world, amount == 1)
    elif action == PracticeAction.HERO and amount < len(rules.heroes) and hero.alive:
        _change_hero(world, hero, list(rules.heroes)[amount])
    else:
        return False
    return True


def dummy_place(rules: Rules, seat: int) -> Point:
    x, y = rules.mode.dummy or rules.terrain.spawn_points[seat]
    aside_mm = seat % TEAM_SIZE * _APART_MM
    return rules.terrain.nearest_open((x + aside_mm, y + aside_mm))


def tend_dummies(world: World) -> None:
    """A dummy is always in sight and never dies. Left alone, it heals and returns to its place."""
    if world.rules.mode.dummy is None:
        return
    for hero in world.heroes:
        if hero.dummy:
            hero.revealed_until = world.tick + 2
            calm = world.tick - hero.combat_tick >= ticks(world.rules.combat.calm_ms)
            if calm or hero.health <= 0:
                hero.health = hero.max_health
                world.dying = [death for death in world.dying if death[0] is not hero]
            place = dummy_place(world.rules, hero.seat)
            if calm and not within((hero.x, hero.y), place, _IN_PLACE_MM):
                hero.order, hero.goal = Order.MOVE, place
            elif hero.order is not Order.MOVE or not hero.route:
                hero.order = Order.HOLD


def waive_costs(world: World) -> None:
    if not world.cooldowns_on:
        for hero in world.heroes:
            _reset_cooldowns(hero)
            hero.item_ready, hero.mana = {}, hero.max_mana


def _set_level(world: World, hero: Hero, level: int) -> None:
    """A lower level takes back all skill points."""
    if level < hero.level:
        _unlearn(hero)
    elif level > hero.level:
        world.report(EventKind.LEVEL_UP, 0, hero, level)
    hero.level, hero.experience = level, 0
    _restore(world.rules, hero)


def _set_waves(world: World, on: bool) -> None:
    world.waves_on = on
    if not on:
        for minion in world.minions:
            del world.units[minion.id]
            world.grid.remove(minion)
        world.minions = []


def _change_hero(world: World, hero: Hero, key: str) -> None:
    """It keeps its place, level, gold and items."""
    interrupt(world, hero)
    if hero.forced_move is not None:
        end_forced_move(world, hero)
    for unit in world.placed:
        if unit.owner == hero.id and unit.cast.key not in world.rules.items:
            unit.end_tick = world.tick
    spec = world.rules.heroes[key]
    hero.key, hero.radius, hero.attack_range = key, spec.radius_mm, spec.weapon.range_mm
    hero.buffs, hero.trigger_counts, hero.trigger_ready = [], {}, {}
    _unlearn(hero)
    _reset_cooldowns(hero)
    _restore(world.rules, hero)


def _reset_cooldowns(hero: Hero) -> None:
    hero.ready_ticks, hero.full_ticks = [0] * SLOTS, [0] * OWN_SLOTS


def _unlearn(hero: Hero) -> None:
    end_toggles_and_recasts(hero)
    hero.ranks[: Slot.R + 1] = [0, 0, 0, 0]
    hero.queued_cast = None


def _restore(rules: Rules, hero: Hero) -> None:
    refresh(rules, hero)
    if hero.alive:
        hero.health, hero.mana = hero.max_health, hero.max_mana
