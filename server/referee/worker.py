"""The referee's job queue. Requests go in, and each call of `work` does one step of a job."""

import bisect
import logging
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from game.errors import LanestepError
from game.logic.rules import Rules
from game.logic.state.snapshot import take_snapshot
from game.protocol.messages import HASH_TICKS
from game.protocol.snapshots import pack_history, pack_snapshot
from server.ipc import Ready
from server.mod_rules import rules_of_match
from server.referee import messages
from server.referee.messages import (
    AuditRequest,
    Declined,
    DisputeRequest,
    FollowRequest,
    ForgetRequest,
    ReportRequest,
    Ruling,
    TickHash,
)
from server.referee.reports import Report, describe_result, desync_report, result_report
from server.referee.simulation import RefereeSimulation

MAX_JOBS = 64  # apart from the matches that it follows
MAX_QUEUED_BYTES = 64 << 20

log = logging.getLogger(__name__)


class Priority(IntEnum):
    """The kinds of job, the most urgent first."""

    DISPUTE = 0
    REPORT = 1
    FOLLOW = 2
    AUDIT = 3


class _Job(NamedTuple):
    priority: tuple[Priority, int]  # the least goes first, and among equals the oldest
    request: messages.MatchRequest
    size: int
    steps: Iterator[None]  # each is at most HASH_TICKS of logic


class Referee:
    """Runs the logic for the relay: settles disputes, checks results and writes reports."""

    def __init__(self, rules: Rules, save_report: Callable[[Report], None]) -> None:
        self.outbox: list[messages.FromReferee] = [Ready(rules.digest)]
        self._rules = rules
        self._save_report = save_report
        self._jobs: list[_Job] = []  # by urgency
        self._followed: dict[bytes, RefereeSimulation | None] = {}  # by match id; None if refused
        self._behind: set[bytes] = set()  # those of them that have a job

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def on_message(self, request: messages.ToReferee) -> None:
        match_id = request.header.match_id
        match request:
            case DisputeRequest():
                ticks = request.tick - (request.keyframe.tick if request.keyframe else 0)
                size = len(request.log) + len(request.mod)
                self._queue(_Job((Priority.DISPUTE, ticks), request, size, self._rule(request)))
            case ReportRequest():
                size = sum(len(side.history) for side in (request.right, *request.desynced))
                self._queue(_Job((Priority.REPORT, 0), request, size, self._write_report(request)))
            case AuditRequest():
                steps = self._audit(request, self._followed.pop(match_id, None))
                size = len(request.log) + len(request.mod)
                self._queue(_Job((Priority.AUDIT, 0), request, size, steps))
            case FollowRequest():
                self._follow(request)
            case ForgetRequest():
                self._followed.pop(match_id, None)

    def work(self) -> None:
        """One step of the most urgent job, so a dispute never waits for a long audit."""
        if self._jobs:
            try:
                next(self._jobs[0].steps)
            except StopIteration:
                del self._jobs[0]
            except LanestepError as error:  # one room's mod must not stop the referee of all
                self._drop(self._jobs[0], f"the referee refuses its mod ({error})")

    def take_answers(self) -> list[messages.FromReferee]:
        answers, self.outbox = self.outbox, []
        return answers

    def _follow(self, request: FollowRequest) -> None:
        match_id = request.header.match_id
        if match_id not in self._followed:
            try:
                self._followed[match_id] = self._simulation(request, b"")
            except LanestepError as error:
                log.warning("room %r: the referee cannot follow it: %s", request.room, error)
                self._followed[match_id] = None
        if simulation := self._followed[match_id]:
            simulation.log += request.frames
            if match_id not in self._behind:
                self._behind.add(match_id)
                self._queue(_Job((Priority.FOLLOW, 0), request, 0, self._run_live(match_id)))

    def _simulation(
        self, request: DisputeRequest | FollowRequest | AuditRequest, frames: bytes
    ) -> RefereeSimulation:
        rules = rules_of_match(request.header, request.mod, self._rules)
        return RefereeSimulation(request.header, rules, frames)

    def _queue(self, job: _Job) -> None:
        bisect.insort(self._jobs, job, key=lambda queued: queued.priority)
        if job.priority[0] is Priority.FOLLOW:
            return
        counted = [queued for queued in self._jobs if queued.priority[0] is not Priority.FOLLOW]
        while len(counted) > MAX_JOBS or sum(it.size for it in counted) > MAX_QUEUED_BYTES:
            self._drop(counted.pop(), "the referee's queue is full")

    def _drop(self, job: _Job, cause: str) -> None:
        self._jobs = [queued for queued in self._jobs if queued is not job]
        request, what = job.request, job.priority[0].name.lower()
        log.warning("room %r: %s, and drops its %s", request.room, cause, what)
        if isinstance(request, DisputeRequest):
            self.outbox.append(Declined(request.header.match_id, request.tick))

    def _rule(self, dispute: DisputeRequest) -> Iterator[None]:
        simulation = self._simulation(dispute, dispute.log)
        if dispute.keyframe:
            simulation.skip_to(dispute.keyframe, dispute.packed_keyframe)
        history = {}
        while True:
            if simulation.tick >= dispute.since:
                history[simulation.world.tick] = take_snapshot(simulation.world)
            if not simulation.run_frame():
                break
            if simulation.tick % HASH_TICKS == 0:
                yield
        state = pack_snapshot(take_snapshot(simulation.world))
        where = dispute.header.match_id, dispute.tick
        self.outbox.append(
            Ruling(*where, *simulation.hash_and_result(), state, pack_history(history))
        )

    def _write_report(self, request: ReportRequest) -> Iterator[None]:
        yield self._save_report(desync_report(request))

    def _run_live(self, match_id: bytes) -> Iterator[None]:
        while (simulation := self._followed.get(match_id)) and simulation.run_frame():
            if simulation.tick % HASH_TICKS == 0 or simulation.just_won:
                self.outbox.append(
                    TickHash(match_id, simulation.tick, *simulation.hash_and_result())
                )
                yield
        self._behind.remove(match_id)

    def _audit(self, audit: AuditRequest, followed: RefereeSimulation | None) -> Iterator[None]:
        simulation = followed or self._simulation(audit, b"")
        simulation.log[:] = audit.log
        while simulation.run_frame():
            if simulation.tick % HASH_TICKS == 0:
                yield
        _, result = simulation.hash_and_result()
        if result and result == audit.result:
            log.info("room %r: the referee confirms that %s", audit.room, describe_result(result))
        else:
            log.error("room %r: the referee finds that %s", audit.room, describe_result(result))
            self._save_report(result_report(audit, result))
        counts = (
            f"seat {seat}: {simulation.illegal[seat]} of {sent}"
            for seat, sent in sorted(simulation.commands.items())
        )
        log.info("room %r: illegal commands: %s", audit.room, ", ".join(counts) or "none")
