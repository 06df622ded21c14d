"""Takes the player through the tutorial's steps, and issues the PRACTICE commands they need."""

import math

from game.logic.model.commands import PracticeAction
from game.logic.model.scene import HeroScene
from game.logic.rules import Rules
from game.presentation.view import View
from game.ui.app import App
from game.ui.match.hud.hints import HINTS, Hints
from game.ui.match.input.command_issuer import CommandIssuer
from game.ui.match.panels.practice import practice_command
from game.ui.match.panels.tutorial.progress import Progress
from game.ui.match.panels.tutorial.steps import (
    STEPS,
    Instruction,
    Situation,
    interruption,
    wants_minions,
)
from game.ui.view_queries import find_unit

DONE = Instruction("done", in_shop=True)
_DONE_S = 1.2  # that a finished step is shown for
_ANSWER_S = 1.0  # that a command may take to show in the view
_KEYS = tuple(STEPS)


class TutorialGuide:
    def __init__(self, app: App, rules: Rules, issuer: CommandIssuer, hints: Hints) -> None:
        self._app, self._rules, self._issuer, self._hints = app, rules, issuer, hints
        self.progress = Progress()
        self.index = 0  # of the step
        self.instruction: Instruction | None = None  # None until the step has been shown
        self._done_s = self._supplied_s = -math.inf
        self._minions_on: bool | None = None  # unknown at first, since this may be a rejoin

    @property
    def step(self) -> str:
        return _KEYS[self.index]

    @property
    def on_last_step(self) -> bool:
        """It ends with the match."""
        return self.index == len(_KEYS) - 1

    def next_step(self) -> None:
        if not self.on_last_step:
            self.index, self.instruction, self._done_s = self.index + 1, None, -math.inf

    def update(self, view: View, hero: HeroScene, shop_open: bool, paused: bool) -> None:
        me = find_unit(view, hero.unit)
        assert me, "a team always sees its own heroes"
        self.progress.update(view, hero, shop_open)
        now = Situation(self._rules, view, hero, me, self.progress, shop_open)
        if self._app.now_s - self._done_s < _DONE_S:
            return
        if self.instruction == DONE:
            self.next_step()
        while (wanted := STEPS[self.step](now)) is None:
            if self.step in HINTS:
                self._hints.done(self.step)
            if self.instruction or self.on_last_step:
                if self.instruction != DONE:
                    self._app.sounds.cue("ready")
                self.instruction, self._done_s = DONE, self._app.now_s
                return
            self.next_step()  # the player did it before being asked
        self.instruction = interruption(now, wanted) or wanted
        if not paused and view.winner is None:
            self._supply(now, wanted)

    def _supply(self, now: Situation, wanted: Instruction) -> None:
        minions_on = wants_minions(now, self.step)
        if minions_on != self._minions_on:
            self._minions_on = minions_on
            self._issuer.issue(practice_command(PracticeAction.MINIONS, int(minions_on)))
        if wanted.supply and self._app.now_s - self._supplied_s > _ANSWER_S:
            self._supplied_s = self._app.now_s
            self._issuer.issue(wanted.supply)
