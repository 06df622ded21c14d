"""Builds the immutable Scene of a tick from the World, without changing the world."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from game.logic.combat.attacks import art_of
from game.logic.combat.recasts import open_recast
from game.logic.effect_scenes import build_effects
from game.logic.model.geometry import direction
from game.logic.model.scene import (
    NO_SEAT,
    NO_TOTALS,
    AbilityScene,
    Action,
    BuffScene,
    Event,
    HeroScene,
    HeroStats,
    MatchTotals,
    PlacedScene,
    Point,
    QueuedCastScene,
    Scene,
    Status,
    TeamScene,
    UnitScene,
)
from game.logic.rules import Rules
from game.logic.state.slots import ability_of, mana_cost
from game.logic.state.stats import MAX_TENACITY_PERCENT, control_status, cooldown_percent
from game.logic.state.structs import OWN_SLOTS, SLOTS, BuffKind, Order
from game.logic.state.units import SUBTICKS_PER_100S, Hero, Minion, Placed, Row, Unit
from game.logic.state.world import World
from game.logic.systems.progression import can_learn
from game.logic.systems.surrender import voters
from game.version import SEATS

# Reading an enum's member and calling a NamedTuple's constructor are slow, and these are hot loops.
_IDLE: Final = Action.IDLE
_RUN: Final = Action.RUN
_MOVE: Final = Order.MOVE
_BOOST: Final = BuffKind.BOOST
_SLOW: Final = BuffKind.SLOW
_SHIELD: Final = BuffKind.SHIELD
_MARK: Final = BuffKind.MARK
_IN_BUSH: Final = Status.IN_BUSH.value
_INVULNERABLE: Final = Status.INVULNERABLE.value
_SLOWED: Final = Status.SLOWED.value
_HASTED: Final = Status.HASTED.value
_STEALTHED: Final = Status.STEALTHED.value
_new: Final = tuple.__new__
_BACKSWING_TICKS: Final = 5  # only shown: any order cuts it short


@dataclass(slots=True)
class _HeroSheet:
    """The parts of a hero's scene that seldom change."""

    inputs: tuple[object, ...]  # with `slots`, all that they were built from
    slots: list[list[int]]
    experience_needed: int
    skill_points: int
    abilities: tuple[AbilityScene, ...]
    stats: HeroStats


class SceneBuilder:
    """Builds the scenes of one match, and reuses the parts that have not changed.

    Each part is kept with all that it was built from, so the result is that of a new builder.
    """

    def __init__(self) -> None:
        self._resting: dict[int, tuple[Row, UnitScene]] = {}  # each with what it was built from
        self._tick = 0
        self._sheets: list[_HeroSheet | None] = [None] * SEATS

    def build(self, world: World, events: Sequence[Event]) -> Scene:
        if world.tick < self._tick:  # a unit that rests now may not have done so then
            self._resting.clear()
        self._tick = world.tick
        units = _units(world, world.heroes)
        self._add_resting(world, world.structures, units)
        self._add_resting(world, [unit for unit in world.monsters if unit.alive], units)
        units += _units(world, world.minions)
        self._add_resting(world, world.placed, units)
        placed = _placed_by_owner(world)
        fields = (
            world.tick,
            tuple(units),
            build_effects(world),
            tuple([self._hero(world, hero, placed.get(hero.id, ())) for hero in world.heroes]),
            (_team(world, 0), _team(world, 1)),
            tuple(events),
            world.winner,
        )
        return _new(Scene, fields)

    def _add_resting(self, world: World, units: Sequence[Unit], scenes: list[UnitScene]) -> None:
        """For units that mostly stand still. A scene is kept unless time alone could change it."""
        resting = self._resting
        for unit in units:
            # Whatever else a scene shows of such a unit is constant, or changes with one of these.
            inputs: Row = (
                unit.x, unit.y, unit.facing, unit.health, unit.max_health, unit.action,
                unit.strike_tick, unit.target, unit.rooted_until, unit.silenced_until,
                unit.vulnerable, unit.seen_by,
                unit.start_tick if type(unit) is Placed else 0,  # an id is used again
            )  # fmt: skip
            still = not (unit.buffs or unit.route or unit.forced_order)
            known = resting.get(unit.id)
            if still and known is not None and known[0] == inputs:
                scenes.append(known[1])
                continue
            scenes += _units(world, (unit,))
            timer = max(unit.strike_tick + _BACKSWING_TICKS, unit.rooted_until, unit.silenced_until)
            if still and timer <= world.tick:
                resting[unit.id] = inputs, scenes[-1]

    def _hero(self, world: World, hero: Hero, placed: tuple[PlacedScene, ...]) -> HeroScene:
        slots = [hero.ranks, hero.ready_ticks, hero.cooldown_ticks, hero.full_ticks]
        items = tuple(hero.items)
        modes = _slot_modes(hero) if hero.recasts or hero.toggles else ()
        inputs = hero.key, hero.form, modes, hero.stats, hero.level, items, hero.trinket
        sheet = self._sheets[hero.seat]
        if sheet is None or sheet.inputs != inputs or sheet.slots != slots:
            sheet = self._sheets[hero.seat] = _sheet(world.rules, hero, inputs, slots)
        cast = hero.queued_cast
        fields = (
            hero.seat,
            hero.id,
            hero.key,
            hero.bot,
            hero.level,
            hero.experience,
            sheet.experience_needed,
            sheet.skill_points,
            hero.mana,
            hero.stats.mana,
            hero.gold,
            hero.gold_earned,
            items,
            sheet.abilities,
            sheet.stats,
            hero.kills,
            hero.deaths,
            hero.assists,
            hero.last_hits,
            hero.hero_damage,
            hero.respawn_tick,
            hero.step_mm,
            hero.route or _interrupted_route(hero),
            _held_until(world, hero) if hero.action else hero.rooted_until,
            _buffs(hero) if hero.buffs else (),
            _jump_aim(world.rules, hero) if hero.action else (0, 0),
            (QueuedCastScene(hero.queued_slot, cast.x, cast.y, cast.target),) if cast else (),
            NO_TOTALS if world.winner is None else _totals(hero),
            hero.bot and hero.idle_ticks > 0,
            hero.spell,
            hero.trinket,
            placed,
            tuple(hero.item_counts),
            hero.form,
            _casting(world.rules, hero) if hero.action else "",
        )
        return _new(HeroScene, fields)


