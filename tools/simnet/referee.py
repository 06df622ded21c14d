"""The real referee on the virtual clock, where a process would be."""

from collections.abc import Callable
from functools import partial

from game.logic.rules import Rules
from server.referee.client import RefereeClient
from server.referee.messages import ToReferee
from server.referee.reports import Report
from server.referee.worker import Referee


class VirtualReferee:
    """Runs a `Referee` in steps on the clock, in place of its process."""

    def __init__(
        self,
        referee_client: RefereeClient,
        rules: Rules,
        later: Callable[[float, Callable[[], None]], None],
    ) -> None:
        self.reports: list[Report] = []
        self.step_s = 0.005  # the virtual time that a second of a match takes it
        self._referee_client, self._rules, self._later = referee_client, rules, later
        self._referee: Referee | None = None
        self._working = False
        referee_client.send = self._on_message
        self.start()

    def start(self) -> None:
        self._referee, self._working = Referee(self._rules, self.reports.append), False
        self._work(self._referee)

    def kill(self) -> None:
        self._referee = None
        self._referee_client.on_exit()

    def _on_message(self, request: ToReferee) -> None:
        if self._referee:
            self._referee.on_message(request)
            self._work_later(self._referee)

    def _work_later(self, referee: Referee) -> None:
        if not self._working:
            self._working = True
            self._later(self.step_s, partial(self._work, referee))

    def _work(self, referee: Referee) -> None:
        if referee is self._referee:
            self._working = False
            referee.work()
            while referee.outbox:
                self._referee_client.on_message(referee.outbox.pop(0))
            if referee.busy:
                self._work_later(referee)
