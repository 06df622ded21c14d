"""The referee as a state machine: papers go in, and each call of `work` does a little of a job."""

import bisect
import logging
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from game.logic.rules import Rules
from game.logic.state.snapshot import take_snapshot
from game.protocol.messages import HASH_TICKS
from game.protocol.snapshots import pack_history, pack_snapshot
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
    DISPUTE = 0
    REPORT = 1
    FOLLOW = 2
    AUDIT = 3


class _Job(NamedTuple):
    urgency: tuple[Priority, int]  # the least goes first, and among equals the oldest
    paper: messages.MatchRequest
    size: int
    slices: Iterator[None]  # each is at most HASH_TICKS of logic


class Referee:
    def __init__(self, rules: Rules, file_report: Callable[[Report], None]) -> None:
        self.outbox: list[messages.FromReferee] = [messages.Ready(rules.digest)]
        self._rules = rules
        self._file_report = file_report
        self._jobs: list[_Job] = []  # by urgency
        self._followed: dict[bytes, RefereeSimulation] = {}  # by match id
        self._behind: set[bytes] = set()  # those of them that have a job

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def hear(self, paper: messages.ToReferee) -> None:
        match_id = paper.header.match_id
        match paper:
            case DisputeRequest():
                ticks = paper.tick - (paper.keyframe.tick if paper.keyframe else 0)
                self._queue(
                    _Job((Priority.DISPUTE, ticks), paper, len(paper.log), self._rule(paper))
                )
            case ReportRequest():
                size = sum(len(side.trail) for side in (paper.right, *paper.odd))
                self._queue(_Job((Priority.REPORT, 0), paper, size, self._explain(paper)))
            case AuditRequest():
                slices = self._audit(paper, self._followed.pop(match_id, None))
                self._queue(_Job((Priority.AUDIT, 0), paper, len(paper.log), slices))
            case FollowRequest():
                if match_id not in self._followed:
                    self._followed[match_id] = RefereeSimulation(paper.header, self._rules, b"")
                self._followed[match_id].log += paper.frames
                if match_id not in self._behind:
                    self._behind.add(match_id)
                    self._queue(_Job((Priority.FOLLOW, 0), paper, 0, self._follow(match_id)))
            case ForgetRequest():
                self._followed.pop(match_id, None)

    def work(self) -> None:
        """One slice of the most urgent job, so a dispute never waits for a long audit."""
        if self._jobs:
            try:
                next(self._jobs[0].slices)
            except StopIteration:
                del self._jobs[0]

    def _queue(self, job: _Job) -> None:
        bisect.insort(self._jobs, job, key=lambda queued: queued.urgency)
        if job.urgency[0] is Priority.FOLLOW:
            return
        counted = [queued for queued in self._jobs if queued.urgency[0] is not Priority.FOLLOW]
        while len(counted) > MAX_JOBS or sum(it.size for it in counted) > MAX_QUEUED_BYTES:
            dropped = counted.pop()
            self._jobs = [queued for queued in self._jobs if queued is not dropped]
            paper, what = dropped.paper, dropped.urgency[0].name.lower()
            log.warning("room %r: the referee's queue is full, and drops its %s", paper.room, what)
            if isinstance(paper, DisputeRequest):
                self.outbox.append(Declined(paper.header.match_id, paper.tick))

    def _rule(self, dispute: DisputeRequest) -> Iterator[None]:
        playback = RefereeSimulation(dispute.header, self._rules, dispute.log)
        if dispute.keyframe:
            playback.skip_to(dispute.keyframe, dispute.packed_keyframe)
        trail = {}
        while True:
            if playback.tick >= dispute.since:
                trail[playback.world.tick] = take_snapshot(playback.world)
            if not playback.run_frame():
                break
            if playback.tick % HASH_TICKS == 0:
                yield
        state = pack_snapshot(take_snapshot(playback.world))
        where = dispute.header.match_id, dispute.tick
        self.outbox.append(Ruling(*where, *playback.findings(), state, pack_history(trail)))

    def _explain(self, evidence: ReportRequest) -> Iterator[None]:
        yield self._file_report(desync_report(evidence))

    def _follow(self, match_id: bytes) -> Iterator[None]:
        while (playback := self._followed.get(match_id)) and playback.run_frame():
            if playback.tick % HASH_TICKS == 0:
                self.outbox.append(TickHash(match_id, playback.tick, *playback.findings()))
                yield
        self._behind.remove(match_id)

    def _audit(self, audit: AuditRequest, followed: RefereeSimulation | None) -> Iterator[None]:
        playback = followed or RefereeSimulation(audit.header, self._rules, b"")
        playback.log[:] = audit.log
        while playback.run_frame():
            if playback.tick % HASH_TICKS == 0:
                yield
        _, result = playback.findings()
        if result and result == audit.result:
            log.info("room %r: the referee confirms that %s", audit.room, describe_result(result))
        else:
            log.error("room %r: the referee finds that %s", audit.room, describe_result(result))
            self._file_report(result_report(audit, result))
        counts = (
            f"seat {seat}: {playback.illegal[seat]} of {sent}"
            for seat, sent in sorted(playback.commands.items())
        )
        log.info("room %r: illegal commands: %s", audit.room, ", ".join(counts) or "none")
