"""Scripted players. Like a person, each decides from its own screen and gives ordinary commands."""

import math
import random
from enum import StrEnum

from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, Point, UnitScene
from game.presentation.view import View
from tools.lab.arena import BUSH, HEROES, SEAT_OF, STARTS, hero_of, in_arena, lab_rules
from tools.scenarios.aim import Aimer

_STRIDE_MM = 3_200  # to either side of where the hero starts
_ARRIVED_MM = 700
_ROLL_MM = 3_600
_AIM_EVERY_S = 1.7  # a little longer than the cooldown
_RETRY_S = 1.0  # of a command that has yet to show; it is longer than any round trip in a lesson


class Script(StrEnum):
    """What a scripted player does."""

    DUEL = "duel"  # runs up and down, and shoots
    RUN = "run"  # runs up and down
    STOP_AND_GO = "stop_and_go"  # stands, then runs, so that each start can be seen
    ROLL = "roll"  # stands, then dashes
    HIDE = "hide"  # walks into the bush, waits there, and comes out
    AIM = "aim"  # stands, and leads the enemy with each shot


class ScriptedPlayer:
    """Gives at most one command for each drawn frame."""

    def __init__(self, player: int, seed: int) -> None:
        self._player, self._rng = player, random.Random(f"{seed} {player}")
        self._home = STARTS[player]
        self._side = 1 - 2 * player  # of home, that the hero last made for
        self._aimer = Aimer(lab_rules().heroes[HEROES[player]].q, SEAT_OF[1 - player], self._rng)
        self._goal: Point | None = None
        self._move_at = self._shoot_at = self._prepare_at = 0.0
        self._to_learn: list[int] = []

    def prepare(self, view: View, now_s: float) -> Command | None:
        """Learn each ability, and blink to the arena: at the start, and after each death."""
        me, hero = hero_of(view, self._player), view.heroes[view.seat or 0]
        if self._to_learn:
            return Command(CommandKind.LEARN, slot=self._to_learn.pop())
        if me is None or me.action is Action.DEAD or now_s < self._prepare_at:
            return None
        if not in_arena(me):
            self._prepare_at, self._goal = now_s + _RETRY_S / 2, None
            return Command(CommandKind.CAST, *self._home, slot=Slot.BLINK)
        if hero.skill_points and hero.level > Slot.R:
            self._prepare_at = now_s + _RETRY_S
            self._to_learn = [slot for slot in range(Slot.R + 1) if not hero.abilities[slot].rank]
        return None

    def play(self, script: Script, view: View, now_s: float) -> Command | None:
        me, foe = hero_of(view, self._player), hero_of(view, 1 - self._player)
        if me is None or me.action is Action.DEAD or not in_arena(me):
            return None
        if script is Script.DUEL and foe and in_arena(foe) and now_s >= self._shoot_at:
            self._shoot_at = now_s + self._rng.uniform(1.8, 3.0)
            return Command(CommandKind.CAST, foe.x, foe.y, slot=Slot.Q)
        if script is Script.AIM:
            return self._aim(view, me, now_s)
        if script in (Script.DUEL, Script.RUN):
            return self._run(me, now_s)
        if now_s < self._move_at:
            return None
        if script is Script.HIDE:
            hiding = math.dist((me.x, me.y), BUSH) > 2 * _ARRIVED_MM
            self._move_at = now_s + (4.5 if hiding else 1.6)
            return Command(CommandKind.MOVE, *(BUSH if hiding else self._home))
        self._move_at = now_s + self._rng.uniform(2.3, 2.6)
        self._side = 1 if me.y < self._home[1] else -1
        goal = self._home[0], self._home[1] + self._side * _ROLL_MM // 2
        if script is Script.ROLL:
            return Command(CommandKind.CAST, *goal, slot=Slot.E)
        return Command(CommandKind.MOVE, *goal)

    def _aim(self, view: View, me: UnitScene, now_s: float) -> Command | None:
        """Just after the enemy has turned, so that the shot lands before it turns again."""
        foe, middle = hero_of(view, 1 - self._player), STARTS[1 - self._player][1]
        turned = foe and (middle - foe.y) * math.copysign(1, foe.facing[1]) > _STRIDE_MM * 0.6
        if now_s < self._shoot_at or not turned:
            return None
        self._shoot_at = now_s + _AIM_EVERY_S
        if math.dist((me.x, me.y), self._home) > _ARRIVED_MM:
            return Command(CommandKind.MOVE, *self._home)
        aimed = self._aimer.shoot(view)
        return aimed[0] if aimed else None

    def _run(self, me: UnitScene, now_s: float) -> Command | None:
        """It turns before it arrives, and clicks a few times on the way."""
        if self._goal is None or math.dist((me.x, me.y), self._goal) < _ARRIVED_MM:
            self._side = -self._side
            x = self._home[0] + self._rng.randrange(-700, 300, 10)
            self._goal = x, self._home[1] + self._side * _STRIDE_MM
        elif now_s < self._move_at:
            return None
        self._move_at = now_s + self._rng.uniform(0.3, 0.5)
        return Command(CommandKind.MOVE, *self._goal)