def _placed_by_owner(world: World) -> dict[int, tuple[PlacedScene, ...]]:
    found: dict[int, tuple[PlacedScene, ...]] = {}
    for unit in world.placed:
        scene = _new(PlacedScene, (unit.id, unit.start_tick, unit.armed_tick, unit.end_tick))
        found[unit.owner] = (*found.get(unit.owner, ()), scene)
    return found


def _totals(hero: Hero) -> MatchTotals:
    return MatchTotals(hero.damage_taken, hero.healing, hero.tower_damage, hero.vision_score)


def build_scene(world: World, events: Sequence[Event]) -> Scene:
    """One scene on its own."""
    return SceneBuilder().build(world, events)


def _units(world: World, units: Iterable[Unit]) -> list[UnitScene]:
    tick, terrain, scenes = world.tick, world.rules.terrain, []
    soon = tick + 1  # the first tick on which a unit could act again
    for unit in units:
        x, y, action = unit.x, unit.y, unit.action
        action_tick, strike_tick = unit.action_tick, unit.strike_tick
        if action:
            pass
        elif unit.route and unit.rooted_until <= tick and world.winner is None:
            action = _RUN
        elif tick < strike_tick + _BACKSWING_TICKS:
            action = unit.last_action
        if type(unit) is Hero:
            art, seat, move = (
                world.rules.figures[unit.form or unit.key],
                unit.seat,
                unit.forced_move,
            )
            slot = 0 if move and not move.cast else unit.slot  # the victim of a hook casts nothing
        else:
            art, seat, slot = unit.key if type(unit) is Minion else art_of(unit), NO_SEAT, 0
            if action is _IDLE or action is _RUN:
                action_tick = strike_tick = 0
        status, shield, buffs, marks = _buff_summary(unit) if unit.buffs else (0, 0, (), 0)
        # A stun roots too.
        if unit.rooted_until > soon or unit.silenced_until > soon or unit.forced_order is not None:
            status |= control_status(unit, soon)
        if type(unit) is Placed:
            status |= _STEALTHED if unit.stealthed else 0
            buffs = (unit.cast.key,) if unit.true_sight_mm else buffs
        if not unit.vulnerable:
            status |= _INVULNERABLE
        elif unit.step_mm and terrain.bush_at(x, y):
            status |= _IN_BUSH
        facing_x, facing_y = unit.facing
        fields = (
            unit.id,
            unit.kind,
            art,
            unit.team,
            seat,
            x,
            y,
            unit.radius,
            direction(facing_x, facing_y),
            unit.health,
            unit.max_health,
            shield,
            action,
            action_tick,
            strike_tick,
            slot,
            unit.target,
            unit.attack_range,
            status,
            buffs,
            marks,
            unit.seen_by,
        )
        scenes.append(_new(UnitScene, fields))
    return scenes


