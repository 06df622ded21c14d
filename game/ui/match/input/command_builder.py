"""Turns the pointer and the current view into a Command. Pure functions.

The logic decides whether a command is legal. Its rules are also checked here, so that the player
learns of a refusal at once instead of seeing nothing happen a round trip later.
"""

import math
from typing import NamedTuple

from game.logic.combat import cast_rules
from game.logic.combat.targeting import can_attack as can_attack
from game.logic.map.terrain import Terrain
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import distance, toward
from game.logic.model.scene import Action, HeroScene, Point, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability
from game.logic.systems.progression import learning_order
from game.presentation.view import View

Direction = tuple[float, float]  # a stick's or the keys'; (0, 0) at rest, else up to 1 long

SNAP_MM = 1500  # a cast that needs a unit takes one this near to the cursor
EARLY_TICKS = 3  # the screen trails the logic, where such a short cooldown is already over
STRIDE_MM = 4000  # how far ahead a steered hero is sent; it must outlast the pause between orders
_SEARCH_MM = 2500  # how far beyond its reach a gamepad looks for a target
_SLIDE_TURNS = (0, 0.45, -0.45, 0.85, -0.85, 1.25, -1.25)  # radians


class Pointer(NamedTuple):
    """The point on the map that the mouse or gamepad aims at, and the unit there."""

    at: Point
    unit: UnitScene | None = None
    heroes_only: bool = False

    def allows(self, unit: UnitScene) -> bool:
        return unit.kind == UnitKind.HERO or not self.heroes_only


def is_foe(me: UnitScene, unit: UnitScene) -> bool:
    return unit.team != me.team and unit.action != Action.DEAD and unit.kind != UnitKind.FOUNTAIN


def click_order(
    me: UnitScene, pointer: Pointer, otherwise: CommandKind = CommandKind.MOVE
) -> Command:
    if pointer.unit and can_attack(me, pointer.unit):
        return Command(CommandKind.ATTACK, target=pointer.unit.id)
    return Command(otherwise, *pointer.at)


def cast_refusal(view: View, hero: HeroScene, slot: int) -> str | None:
    """Why the logic would drop this cast, or None."""
    state = hero.abilities[slot]
    wait_ticks = state.ready_tick - (view.tick + EARLY_TICKS)
    alive = not hero.respawn_tick
    return cast_rules.cast_refusal(alive, state.rank, wait_ticks, hero.mana, state.mana_cost)


def cast_order(
    view: View, me: UnitScene, ability: Ability, slot: int, pointer: Pointer
) -> Command | None:
    """None if it needs an enemy and none is pointed at."""
    if ability.aim not in ("unit", "ally"):
        return Command(CommandKind.CAST, *_within_map(me, pointer.at), slot=slot)
    target = cast_target(view, me, ability, pointer)
    return target and Command(CommandKind.CAST, target.x, target.y, target.id, slot)


def cast_target(view: View, me: UnitScene, ability: Ability, pointer: Pointer) -> UnitScene | None:
    target = _pointed(list(filter(pointer.allows, _cast_targets(view, me, ability))), pointer)
    return target or (me if ability.aim == "ally" else None)


def attack_target(view: View, me: UnitScene, pointer: Pointer) -> UnitScene | None:
    """For a steered hero: the enemy pointed at, or else the one in reach nearest the pointer."""
    foes = [unit for unit in view.units if can_attack(me, unit) and pointer.allows(unit)]
    near = [unit for unit in foes if _gap(me, unit) <= me.attack_range + _SEARCH_MM // 2]
    return _pointed(foes, pointer) or min(
        near, key=lambda unit: distance(pointer.at, (unit.x, unit.y)), default=None
    )


def stick_pointer(
    view: View, me: UnitScene, ability: Ability | None, aim: Direction, walk: Direction
) -> Pointer:
    """A gamepad's cursor: the right stick, or without it the weakest hero or unit within reach."""
    reach = max(ability.range_mm if ability else me.attack_range, 1000)
    if aim != (0, 0):
        return Pointer(_ahead(me, aim, reach))
    if ability and ability.aim in ("unit", "ally"):
        choices = _cast_targets(view, me, ability)
    elif ability and ability.role == "escape":
        choices = []
    else:
        choices = [unit for unit in view.units if can_attack(me, unit)]
    target = min(
        (unit for unit in choices if _gap(me, unit) <= reach + _SEARCH_MM // 2),
        key=lambda unit: (unit.kind != UnitKind.HERO, unit.health / unit.max_health),
        default=None,
    )
    if target:
        return Pointer((target.x, target.y), target)
    heading = walk if walk != (0, 0) else me.facing
    return Pointer(_ahead(me, heading, reach / (math.hypot(*heading) or 1)))


def steering_goal(terrain: Terrain, me: UnitScene, direction: Direction) -> Point:
    """A place straight ahead, or along the wall in the way: never a route around it."""
    here = (me.x, me.y)
    heading = math.atan2(direction[1], direction[0])
    for turn in _SLIDE_TURNS:
        ahead = _ahead(me, (math.cos(heading + turn), math.sin(heading + turn)), STRIDE_MM)
        goal = terrain.last_open(here, ahead)
        if distance(here, goal) > STRIDE_MM // 4:
            return goal
    return here


def next_to_learn(rules: Rules, hero: HeroScene) -> int | None:
    """The ability that the hero's next skill point should go to."""
    slots = learning_order(rules, hero.hero, [ability.rank for ability in hero.abilities])
    return next((slot for slot in slots if hero.abilities[slot].can_learn), None)


def _pointed(units: list[UnitScene], pointer: Pointer) -> UnitScene | None:
    if pointer.unit and any(unit.id == pointer.unit.id for unit in units):
        return pointer.unit
    gaps = [(distance(pointer.at, (unit.x, unit.y)) - unit.radius, unit) for unit in units]
    near = [(unit.kind != UnitKind.HERO, gap, unit) for gap, unit in gaps if gap <= SNAP_MM]
    return min(near)[2] if near else None


def _cast_targets(view: View, me: UnitScene, ability: Ability) -> list[UnitScene]:
    return [
        unit
        for unit in view.units
        if cast_rules.is_cast_target(ability, me.team, unit, can_attack(me, unit))
    ]


def _gap(me: UnitScene, unit: UnitScene) -> int:
    return distance((me.x, me.y), (unit.x, unit.y)) - me.radius - unit.radius


def _ahead(me: UnitScene, direction: Direction, length_mm: float) -> Point:
    return me.x + round(direction[0] * length_mm), me.y + round(direction[1] * length_mm)


def _within_map(me: UnitScene, at: Point) -> Point:
    """A command holds no negative coordinate, and clamping one alone would bend the aim."""
    shares = [own / (own - far) for own, far in ((me.x, at[0]), (me.y, at[1])) if far < 0]
    here = (me.x, me.y)
    return toward(here, at, int(distance(here, at) * min(shares))) if shares else at
