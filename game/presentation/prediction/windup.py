"""Predicted wind-up animations. They start on the key press and stretch to hide the round trip."""

import math
from dataclasses import dataclass

from game.logic.combat.attacks import windup_ticks
from game.logic.combat.cast_rules import in_cast_range
from game.logic.combat.targeting import can_attack, in_reach
from game.logic.model.commands import CommandKind
from game.logic.model.scene import FORCED_ORDER, Action, Point, Scene, UnitScene
from game.logic.rules import Rules
from game.logic.state.units import SUBTICKS_PER_100S
from game.presentation.prediction import extrapolation

_SHORTEST_TICKS = 1.5  # a pose that is shown for less is not noticed


@dataclass(slots=True)
class Windup:
    """The wind-up of an attack or a cast, shown before the logic confirms it."""

    action: Action
    slot: int
    facing: Point
    pressed_tick: int  # on the playout clock
    strike_tick: int  # an estimate, until the confirmed wind-up plays
    free_tick: float  # from then on a run may replace it, even before the strike
    newest_tick: int  # the confirmed wind-up begins after this
    length_ticks: int  # in the logic
    real_tick: int | None = None
    early_strike_tick: int | None = None  # if its hit is predicted, it strikes then, unstretched

    def pose(self, unit: UnitScene, tick: float) -> UnitScene | None:
        """The hero as it should be drawn, or None once this wind-up is over."""
        if unit.action is self.action and unit.action_tick > self.newest_tick:
            self.real_tick = self.real_tick or unit.action_tick
            same = unit.action_tick == self.real_tick
            strike = self.early_strike_tick or unit.strike_tick
            return (
                unit._replace(action_tick=self.pressed_tick, strike_tick=strike) if same else None
            )
        if self.real_tick or tick > self.strike_tick:
            return None
        return unit._replace(
            action=self.action,
            slot=self.slot,
            facing=self.facing,
            action_tick=self.pressed_tick,
            strike_tick=self.early_strike_tick or self.strike_tick,
        )


def windup_for(
    rules: Rules,
    scene: Scene,
    seat: int,
    timed: extrapolation.TimedCommand,
    position: Point,
    playout_tick: float,
) -> Windup | None:
    """None for a command that will not make the hero wind up where it stands."""
    hero, unit, command = scene.hero(seat), extrapolation.own_unit(scene, seat), timed.command
    target = extrapolation.living_unit(scene, command.target)
    casting = command.kind is CommandKind.CAST
    if unit.status & FORCED_ORDER and not casting:
        return None
    if casting and (cast := extrapolation.castable(rules, scene, seat, timed)):
        ability, target = cast
        if target and target is not unit:
            target = extrapolation.moved_on(scene, target, timed.tick)
            if not in_cast_range(ability, position, target):
                return None
        action, ticks = Action.RECALL if ability.channel else Action.CAST, ability.windup_ticks
        aimed = ability.aim not in ("self", "anchor") and target is not unit
    elif command.kind is CommandKind.ATTACK and target and can_attack(unit, target):
        if unit.action not in (Action.IDLE, Action.RUN) or hero.held_until_tick > timed.tick + 1:
            return None
        target = extrapolation.moved_on(scene, target, timed.tick)
        if not in_reach(unit._replace(x=position[0], y=position[1]), target):
            return None
        period = SUBTICKS_PER_100S // max(hero.stats.attacks_per_100s, 1)
        ticks = windup_ticks(rules.weapons[hero.form or hero.hero], period)
        action, aimed = Action.ATTACK, True
    else:
        return None
    aim = (target.x, target.y) if target else (command.x, command.y)
    turns = aimed and aim != position
    facing = (aim[0] - position[0], aim[1] - position[1]) if turns else unit.facing
    strike_tick = math.ceil(timed.tick) + max(ticks, 1)
    free_tick = playout_tick + max(ticks, _SHORTEST_TICKS)
    return Windup(
        action, command.slot, facing, int(playout_tick), strike_tick, free_tick, scene.tick, ticks
    )
