"""Extrapolation of the local hero: the newest scene, advanced through the unconfirmed commands.

It uses the logic's own movement, targeting and cast rules, and is rebuilt from each new scene, so
errors do not accumulate. It gives the hero's position, mana, cooldowns and crowd control, never a
hit or a heal.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from game.logic.combat.ability_steps import beside, jump_step_mm, landing
from game.logic.combat.cast_rules import (
    aim_point,
    blocking_status,
    cast_refusal,
    in_cast_range,
    is_cast_target,
)
from game.logic.combat.targeting import attack_move_target, can_attack, on_line
from game.logic.map.barriers import Barriers, barrier, outside
from game.logic.map.detours import avoid
from game.logic.map.pathfinding import Route, plan_route, walk
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import approach, distance, toward
from game.logic.model.scene import (
    FORCED_ORDER,
    NO_SEAT,
    Action,
    HeroScene,
    Point,
    Scene,
    Shape,
    Status,
    UnitScene,
    replace_hero,
)
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Blink, Dash
from game.logic.state.slots import ability_in_use, shown_ability
from game.presentation.prediction.cast_costs import after_cast, after_windup
from game.presentation.prediction.jump import Jump, jump_of

CLEANSED = Status.STUNNED.value | Status.ROOTED.value | Status.SILENCED.value | FORCED_ORDER
_route = lru_cache(maxsize=32)(plan_route)  # the same question is asked on every drawn frame


class TimedCommand(NamedTuple):
    """An unconfirmed command of the local player."""

    command: Command
    tick: float  # when it is expected to take effect


class PredictedCast(NamedTuple):
    """A cast that the logic is expected to accept."""

    ability: Ability
    target: UnitScene | None  # None unless the ability needs a unit


def with_hero(scene: Scene, hero: HeroScene, status: int) -> Scene:
    units = [it._replace(status=status) if it.id == hero.unit else it for it in scene.units]
    return scene._replace(units=tuple(units), heroes=replace_hero(scene.heroes, hero))


def own_unit(scene: Scene, seat: int) -> UnitScene:
    return next(unit for unit in scene.units if unit.id == scene.hero(seat).unit)


def living_unit(scene: Scene, target: int) -> UnitScene | None:
    """The living unit with that id. The scene is a team's view, so all its units are visible."""
    found = next((other for other in scene.units if other.id == target), None) if target else None
    return found if found and found.action is not Action.DEAD else None


def moved_on(scene: Scene, unit: UnitScene, tick: float) -> UnitScene:
    """Another unit at a tick of the own hero's clock: a running hero goes on in a straight line."""
    if unit.seat == NO_SEAT or unit.action is not Action.RUN:
        return unit
    run_mm = round(scene.hero(unit.seat).step_mm * max(tick - scene.tick, 0))
    x, y = toward((unit.x, unit.y), (unit.x + unit.facing[0], unit.y + unit.facing[1]), run_mm)
    return unit._replace(x=x, y=y)


def castable(rules: Rules, scene: Scene, seat: int, timed: TimedCommand) -> PredictedCast | None:
    """The cast that a cast command will start, as far as the scene can tell."""
    hero, unit, slot = scene.hero(seat), own_unit(scene, seat), timed.command.slot
    casting = unit.action in (Action.CAST, Action.RECALL) and unit.strike_tick > scene.tick
    if slot >= len(hero.abilities) or (casting and unit.slot == slot):
        return None
    ability, state = shown_ability(rules, hero, slot), hero.abilities[slot]
    if state.recast and state.recast_end_tick <= timed.tick + 1:
        return None
    alive, wait_ticks = unit.action is not Action.DEAD, state.ready_tick - (timed.tick + 1)
    refusal = cast_refusal(alive, state.rank, wait_ticks, hero.mana, state.mana_cost)
    if refusal or blocking_status(ability, slot, unit.status):
        return None
    if ability.aim not in ("unit", "ally"):
        return PredictedCast(ability, None)
    target = living_unit(scene, timed.command.target or unit.id)
    if target and is_cast_target(ability, unit.team, target, can_attack(unit, target)):
        return PredictedCast(ability, target)
    return None


