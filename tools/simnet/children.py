"""The real referee and simulation workers on the virtual clock, where processes would be."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from game.logic.rules import Rules
from server.ipc import ChildClient, JobQueue
from server.referee.client import RefereeClient
from server.referee.reports import Report
from server.referee.worker import Referee
from server.simulation.pool import WorkerClient
from server.simulation.worker import SimulationWorker

Jobs = TypeVar("Jobs", bound=JobQueue[Any])
Later = Callable[[float, Callable[[], None]], None]  # runs an action after so many seconds


class VirtualChild(Generic[Jobs]):
    """Runs a job queue in steps on the clock, each of which takes `step_s`."""

    def __init__(
        self, client: ChildClient, new_jobs: Callable[[], Jobs], later: Later, step_s: float
    ) -> None:
        self.step_s = step_s
        self.jobs: Jobs | None = None  # None while it is dead
        self._client, self._new_jobs, self._later = client, new_jobs, later
        self._working = False
        client.send = self._on_message
        self.start()

    def start(self) -> None:
        self.jobs, self._working = self._new_jobs(), False
        self._work(self.jobs)

    def kill(self) -> None:
        self.jobs = None
        self._client.on_exit()

    def _on_message(self, request: object) -> None:
        if self.jobs:
            self.jobs.on_message(request)
            self._work_later(self.jobs)

    def _work_later(self, jobs: Jobs) -> None:
        if not self._working:
            self._working = True
            self._later(self.step_s, partial(self._work, jobs))

    def _work(self, jobs: Jobs) -> None:
        if jobs is self.jobs:
            self._working = False
            jobs.work()
            for answer in jobs.take_answers():
                self._client.on_message(answer)
            if jobs.busy:
                self._work_later(jobs)


class VirtualReferee(VirtualChild[Referee]):
    """A step is a second of a match."""

    def __init__(self, client: RefereeClient, rules: Rules, later: Later) -> None:
        self.reports: list[Report] = []
        super().__init__(client, lambda: Referee(rules, self.reports.append), later, 0.005)


class VirtualWorker(VirtualChild[SimulationWorker]):
    """A step is a tick of a match."""

    START_S = 0.5

    def __init__(self, client: WorkerClient, rules: Rules, later: Later) -> None:
        super().__init__(client, partial(SimulationWorker, rules), later, 0.001)
        client.kill = self.crash

    def crash(self) -> None:
        """It is killed, and replaced as its supervisor would."""
        if self.jobs:
            self.kill()
            self._later(self.START_S, self.start)
