"""Where the own hero will be: the newest logic state, walked on through the commands in flight.

It uses the logic's own movement functions and keeps no state, so every frame that arrives
corrects it. It moves the hero and nothing else: no hit, heal or pickup is ever predicted.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from game.logic.map.pathfinding import Route, plan_route, walk
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import approach, distance
from game.logic.model.scene import NO_SEAT, Action, HeroScene, Point, Scene, Status, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Dash
from game.logic.systems.heroes import LUNGE_MM

_route = lru_cache(maxsize=32)(plan_route)  # the same question is asked on every drawn frame
_NO_CASTING = Status.STUNNED | Status.AIRBORNE | Status.SILENCED
_UNTIL_TOLD_TICKS = 1000


class TimedCommand(NamedTuple):
    command: Command
    tick: float  # when it is expected to take effect


def own_unit(scene: Scene, seat: int) -> UnitScene:
    return next(unit for unit in scene.units if unit.id == scene.heroes[seat].unit)


def visible_target(scene: Scene, unit: UnitScene, target: int) -> UnitScene | None:
    found = next((other for other in scene.units if other.id == target), None) if target else None
    seen = found and found.seen_by >> unit.team & 1 and found.action is not Action.DEAD
    return found if seen else None


def castable(
    rules: Rules, hero: HeroScene, unit: UnitScene, intent: TimedCommand
) -> Ability | None:
    """The ability that a cast will start, as far as the scene can tell."""
    slot = intent.command.slot
    if slot >= len(hero.abilities) or unit.action is Action.DEAD or unit.status & _NO_CASTING:
        return None
    state = hero.abilities[slot]
    ready = state.rank and state.ready_tick <= intent.tick + 1 and hero.mana >= state.mana_cost
    return rules.kits[hero.hero][slot] if ready else None


class Extrapolation:
    def __init__(
        self, rules: Rules, scene: Scene, seat: int, intents: Iterable[TimedCommand]
    ) -> None:
        self._rules, self._scene = rules, scene
        self._hero, self._unit = scene.heroes[seat], own_unit(scene, seat)
        self._intents = list(intents)
        self._tick = float(scene.tick)
        self._position: Point = self._unit.x, self._unit.y
        self._route: Route = self._hero.route
        self._held_until = self._hero.held_until_tick - 1.0
        if self._unit.action is Action.CAST and self._unit.strike_tick > scene.tick:
            self._hold_for(rules.kits[self._hero.hero][self._unit.slot], 0)
        self._channelling = self._unit.action is Action.RECALL
        self._chased = visible_target(scene, self._unit, self._unit.target)
        self._reach_mm = self._unit.attack_range

    def at(self, tick: float) -> Point:
        """Ask for ticks in rising order."""
        while self._intents and self._intents[0].tick <= tick:
            intent = self._intents.pop(0)
            self._walk_until(intent.tick)
            self._obey(intent)
        self._walk_until(tick)
        return self._position

    def _walk_until(self, tick: float) -> None:
        distance_mm = round(self._hero.step_mm * (tick - max(self._tick, self._held_until)))
        self._tick = max(self._tick, tick)
        if chased := self._chased:
            apart_mm = distance(self._position, self._place_of(chased))
            apart_mm -= self._unit.radius + chased.radius
            distance_mm = min(distance_mm, apart_mm - self._reach_mm)
        if distance_mm > 0:
            self._position, self._route = walk(self._position, self._route, distance_mm)

    def _obey(self, intent: TimedCommand) -> None:
        command = intent.command
        target = visible_target(self._scene, self._unit, command.target)
        match command.kind:
            case CommandKind.ATTACK_MOVE if foe := self._foe_in_the_way():
                self._head_for((foe.x, foe.y), foe, self._unit.attack_range)
            case CommandKind.MOVE | CommandKind.ATTACK_MOVE:
                self._head_for((command.x, command.y))
            case CommandKind.STOP:
                self._head_for(self._position)
            case CommandKind.ATTACK if target and target.team != self._unit.team:
                self._head_for((target.x, target.y), target, self._unit.attack_range)
            case CommandKind.CAST if ability := castable(
                self._rules, self._hero, self._unit, intent
            ):
                self._cast(ability, target)

    def _cast(self, ability: Ability, target: UnitScene | None) -> None:
        if ability.aim in ("unit", "ally") and target:
            if distance(self._position, (target.x, target.y)) > ability.range_mm + target.radius:
                self._head_for((target.x, target.y), target, ability.range_mm - self._unit.radius)
                return
        elif ability.aim == "unit":
            return
        if ability.channel:
            self._head_for(self._position)
        else:
            self._held_until = max(self._held_until, self._tick)
            self._hold_for(ability, ability.windup_ticks)

    def _hold_for(self, ability: Ability, ticks: int) -> None:
        """Where a dash ends only the logic can tell, so the hero waits for it."""
        dashes = any(isinstance(step, Dash) for step in ability.steps)
        self._held_until += _UNTIL_TOLD_TICKS if dashes else ticks

    def _place_of(self, other: UnitScene) -> Point:
        """A hero who is chased runs on meanwhile."""
        if other.seat == NO_SEAT or other.action is not Action.RUN:
            return other.x, other.y
        run_mm = self._scene.heroes[other.seat].step_mm * (self._tick - self._scene.tick)
        onward = other.x + other.facing[0], other.y + other.facing[1]
        return approach((other.x, other.y), onward, round(run_mm))

    def _foe_in_the_way(self) -> UnitScene | None:
        """Whom an attack-move will stop for."""
        own = self._unit
        foes = [
            (apart_mm, unit)
            for unit in self._scene.units
            if unit.team == 1 - own.team
            and unit.seen_by >> own.team & 1
            and unit.action is not Action.DEAD
            and not unit.status & Status.INVULNERABLE.value
            and (apart_mm := distance(self._position, (unit.x, unit.y)))
            <= own.attack_range + own.radius + unit.radius + LUNGE_MM
        ]
        return min(foes)[1] if foes else None

    def _head_for(self, goal: Point, chased: UnitScene | None = None, reach_mm: int = 0) -> None:
        if self._channelling:
            self._channelling, self._held_until = False, self._tick
        self._route = _route(self._rules.terrain, self._position, goal)
        self._chased, self._reach_mm = chased, reach_mm
