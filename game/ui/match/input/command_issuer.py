"""The one way from the match's UI to the presenter, for every command of the local player."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from game.client.client import Client
from game.logic.model.callouts import after_ping
from game.logic.model.commands import Command, CommandKind
from game.presentation.mirror import Perspective
from game.presentation.presenter import Presenter
from game.ui.app import App

_CUES = {CommandKind.LEARN: "learn", CommandKind.SELL: "sell"}


@dataclass
class CommandIssuer:
    """Issues commands, and gives the feedback for one that is issued or refused."""

    _app: App
    _client: Client
    _presenter: Presenter
    _on_issued: Callable[[Command], None]
    _perspective: Perspective
    refusal: tuple[str, float] = ("", -math.inf)  # why the last command was refused, and when
    _pings_refilled_tick: int = 0

    def issue(self, command: Command) -> bool:
        """Queues the command and starts its prediction, or returns False in a pause."""
        if self._client.paused:
            self.refusal = "paused", self._app.now_s
            return False
        self._presenter.issue(self._perspective.command(command), self._app.now_s)
        self._on_issued(command)
        if command.kind in _CUES:
            self._app.sounds.cue(_CUES[command.kind])
        return True

    def ping(self, command: Command, tick: int) -> None:
        """The logic drops pings past its limit in silence, so the same limit is shown here."""
        refilled_tick = after_ping(self._pings_refilled_tick, tick)
        if refilled_tick is None:
            self.refuse("pings")
        elif self.issue(command):
            self._pings_refilled_tick = refilled_tick

    def refuse(self, reason: str) -> None:
        self.refusal = reason, self._app.now_s
        self._app.sounds.cue("error")