class Extrapolation:
    """The local hero at ticks after a confirmed, fog-filtered scene."""

    def __init__(
        self,
        rules: Rules,
        scene: Scene,
        seat: int,
        commands: Iterable[TimedCommand],
        jumps: bool = False,
    ) -> None:
        """Without `jumps`, the hero stands through a dash and ignores a blink, until it is over."""
        self.hero = scene.hero(seat)  # with the costs of the casts so far
        self.jump: Jump | None = None  # the latest so far
        self._rules, self._scene, self._unit = rules, scene, own_unit(scene, seat)
        self.status = self._unit.status  # less what a cleanse so far has ended
        self._jumps, self._jumping, self._waits_for_dash = jumps, False, False
        self._tick = float(scene.tick)
        self._walls = [effect for effect in scene.effects if effect.shape is Shape.WALL]
        queued = [Command(CommandKind.CAST, x, y, to, slot) for slot, x, y, to in self.hero.queued]
        self._commands = [*[TimedCommand(cast, self._tick) for cast in queued], *commands]
        self._position: Point = self._unit.x, self._unit.y
        self._route: Route = self.hero.route
        slot, strike_tick = self._unit.slot, self._unit.strike_tick
        # A wind-up or a dash holds back the next cast too, but a root only the walk.
        self._held_until, self._rooted_until = self.hero.held_until_tick - 1.0, 0.0
        if self.status & (Status.STUNNED | Status.ROOTED) and self._unit.action is not Action.DASH:
            self._rooted_until = self._held_until
            self._held_until = strike_tick - 1.0 if self._unit.action is Action.CAST else 0.0
        ability = ability_in_use(rules, self.hero, slot)
        if self._unit.action is Action.CAST and strike_tick > scene.tick:
            self.hero = after_windup(rules, self.hero, ability, slot, strike_tick)
            self._plan_jump(ability, slot, self.hero.aim)
        elif self._unit.action is Action.DASH and jumps and jump_of(ability):
            self._start_jump(ability, slot, self.hero.aim, self._tick)
        elif len(self._route) == 1:  # after a dash it is only the goal
            self._route = _route(rules.terrain, self._position, self._route[0])
        self._channelling = self._unit.action is Action.RECALL
        self._chased = living_unit(scene, self._unit.target)
        self._reach_mm = self._unit.attack_range

    def at(self, tick: float) -> Point:
        """Ask for ticks in rising order."""
        while self._commands and self._commands[0].tick <= tick:
            timed = self._commands.pop(0)
            self._walk_until(timed.tick)
            self._apply(timed)
        self._walk_until(tick)
        return self._position

    def _walk_until(self, tick: float) -> None:
        """Near a wall it goes a tick at a time, and steers and is pushed out as in the logic."""
        terrain = self._rules.terrain
        while self._walls and self._tick < tick:
            following = math.floor(self._tick) + 1
            barriers, route = self._barriers(following), self._route
            self._route = steered = avoid(terrain, barriers, self._position, route)
            self._move_until(min(following, tick))
            if route and not steered:  # it waits, and goes on when the wall is gone
                self._route = route
            if following <= tick and not self._jumping:
                self._position = outside(terrain, barriers, self._position)
        self._move_until(tick)

    def _barriers(self, tick: float) -> Barriers:
        standing = [wall for wall in self._walls if wall.strike_tick <= tick < wall.end_tick]
        return tuple([barrier((it.x, it.y), (it.to_x, it.to_y), it.radius) for it in standing])

    def _move_until(self, tick: float) -> None:
        if self._jumping and self.jump and tick >= self.jump.start_tick:
            self._position, self._jumping = self.jump.at(tick), tick < self.jump.end_tick
            if self._route and not self._jumping:
                self._route = _route(self._rules.terrain, self._position, self._route[-1])
        walks_from = max(self._tick, self._held_until, self._rooted_until)
        distance_mm = round(self.hero.step_mm * (tick - walks_from))
        self._tick = max(self._tick, tick)
        if chased := self._chased:
            place = self._place_of(chased)
            if len(self._route) == 1 and place != (chased.x, chased.y):
                self._route = _route(self._rules.terrain, self._position, place)
            apart_mm = distance(self._position, place) - self._unit.radius - chased.radius
            distance_mm = min(distance_mm, apart_mm - self._reach_mm)
        if distance_mm > 0 and not self._waits_for_dash:
            self._position, self._route = walk(self._position, self._route, distance_mm)

    def _apply(self, timed: TimedCommand) -> None:
        command = timed.command
        if self.status & FORCED_ORDER and command.kind is not CommandKind.CAST:
            return  # the hero keeps to the scene's route and target
        target = living_unit(self._scene, command.target)
        match command.kind:
            case CommandKind.ATTACK_MOVE if foe := self._attack_move_target(command):
                self._head_for((foe.x, foe.y), foe, self._unit.attack_range)
            case CommandKind.MOVE | CommandKind.ATTACK_MOVE:
                self._head_for((command.x, command.y))
            case CommandKind.STOP:
                self._head_for(self._position)
            case CommandKind.ATTACK if target and can_attack(self._unit, target):
                self._head_for((target.x, target.y), target, self._unit.attack_range)
            case CommandKind.CAST if cast := castable(
                self._rules, with_hero(self._scene, self.hero, self.status), self.hero.seat, timed
            ):
                self._cast(command, *cast)

    def _cast(self, command: Command, ability: Ability, target: UnitScene | None) -> None:
        other = target if target is not self._unit else None
        if other and not in_cast_range(ability, self._position, self._by_now(other)):
            self._head_for((other.x, other.y), other, ability.range_mm - self._unit.radius)
            return
        if ability.channel:
            self._head_for(self._position)
        self._held_until = max(self._held_until, self._tick)
        begins = math.ceil(self._held_until) + 1  # the tick after the hero comes free
        self.hero = after_cast(self._rules, self.hero, ability, command.slot, begins)
        if not ability.channel:
            self._held_until += ability.windup_ticks
            aim = aim_point(ability, self._position, self._unit.facing, (command.x, command.y))
            self._plan_jump(ability, command.slot, aim)
            if ability.self_root_ticks:
                self._held_until += ability.self_root_ticks + 1
        if ability.cleanses and ability.aim == "self" and self._unit.action is not Action.DASH:
            self._cleanse()

    def _cleanse(self) -> None:
        """It takes effect at the end of its tick. A scene has neither the speed without a slow nor
        the order from before a taunt, so those wait for the logic.
        """
        if self.status & FORCED_ORDER:
            self._head_for(self._position)
        self._rooted_until = min(self._rooted_until, self._held_until + 1)
        self.status &= ~CLEANSED

    def _plan_jump(self, ability: Ability, slot: int, aim: Point) -> None:
        """If the ability has one. Where one to a chosen unit ends is for the logic to say."""
        step, aimed = jump_of(ability), ability.aim in ("point", "direction")
        if step and ability.aim == "anchor" and (anchor := self._anchor_aim(ability, step)):
            aim, aimed = anchor, True
        if step and aimed and self._jumps and not self._jumping:
            barriers = self._barriers(self._held_until + 1)
            to = landing(self._rules.terrain, barriers, ability.range_mm, step, self._position, aim)
            self._start_jump(ability, slot, to, self._held_until)
        elif isinstance(step, Dash):
            self._waits_for_dash = True

    def _anchor_aim(self, ability: Ability, step: Dash | Blink) -> Point | None:
        """An anchor that is in a unit is shown exactly where that stands."""
        own, here = (self._unit.id, ability.key), self._position
        shown = [it for it in self._scene.effects if (it.source, it.art) == own and it.id > 0]
        if not shown:
            return None
        anchor = shown[0].x, shown[0].y
        for unit in self._scene.units:
            held = (unit.x, unit.y) == anchor and can_attack(self._unit, unit)
            if held and in_cast_range(ability, here, unit):
                return beside(step, here, self._place_of(unit), self._unit.radius + unit.radius)
        return approach(here, anchor, ability.range_mm)

    def _start_jump(self, ability: Ability, slot: int, to: Point, start_tick: float) -> None:
        step = jump_of(ability)
        assert step
        if isinstance(step, Dash) and step.stops_at_hero:
            to = self._stop_at_hero(step, to, start_tick)
        self.jump = Jump(slot, ability.key, self._position, to, jump_step_mm(step), start_tick)
        self._jumping, self._held_until = True, self.jump.end_tick

    def _stop_at_hero(self, step: Dash, to: Point, tick: float) -> Point:
        """The end of the first tick's stretch that touches an enemy hero."""
        units, here = self._scene.units, self._position
        foes = [it for it in units if it.seat != NO_SEAT and can_attack(self._unit, it)]
        while here != to:
            passed, here, tick = here, approach(here, to, jump_step_mm(step)), tick + 1
            met = [moved_on(self._scene, foe, tick) for foe in foes]
            if on_line(met, passed, here, step.radius_mm):
                break
        return here

    def _by_now(self, other: UnitScene) -> UnitScene:
        return moved_on(self._scene, other, self._tick)

    def _place_of(self, other: UnitScene) -> Point:
        other = self._by_now(other)
        return other.x, other.y

    def _attack_move_target(self, command: Command) -> UnitScene | None:
        hero = self._unit._replace(x=self._position[0], y=self._position[1])
        goal = self._rules.terrain.nearest_open((command.x, command.y))
        foes = [unit for unit in self._scene.units if can_attack(hero, unit)]
        foe = attack_move_target(hero, goal, [self._by_now(unit) for unit in foes])
        return foe and living_unit(self._scene, foe.id)

    def _head_for(self, goal: Point, chased: UnitScene | None = None, reach_mm: int = 0) -> None:
        if self._channelling:
            self._channelling, self._held_until = False, self._tick
        self._route = _route(self._rules.terrain, self._position, goal)
        self._chased, self._reach_mm = chased, reach_mm
