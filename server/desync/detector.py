"""Desync detection: decides from the hash votes which clients are wrong, and resyncs them.

    hashes differ --a majority, or a live referee--> desynced seats --the agreed state--> resynced
         `--no majority--> dispute --the referee's ruling--^     `--too many resyncs--> ejected

A seat is in one mismatch at a time, and its resyncs are counted. That bounds the work that a client
can cause by reporting false hashes.
"""

import logging
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct, field

from game.protocol import messages as m
from game.protocol.messages import Notice, NoticeKind
from game.version import SEATS, TICK_RATE
from server.desync.hash_votes import HashRound, HashVotes, majority, voters
from server.desync.report_collector import ReportCollector
from server.desync.result_vote import ResultVote
from server.desync.resync import Mismatch
from server.log.frame_log import FrameLog
from server.referee.client import RefereeSession
from server.referee.messages import RefereeAnswer, Ruling, TickHash
from server.session.roster import Member, Roster

MAX_RESYNCS = 3  # a seat that needs one more than this within the window is ejected
MAX_RESYNCS_WINDOW_TICKS = 300 * TICK_RATE
RESYNC_TIMEOUT_TICKS = 10 * TICK_RATE
MAJORITY_TIMEOUT_TICKS = 2 * TICK_RATE  # for the votes that could still make one
RULING_TIMEOUT_TICKS = 30 * TICK_RATE  # enough to replay an hour from its first frame
DISPUTE_BACKOFF_TICKS = 10 * TICK_RATE  # after one that could not be settled

# A keyframe from before a tick, on which all the given seats agreed, and its bytes
FindKeyframe = Callable[[Iterable[int], int], tuple[m.KeyframeOffer | None, bytes]]

log = logging.getLogger(__name__)


class DesyncHistory(Struct):
    """What a match remembers of its desyncs, across restarts of the relay."""

    resync_ticks: dict[int, list[int]] = field(default_factory=dict)  # each seat's latest
    ejected: set[int] = field(default_factory=set)
    next_dispute_tick: int = 0


