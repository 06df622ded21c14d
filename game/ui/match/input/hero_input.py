"""The input state of the own hero: what is aimed or held, and when that becomes a command."""

import math
from collections import deque

from game.logic.combat.cast_rules import aim_point, blocking_status
from game.logic.combat.walls import wall_points
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import distance
from game.logic.model.scene import HeroScene, Point, Shape, Status, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Trap, Wall
from game.logic.state.slots import shown_ability
from game.presentation.view import View
from game.render.overlays import Aim, Click
from game.ui.match.input import command_builder
from game.ui.match.input.command_builder import Direction, Pointer
from game.ui.match.input.command_issuer import CommandIssuer
from game.ui.view_queries import find_unit

REPEAT_S = 0.2  # between the orders of a held button or a steady stick
TURN_S = 0.08  # between the orders of a stick that is turning
_CLICK_S = 0.3  # a button that is released by then was clicked, not held
_TURN_RADIANS = 0.2
_SAME_PLACE_MM = 250
_WINDUP_MARGIN_S = 0.14  # two ticks: either command may wait one for its frame


class HeroInput:
    """Builds commands with `command_builder`, limits how often held input repeats them, and passes
    them to the `CommandIssuer`.
    """

    def __init__(self, rules: Rules, issuer: CommandIssuer) -> None:
        self.rules = rules
        self._issuer = issuer
        self.aiming: int | None = None  # a slot
        self.attack_armed = False
        self._clicks: deque[tuple[Point, float, bool]] = deque(maxlen=4)
        self._last: Command | None = None  # the order that the hero is following
        self._repeat_s = math.inf  # when the held button orders again
        self._steered: tuple[float, float] | None = None  # the last heading ordered, and when
        self._busy_until_s = 0.0  # steering waits, or it would cancel an attack's wind-up
        self._next_attack_s = 0.0

    def set_view(self, view: View, hero: HeroScene, now_s: float) -> None:
        """Commands are built from the view that the player last saw."""
        me = find_unit(view, hero.unit)
        assert me, "a team always sees its own heroes"
        self.view, self.hero, self.me, self._now_s = view, hero, me, now_s
        aimed = self.ability(self.aiming)
        if hero.respawn_tick or (aimed and not aimed.key):  # an item may have been sold
            self.cancel()

    def ability(self, slot: int | None) -> Ability | None:
        return None if slot is None else shown_ability(self.rules, self.hero, slot)

    def team_to_avoid(self, slot: int | None) -> int:
        """Where figures overlap, the cursor takes one that the order can use."""
        ability = self.ability(self.aiming if slot is None else slot)
        return 1 - self.me.team if ability and ability.aim == "ally" else self.me.team

    def cancel(self) -> bool:
        """Returns whether there was anything to cancel."""
        armed = self.aiming is not None or self.attack_armed
        self.aiming, self.attack_armed = None, False
        return armed

    def right_click(self, pointer: Pointer, hold: bool = True) -> None:
        """With `hold`, the order repeats until `stop_repeating`."""
        self.cancel()
        unit = pointer.unit
        if unit and unit.status & Status.INVULNERABLE and command_builder.is_foe(self.me, unit):
            self._issuer.refuse("untargetable" if unit.kind is UnitKind.HERO else "protected")
        self._click(pointer, CommandKind.MOVE)
        self._repeat_s = self._now_s + _CLICK_S if hold else math.inf

    def stop_repeating(self) -> None:
        self._repeat_s = math.inf

    def repeat_order(self, pointer: Pointer) -> None:
        if self._now_s < max(self._repeat_s, self._busy_until_s):
            return
        self._repeat_s = self._now_s + REPEAT_S
        command, last = command_builder.click_order(self.me, pointer), self._last
        repeated = (
            last
            and (last.kind, last.target) == (command.kind, command.target)
            and distance((last.x, last.y), (command.x, command.y)) < _SAME_PLACE_MM
        )
        if not repeated:
            self._send(command)

    def steer(self, direction: Direction) -> None:
        if direction == (0, 0):
            if self._steered and self._last and self._last.kind == CommandKind.MOVE:
                self._send(Command(CommandKind.STOP))
            self._steered = None
            return
        if self._now_s < self._busy_until_s:
            return
        heading = math.atan2(direction[1], direction[0])
        if self._steered:
            last_heading, since_s = self._steered
            turned = abs(math.remainder(heading - last_heading, math.tau)) > _TURN_RADIANS
            if self._now_s - since_s < (TURN_S if turned else REPEAT_S):
                return
        self._steered = heading, self._now_s
        goal = command_builder.steering_goal(self.rules.terrain, self.me, direction)
        self._send(Command(CommandKind.MOVE, *goal))

    def stop(self) -> None:
        self.cancel()
        self._send(Command(CommandKind.STOP))

    def arm_attack(self) -> None:
        self.aiming, self.attack_armed = None, True

    def attack_move(self, pointer: Pointer) -> None:
        self.cancel()
        self._click(pointer, CommandKind.ATTACK_MOVE)

    def attack_nearby(self, pointer: Pointer) -> None:
        """Strike without a click on the target. A steered hero stands still for the wind-up."""
        target = command_builder.attack_target(self.view, self.me, pointer)
        period_s = 100 / max(self.hero.stats.attacks_per_100s, 1)
        if target is None or (self._steered and self._now_s < self._next_attack_s):
            return
        self._send(Command(CommandKind.ATTACK, target=target.id))
        windup_s = period_s * self.rules.heroes[self.hero.hero].weapon.windup_percent / 100
        self._busy_until_s = self._now_s + windup_s + _WINDUP_MARGIN_S
        self._next_attack_s = self._now_s + period_s

    def repeat_attack(self, pointer: Pointer) -> None:
        if self._now_s >= self._next_attack_s:
            self.attack_nearby(pointer)

    def begin_cast(self, slot: int, pointer: Pointer, at_once: bool) -> None:
        """An ability with nothing to aim or to show is always cast at once."""
        ability = shown_ability(self.rules, self.hero, slot)
        blind = ability.aim == "self" and (slot > Slot.R or not ability.footprint[1])
        blind |= ability.aim == "anchor" or ability.toggle_ms > 0
        refusal = command_builder.cast_refusal(self.view, self.hero, slot)
        self.cancel()
        if slot == Slot.RECALL and not self.rules.mode.recall:
            self._issuer.refuse("no_recall")
        elif not ability.key:
            self._issuer.refuse("no_active")
        elif refusal in ("dead", "not_learned"):
            self._issuer.refuse(refusal)
        elif at_once or blind:
            self.cast(slot, pointer)
        else:
            self.aiming = slot

    def cast(self, slot: int, pointer: Pointer) -> None:
        self.cancel()
        ability = shown_ability(self.rules, self.hero, slot)
        if refusal := command_builder.cast_refusal(self.view, self.hero, slot):
            self._issuer.refuse(refusal)
            return
        command = command_builder.cast_order(self.view, self.me, ability, slot, pointer)
        if command is None:
            self._issuer.refuse("no_hero" if ability.heroes_only else "no_target")
            return
        if status := blocking_status(ability, slot, self.me.status):  # it may end in time
            self._issuer.refuse(status)
        self._issuer.issue(command)
        if ability.channel:
            self._last = command
            self.stop_repeating()

    def learn(self, slot: int | None = None) -> None:
        """Without a slot, the ability that the hero usually learns next."""
        slot = command_builder.next_to_learn(self.rules, self.hero) if slot is None else slot
        if slot is not None and self.hero.abilities[slot].can_learn:
            self._issuer.issue(Command(CommandKind.LEARN, slot=slot))
        else:
            self._issuer.refuse("level" if self.hero.skill_points else "no_points")

    def aim(self, pointer: Pointer) -> tuple[Aim | None, UnitScene | None]:
        """The preview of what is being aimed, and the unit that it would take."""
        ability = self.ability(self.aiming)
        if self.aiming is None or ability is None:
            return None, None
        ready = command_builder.cast_refusal(self.view, self.hero, self.aiming) is None
        if ability.aim in ("unit", "ally"):
            target = command_builder.cast_target(self.view, self.me, ability, pointer)
            at = (target.x, target.y) if target else pointer.at
            return Aim(Shape.MISSILE, ability.range_mm, 0, at, ready and bool(target)), target
        shape, radius_mm = ability.footprint
        range_mm = 0 if ability.aim == "self" and shape == Shape.CIRCLE else ability.range_mm
        me, steps = self.me, ability.steps
        at = aim_point(ability, (me.x, me.y), me.facing, pointer.at)
        walls = tuple(
            (wall_points(step, me.team, (me.x, me.y), me.facing, at), step.radius_mm)
            for step in steps
            if isinstance(step, Wall)
        )
        # A trap has no footprint, since the enemy would see that as a warning.
        if isinstance(steps[0], Trap) and shape == Shape.CIRCLE:
            radius_mm = radius_mm or self.rules.unit_specs[steps[0].unit].radius_mm
        shown = None if walls and not radius_mm else shape
        cursor = (me.x, me.y) if ability.strikes_from_start else pointer.at
        return Aim(shown, range_mm, radius_mm or me.radius, cursor, ready, walls), None

    def reach(self, slot: int) -> Aim | None:
        """The range alone, for an ability whose icon is under the mouse."""
        range_mm = shown_ability(self.rules, self.hero, slot).range_mm
        return Aim(None, range_mm, 0, (self.me.x, self.me.y)) if range_mm else None

    def clicks(self) -> list[Click]:
        return [Click(at, self._now_s - since_s, attack) for at, since_s, attack in self._clicks]

    def _click(self, pointer: Pointer, on_ground: CommandKind) -> None:
        """Issues the command for a click, and leaves a marker where it points."""
        command = command_builder.click_order(self.me, pointer, on_ground)
        if not self.hero.respawn_tick:
            unit = pointer.unit if command.target else None
            at = (unit.x, unit.y) if unit else pointer.at
            self._clicks.append((at, self._now_s, command.kind != CommandKind.MOVE))
        self._send(command)

    def _send(self, command: Command) -> None:
        if not self.hero.respawn_tick:
            self._last = command
            self._issuer.issue(command)
