"""A simulation worker's job queue. Each call of `work` runs one tick of one of its matches."""

import contextlib
import logging
from collections.abc import Iterator

from game.logic.rules import Rules
from server.ipc import Ready
from server.mod_rules import rules_of_match
from server.simulation import messages as w
from server.simulation.match_simulation import MatchSimulation

log = logging.getLogger(__name__)


class SimulationWorker:
    """Runs many matches on one core. The one with the least work due goes first.

    So a match that is slow, or is catching up from a keyframe, gets only the time that the others
    leave. The second runs of matches, for delayed spectators, come after all that have players.
    """

    def __init__(self, rules: Rules) -> None:
        self.simulations: dict[int, MatchSimulation] = {}  # by session
        self._rules = rules
        self._answers: list[w.FromWorker] = [Ready(rules.digest)]
        self._due: dict[int, tuple[bool, int]] = {}  # by session: the least goes first

    @property
    def busy(self) -> bool:
        return bool(self._due or self._answers)

    def on_message(self, request: w.ToWorker) -> None:
        with self._working_on(request.session):
            if isinstance(request, w.OpenSession):
                rules = rules_of_match(request.header, request.mod, self._rules)
                self.simulations[request.session] = MatchSimulation(request, rules)
            elif isinstance(request, w.CloseSession):
                self.simulations.pop(request.session, None)
            elif simulation := self.simulations.get(request.session):
                if isinstance(request, w.Advance):
                    simulation.advance(request)
                else:
                    simulation.full_views_wanted.append(request.team)

    def work(self) -> None:
        if self._due:
            session = min(self._due, key=self._due.__getitem__)
            with self._working_on(session):
                self._answers += self.simulations[session].work()

    def take_answers(self) -> list[w.FromWorker]:
        answers, self._answers = self._answers, []
        return answers

    @contextlib.contextmanager
    def _working_on(self, session: int) -> Iterator[None]:
        """The logic is deterministic, so a match that breaks it would break every next worker."""
        try:
            yield
        except Exception:
            failed = self.simulations.pop(session, None)
            log.exception("room %r: the logic failed", failed.room if failed else "")
            self._answers.append(w.SessionFailed(session))
        simulation = self.simulations.get(session)
        if simulation and (backlog := simulation.backlog):
            self._due[session] = None in simulation.teams, backlog
        else:
            self._due.pop(session, None)