def _buff_summary(unit: Unit) -> tuple[int, int, tuple[str, ...], int]:
    """The status bits, the shield, the keys and the marks that its buffs give it."""
    status = shield = marks = 0
    keys: list[str] = []
    for buff in unit.buffs:
        if buff.key not in keys:
            keys.append(buff.key)
        if buff.stats is not None:
            status |= _HASTED if buff.stats.speed_percent else 0
        elif buff.kind is _SLOW:
            status |= _SLOWED
        elif buff.kind is _SHIELD:
            shield += buff.amount
        elif buff.kind is BuffKind.STEALTH:
            status |= _STEALTHED
        elif buff.kind is _MARK:
            marks = max(marks, buff.amount)
    return status, shield, tuple(keys), marks


def _sheet(
    rules: Rules, hero: Hero, inputs: tuple[object, ...], slots: list[list[int]]
) -> _HeroSheet:
    stats, abilities = hero.stats, [_ability(rules, hero, slot) for slot in range(SLOTS)]
    shown_stats = HeroStats(
        stats.attack,
        stats.power,
        stats.armour,
        stats.resistance,
        SUBTICKS_PER_100S // hero.attack_period,
        min(stats.crit_percent, 100),
        stats.life_steal_percent,
        cooldown_percent(rules, hero),
        stats.health,
        min(stats.armour_pen_percent, 100),
        min(stats.magic_pen_percent, 100),
        min(stats.tenacity_percent, MAX_TENACITY_PERCENT),
    )
    needed = rules.levels.needed(hero.level)
    copies = [it.copy() for it in slots]
    return _HeroSheet(inputs, copies, needed, hero.skill_points, tuple(abilities), shown_stats)


def _slot_modes(hero: Hero) -> tuple[object, ...]:
    return (*[(window.key, window.end_tick) for window in hero.recasts], *hero.toggles)


def _ability(rules: Rules, hero: Hero, slot: int) -> AbilityScene:
    window = open_recast(hero, slot)
    return AbilityScene(
        hero.ranks[slot],
        hero.ready_ticks[slot],
        hero.cooldown_ticks[slot],
        mana_cost(hero, ability_of(rules, hero, slot), slot),
        can_learn(rules, hero, slot),
        hero.full_ticks[slot] if slot < OWN_SLOTS else 0,
        window.key if window else "",
        window.end_tick if window else 0,
        slot in hero.toggles,
    )


def _casting(rules: Rules, hero: Hero) -> str:
    cast = hero.cast or (hero.forced_move.cast if hero.forced_move else None)
    return cast.key if cast and len(rules.own_slots[hero.key]) > OWN_SLOTS else ""


def _buffs(hero: Hero) -> tuple[BuffScene, ...]:
    """One for each key, which lasts as long as the longest of its parts."""
    shown: dict[str, BuffScene] = {}
    for buff in hero.buffs:
        stacks = buff.amount if buff.kind is _BOOST or buff.kind is _MARK else 1
        end_tick = buff.end_tick
        if other := shown.get(buff.key):
            stacks, end_tick = max(stacks, other.stacks), max(end_tick, other.end_tick)
        shown[buff.key] = _new(BuffScene, (buff.key, stacks, end_tick))
    return tuple(shown.values())


def _interrupted_route(hero: Hero) -> tuple[Point, ...]:
    """A forced move takes the route away, and the hero plans another to the same goal."""
    walks_on = hero.order is _MOVE and hero.forced_order is None
    return (hero.goal,) if walks_on and hero.goal != (hero.x, hero.y) else ()


def _jump_aim(rules: Rules, hero: Hero) -> Point:
    if hero.forced_move:
        return hero.forced_move.to
    cast = hero.cast
    return (cast.x, cast.y) if cast and rules.abilities[cast.key].moves_caster else (0, 0)


def _held_until(world: World, hero: Hero) -> int:
    """An attack or a recall does not hold a hero, because walking cancels it."""
    if hero.forced_move is not None:
        return max(hero.rooted_until, hero.strike_tick + 1, world.tick + 2)
    return max(hero.rooted_until, hero.strike_tick if hero.action is Action.CAST else 0)


def _team(world: World, side: int) -> TeamScene:
    team = world.teams[side]
    fields = (
        team.kills,
        team.towers,
        team.vision,
        tuple(team.votes),
        team.vote_end_tick,
        voters(world, side) if team.vote_end_tick else (),
        team.next_vote_tick,
        team.enemy_items,
        world.cooldowns_on,
        world.waves_on,
    )
    return _new(TeamScene, fields)
