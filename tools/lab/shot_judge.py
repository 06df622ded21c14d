"""Judges each of A's skillshots from both screens, as `lanestep bench aim` does."""

import random

from game.logic.model.commands import Command, CommandKind, Slot
from game.presentation.view import View
from tools.lab.arena import HEROES, SEAT_OF, A, B, hero_of, lab_rules
from tools.scenarios.aim import Aimer, Shot, was_clear, was_hit
from tools.scenarios.aim_duel import Outcome

FLIGHT_S = 1.45  # from the key until both screens have shown the shot; shorter than the cooldown


class ShotJudge:
    """Keeps both players' views for as long as a shot is under way."""

    def __init__(self) -> None:
        self._aimer = Aimer(lab_rules().heroes[HEROES[A]].q, SEAT_OF[B], random.Random())
        self._shot: tuple[Shot, float] | None = None
        self._aimers: list[View] = []
        self._dodgers: list[View] = []

    def on_command(self, command: Command, view: View, now_s: float) -> None:
        shoots = (command.kind, command.slot) == (CommandKind.CAST, Slot.Q)
        ready = view.heroes[SEAT_OF[A]].abilities[Slot.Q].ready_tick <= view.tick
        if shoots and ready and not self._shot and (me := hero_of(view, A)):
            self._shot = Shot(view.tick, (me.x, me.y), (command.x, command.y)), now_s
            self._aimers, self._dodgers = [view], []

    def on_views(self, aimers: View | None, dodgers: View | None, now_s: float) -> Outcome | None:
        """The outcome, once it is known."""
        if not (self._shot and aimers and dodgers):
            self._shot = None
            return None
        self._aimers.append(aimers)
        self._dodgers.append(dodgers)
        shot, shot_at = self._shot
        if now_s < shot_at + FLIGHT_S:
            return None
        self._shot, hit = None, was_hit(self._dodgers, self._aimer.ability)
        return Outcome(self._aimer.was_true(shot, self._aimers), hit, was_clear(self._dodgers))