class DesyncDetector:
    """One match's hash votes, and the mismatches that are being repaired."""

    def __init__(
        self,
        history: DesyncHistory,
        roster: Roster,
        frames: FrameLog,
        referee: RefereeSession,
        result_vote: ResultVote,
        find_keyframe: FindKeyframe,
    ) -> None:
        self.votes = HashVotes()
        self._history = history
        self.mismatches: list[Mismatch] = []
        self._roster, self._frames, self._referee = roster, frames, referee
        self._result_vote, self._find_keyframe = result_vote, find_keyframe
        self._reports = ReportCollector(roster, referee)
        self._mismatch_tick = [0] * SEATS  # the latest round in which each seat had one
        referee.on_answer = self._on_referee_answer

    def on_hash(self, seat: int, message: m.StateHash) -> None:
        if current := self.votes.rounds.get(message.tick):
            self._vote(current, seat, message.hash)
            if message.compare:
                current.asking[seat] = message.hash
            if current.asking and self._all_voted(current):
                self._send_comparisons(current)
            if current.contested:
                self._count_votes(current)

    def on_message(self, seat: int, message: m.Snapshot | m.SnapshotHistory | m.ResyncDone) -> None:
        match message:
            case m.Snapshot():
                for mismatch in self.mismatches:
                    if mismatch.on_snapshot(seat, message):
                        self._send_resync(mismatch)
            case m.SnapshotHistory():
                self._reports.on_history(seat, message)
                self._reports.send_finished(self._frames.tick)
            case m.ResyncDone():
                self._finish_resync(seat, message.tick)

    def each_second(self) -> None:
        frames, results = self._frames, self._result_vote
        newest = self.votes.open(frames.tick, len(frames.data))
        if results.ruled:
            newest.rule(results.ruled.hash)
        for seat, result in results.votes.items():  # a final state stands for all later ticks
            self._vote(newest, seat, result.hash)
            newest.contested = True
        for mismatch in list(self.mismatches):
            if frames.tick >= mismatch.until_tick:
                self._give_up(mismatch)
            elif mismatch.agreed and not mismatch.resync:
                self._request_snapshot(mismatch)
        for current in self.votes.rounds.values():
            if current.asking:  # for a second at most, since a player may never report
                self._send_comparisons(current)
            if current.contested:
                self._count_votes(current)
        self._reports.send_finished(frames.tick)

    # Deciding who is wrong

    def _vote(self, current: HashRound, seat: int, state_hash: bytes) -> None:
        if not (self.mismatches or self._history.ejected) or seat not in self._ignored_seats():
            current.vote(seat, state_hash)

    def _ignored_seats(self) -> set[int]:
        return self._history.ejected.union(*(mismatch.seats for mismatch in self.mismatches))

    def _all_voted(self, current: HashRound) -> bool:
        voting = voters(current.votes, self._frames.present)
        return voting <= self._ignored_seats().union(current.votes)

    def _send_comparisons(self, current: HashRound) -> None:
        for player in self._players(current.asking):
            assert player.seat is not None
            player.send(current.take_comparison(player.seat))

    def _count_votes(self, current: HashRound) -> None:
        tick, ignored = self._frames.tick, self._ignored_seats()
        if not current.ruled and self._referee.keeps_up(tick):
            return
        voting = voters(current.votes, self._frames.present)
        seats = [s for s in current.votes if self._mismatch_tick[s] < current.tick]
        seats = [seat for seat in seats if seat not in ignored]
        if (agreed := current.ruled or majority(current.votes, len(voting))) is not None:
            if desynced := [seat for seat in seats if current.votes[seat] != agreed]:
                self._start_resync(self._open_mismatch(current, desynced), agreed)
        elif seats and self._referee.disputed_tick is None:
            late = tick - current.tick >= MAJORITY_TIMEOUT_TICKS
            if (late or self._all_voted(current)) and tick >= self._history.next_dispute_tick:
                self._dispute(current, seats)

    def _open_mismatch(self, current: HashRound, seats: list[int]) -> Mismatch:
        since = self.votes.last_agreed_tick(current.votes, current.tick)
        mismatch = Mismatch(current, since, set(seats), self._frames.tick + RULING_TIMEOUT_TICKS)
        self.mismatches.append(mismatch)
        self.votes.discard_votes(seats, current.tick)
        for seat in seats:
            self._mismatch_tick[seat] = current.tick
        return mismatch

    def _dispute(self, current: HashRound, seats: list[int]) -> None:
        if self._referee.can_simulate:
            log.warning("room %r: no majority at tick %d", self._referee.room, current.tick)
            mismatch = self._open_mismatch(current, seats)
            self._ask_referee(mismatch)
            self._reports.request(mismatch, seats, self._frames.tick)
        elif len(set(current.votes.values())) > 1:
            self._leave_unsettled(current.tick)

    def _ask_referee(self, mismatch: Mismatch) -> None:
        current, past = mismatch.round, bytes(self._frames.data[: mismatch.round.offset])
        keyframe = self._find_keyframe(current.votes, current.tick)
        self._referee.dispute(current.tick, mismatch.since, past, *keyframe)

    def _on_referee_answer(self, answer: RefereeAnswer) -> None:
        concerned = [it for it in self.mismatches if it.round.tick == answer.tick]
        if not isinstance(answer, TickHash):
            for mismatch in concerned:
                if not mismatch.agreed:
                    self._give_up(mismatch)
            return
        self._result_vote.ruled = self._result_vote.ruled or answer.result
        if isinstance(answer, Ruling):
            for mismatch in concerned:
                self._apply_ruling(mismatch, answer)
        elif current := self.votes.rounds.get(answer.tick):
            current.rule(answer.hash)
            if current.contested:
                self._count_votes(current)

    def _apply_ruling(self, mismatch: Mismatch, ruling: Ruling) -> None:
        self._reports.add_history(mismatch, ruling.hash, ruling.history)
        if not mismatch.agreed:
            mismatch.round.rule(ruling.hash)
            mismatch.seats -= set(mismatch.round.seats_with(ruling.hash))
            self._start_resync(mismatch, ruling.hash, ruling.snapshot)
        elif mismatch.accept(ruling.snapshot):
            self._send_resync(mismatch)
        self._reports.send_finished(self._frames.tick)

    def _give_up(self, mismatch: Mismatch) -> None:
        """Its seats' votes count again, so whoever is still wrong is soon found again."""
        self.mismatches.remove(mismatch)
        if not mismatch.agreed:
            self._reports.cancel(mismatch)
            self._leave_unsettled(mismatch.round.tick)

    def _leave_unsettled(self, tick: int) -> None:
        """Tell the room once, and delay the next dispute. No side is overwritten on a guess."""
        if not self._history.next_dispute_tick:  # the room is told once
            room = self._referee.room
            log.error("room %r: desync at tick %d, and no referee to settle it", room, tick)
            self._roster.broadcast(Notice(NoticeKind.UNSETTLED))
        self._history.next_dispute_tick = self._frames.tick + DISPUTE_BACKOFF_TICKS

    # Resyncing them

    def _start_resync(self, mismatch: Mismatch, agreed: bytes, snapshot: bytes = b"") -> None:
        current, tick, desynced = mismatch.round, self._frames.tick, sorted(mismatch.seats)
        mismatch.agreed, mismatch.until_tick = agreed, tick + RESYNC_TIMEOUT_TICKS
        donors = [p for p in self._players(current.seats_with(agreed)) if p.peer]
        mismatch.donors = sorted(donors, key=lambda p: (p.lagging, p.shown_rtt_ms))
        best_donor = [p.seat for p in mismatch.donors[:1] if p.seat is not None]
        for name in (player.name for player in self._players(desynced)):
            log.error("room %r: desync at tick %d: %r", self._referee.room, current.tick, name)
            self._roster.broadcast(Notice(NoticeKind.DESYNC, name))
        for seat in desynced:
            self._result_vote.votes.pop(seat, None)
            earlier = self._history.resync_ticks.get(seat, [])
            if len(earlier) == MAX_RESYNCS and tick - earlier[0] < MAX_RESYNCS_WINDOW_TICKS:
                self._history.ejected.add(seat)
                mismatch.seats.remove(seat)
        if not mismatch.seats:
            self.mismatches.remove(mismatch)
        elif snapshot and mismatch.accept(snapshot):
            self._send_resync(mismatch)
        else:
            self._request_snapshot(mismatch)  # first, or it would queue behind the donor's history
            self._reports.request(mismatch, best_donor + sorted(mismatch.seats), tick)
        self._reports.decide(mismatch, desynced)

    def _request_snapshot(self, mismatch: Mismatch) -> None:
        referee = self._referee
        if not mismatch.ask_donors() and referee.can_simulate and referee.disputed_tick is None:
            self._ask_referee(mismatch)

    def _send_resync(self, mismatch: Mismatch) -> None:
        assert mismatch.resync
        for seat in mismatch.seats:
            ticks = [*self._history.resync_ticks.get(seat, ()), self._frames.tick]
            self._history.resync_ticks[seat] = ticks[-MAX_RESYNCS:]
        for player in self._players(mismatch.seats):
            player.send(mismatch.resync)

    def _finish_resync(self, seat: int, tick: int) -> None:
        for mismatch in list(self.mismatches):
            if mismatch.resync and mismatch.round.tick == tick and seat in mismatch.seats:
                mismatch.seats.remove(seat)
                if not mismatch.seats:
                    self.mismatches.remove(mismatch)
                self._result_vote.votes.pop(seat, None)
                for player in self._players([seat]):
                    self._roster.broadcast(Notice(NoticeKind.RESYNCED, player.name))

    def _players(self, seats: Collection[int]) -> list[Member]:
        return [member for member in self._roster if member.seat in seats]
