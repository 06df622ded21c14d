"""The real referee on the virtual clock, where a process would be."""

from collections.abc import Callable
from functools import partial

from game.logic.rules import Rules
from server.referee.client import RefereeClient
from server.referee.messages import ToReferee
from server.referee.reports import Report
from server.referee.worker import Referee


class VirtualReferee:
    def __init__(
        self,
        referee_client: RefereeClient,
        rules: Rules,
        later: Callable[[float, Callable[[], None]], None],
    ) -> None:
        self.reports: list[Report] = []
        self.slice_s = 0.005  # the virtual time that a second of a match takes it
        self._referee_client, self._rules, self._later = referee_client, rules, later
        self._core: Referee | None = None
        self._working = False
        referee_client.send = self._hear
        self.start()

    def start(self) -> None:
        self._core, self._working = Referee(self._rules, self.reports.append), False
        self._work(self._core)

    def kill(self) -> None:
        self._core = None
        self._referee_client.lost()

    def _hear(self, paper: ToReferee) -> None:
        if self._core:
            self._core.hear(paper)
            self._work_later(self._core)

    def _work_later(self, core: Referee) -> None:
        if not self._working:
            self._working = True
            self._later(self.slice_s, partial(self._work, core))

    def _work(self, core: Referee) -> None:
        if core is self._core:
            self._working = False
            core.work()
            while core.outbox:
                self._referee_client.hear(core.outbox.pop(0))
            if core.busy:
                self._work_later(core)
