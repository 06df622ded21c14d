"""Finds the clients whose state has gone wrong, and puts them right.

    hashes differ --a majority, or a live referee--> odd seats --the agreed state--> healed
         `--no majority--> dispute --the referee's ruling--^  `--once too often--> benched

A seat is in one incident at a time, and each cure counts against it. That bounds what a liar costs.
"""

import logging
from collections import defaultdict, deque
from collections.abc import Collection

from game.protocol.log import Header
from game.protocol.messages import (
    Notice,
    NoticeKind,
    ResyncDone,
    Snapshot,
    SnapshotHistory,
    StateHash,
)
from game.version import SEATS, TICK_RATE
from server.desync.hash_votes import HashRound, HashVotes, majority
from server.desync.report_collector import ReportCollector
from server.desync.result_vote import ResultVote
from server.desync.resync import Mismatch
from server.log.frame_log import FrameLog
from server.referee.client import RefereeClient, RefereeSession
from server.referee.messages import DisputeRequest, RefereeAnswer, Ruling, TickHash
from server.rejoin.keyframes import Keyframes
from server.session.roster import Member, Roster

MAX_RESYNCS = 3  # a seat that needs one more than this within CURES_TICKS is benched
MAX_RESYNCS_WINDOW_TICKS = 300 * TICK_RATE
CURE_PATIENCE_TICKS = 10 * TICK_RATE
MAJORITY_PATIENCE_TICKS = 2 * TICK_RATE  # for the reports that could still make one
RULING_PATIENCE_TICKS = 30 * TICK_RATE  # enough to replay an hour from its first frame
UNSETTLED_REST_TICKS = 10 * TICK_RATE  # before the next dispute
MAX_REPORTS = 6  # in one match

log = logging.getLogger(__name__)


class DesyncDetector:
    def __init__(
        self,
        room: str,
        header: Header,
        roster: Roster,
        frames: FrameLog,
        referee_client: RefereeClient,
    ) -> None:
        self.line = RefereeSession(referee_client, room, header, self._hear_referee)
        self.tally = HashVotes()
        self.keyframes = Keyframes()
        self.ending = ResultVote()
        self.ejected: set[int] = set()
        self.incidents: list[Mismatch] = []
        self._room, self._roster, self._frames = room, roster, frames
        self._inquiries: list[ReportCollector] = []
        self._inquiries_left = MAX_REPORTS
        self._judged_tick = [0] * SEATS  # the latest round that each seat had an incident in
        self._cure_ticks: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=MAX_RESYNCS))
        self._rest_until_tick = 0
        self._told_unsettled = False

    def hear(self, seat: int, message: StateHash | Snapshot | SnapshotHistory | ResyncDone) -> None:
        match message:
            case StateHash() if current := self.tally.rounds.get(message.tick):
                self._report(current, seat, message.hash)
                if current.doubted:
                    self._review(current)
            case Snapshot():
                for incident in self.incidents:
                    if incident.upload(seat, message):
                        self._cure(incident)
            case SnapshotHistory():
                for inquiry in self._inquiries:
                    inquiry.upload(seat, message)
                self._conclude_inquiries()
            case ResyncDone():
                self._discharge(seat, message.tick)

    def each_second(self) -> None:
        frames = self._frames
        newest = self.tally.open(frames.tick, len(frames.data))
        self.line.each_second(frames)
        if self.ending.ruled:
            newest.rule(self.ending.ruled.hash)
        for seat, claim in self.ending.claims.items():  # a final state stands for all later ticks
            self._report(newest, seat, claim.hash)
            newest.doubted = True
        for incident in list(self.incidents):
            if frames.tick >= incident.until_tick:
                self._give_up(incident)
            elif incident.agreed and not incident.cure:
                self._seek_cure(incident)
        for current in self.tally.rounds.values():
            if current.doubted:
                self._review(current)
        self._conclude_inquiries()

    # Who is wrong

    def _report(self, current: HashRound, seat: int, state_hash: bytes) -> None:
        if not (self.incidents or self.ejected) or seat not in self._excused():
            current.report(seat, state_hash)

    def _excused(self) -> set[int]:
        return self.ejected.union(*(incident.seats for incident in self.incidents))

    def _review(self, current: HashRound) -> None:
        tick, excused = self._frames.tick, self._excused()
        if not current.ruled and self.line.keeps_up(tick):
            return
        voters = current.voters(self._frames.present)
        seats = [s for s in current.claims if self._judged_tick[s] < current.tick]
        seats = [seat for seat in seats if seat not in excused]
        if (agreed := current.ruled or majority(current.claims, len(voters))) is not None:
            if odd := [seat for seat in seats if current.claims[seat] != agreed]:
                self._convict(self._open(current, odd), agreed)
        elif seats and tick >= self._rest_until_tick and self.line.asked_tick is None:
            all_in = voters <= excused.union(current.claims)
            if all_in or tick - current.tick >= MAJORITY_PATIENCE_TICKS:
                self._dispute(current, seats)

    def _open(self, current: HashRound, seats: list[int]) -> Mismatch:
        since = self.tally.last_accord(current.claims, current.tick)
        incident = Mismatch(current, since, set(seats), self._frames.tick + RULING_PATIENCE_TICKS)
        self.incidents.append(incident)
        self.tally.strike_out(seats, current.tick)
        for seat in seats:
            self._judged_tick[seat] = current.tick
        return incident

    def _dispute(self, current: HashRound, seats: list[int]) -> None:
        if self.line.judges:
            log.warning("room %r: no majority at tick %d", self._room, current.tick)
            incident = self._open(current, seats)
            self._ask_referee(incident)
            self._inquire(incident, seats)
        elif len(set(current.claims.values())) > 1:
            self._leave_unsettled(current.tick)

    def _ask_referee(self, incident: Mismatch) -> None:
        tick = self.line.asked_tick = incident.round.tick
        start = self.keyframes.uncontested(incident.round.claims, tick)
        past = bytes(self._frames.data[: incident.round.offset])
        self.line.send(DisputeRequest(*self.line.case, tick, incident.since, past, *start))

    def _hear_referee(self, answer: RefereeAnswer) -> None:
        concerned = [it for it in self.incidents if it.round.tick == answer.tick]
        if not isinstance(answer, TickHash):
            for incident in concerned:
                if not incident.agreed:
                    self._give_up(incident)
            return
        self.ending.ruled = self.ending.ruled or answer.result
        if isinstance(answer, Ruling):
            for incident in concerned:
                self._apply(incident, answer)
        elif current := self.tally.rounds.get(answer.tick):
            current.rule(answer.hash)
            if current.doubted:
                self._review(current)

    def _apply(self, incident: Mismatch, ruling: Ruling) -> None:
        if incident.inquiry:
            incident.inquiry.add_referees(ruling.hash, ruling.trail)
        if not incident.agreed:
            incident.round.rule(ruling.hash)
            incident.seats -= set(incident.round.seats_with(ruling.hash))
            self._convict(incident, ruling.hash, ruling.packed_state)
        elif incident.find_cure(ruling.packed_state):
            self._cure(incident)
        self._conclude_inquiries()

    def _give_up(self, incident: Mismatch) -> None:
        """Its seats' reports count again, so whoever is still wrong is soon back."""
        self.incidents.remove(incident)
        if not incident.agreed:
            if incident.inquiry:
                self._inquiries.remove(incident.inquiry)
            self._leave_unsettled(incident.round.tick)

    def _leave_unsettled(self, tick: int) -> None:
        """Picking a side blindly would let one player overwrite another's game."""
        self._rest_until_tick = self._frames.tick + UNSETTLED_REST_TICKS
        if not self._told_unsettled:
            self._told_unsettled = True
            log.error("room %r: desync at tick %d, and no referee to settle it", self._room, tick)
            self._roster.tell_all(Notice(NoticeKind.UNSETTLED))

    # Putting them right

    def _convict(self, incident: Mismatch, agreed: bytes, packed_state: bytes = b"") -> None:
        current, tick, odd = incident.round, self._frames.tick, sorted(incident.seats)
        incident.agreed, incident.until_tick = agreed, tick + CURE_PATIENCE_TICKS
        witnesses = [p for p in self._players(current.seats_with(agreed)) if p.peer]
        incident.witnesses = sorted(witnesses, key=lambda p: (p.lagging, p.shown_rtt_ms))
        speakers = [p.seat for p in incident.witnesses[:1] if p.seat is not None]
        for player in self._players(odd):
            log.error("room %r: desync at tick %d: %r", self._room, current.tick, player.name)
            self._roster.tell_all(Notice(NoticeKind.DESYNC, player.name))
        for seat in odd:
            self.ending.claims.pop(seat, None)
            cures = self._cure_ticks[seat]
            if len(cures) == MAX_RESYNCS and tick - cures[0] < MAX_RESYNCS_WINDOW_TICKS:
                self.ejected.add(seat)
                incident.seats.remove(seat)
        if not incident.seats:
            self.incidents.remove(incident)
        elif packed_state and incident.find_cure(packed_state):
            self._cure(incident)
        else:
            self._seek_cure(incident)  # first, or the state would queue behind a witness's trail
            self._inquire(incident, speakers + sorted(incident.seats))
        if incident.inquiry:
            incident.inquiry.decide(agreed, "the referee" if current.ruled else "the majority", odd)

    def _seek_cure(self, incident: Mismatch) -> None:
        if not incident.ask_witnesses() and self.line.judges and self.line.asked_tick is None:
            self._ask_referee(incident)

    def _cure(self, incident: Mismatch) -> None:
        assert incident.cure
        for seat in incident.seats:
            self._cure_ticks[seat].append(self._frames.tick)
        for player in self._players(incident.seats):
            player.tell(incident.cure)

    def _discharge(self, seat: int, tick: int) -> None:
        for incident in list(self.incidents):
            if incident.cure and incident.round.tick == tick and seat in incident.seats:
                incident.seats.remove(seat)
                if not incident.seats:
                    self.incidents.remove(incident)
                self.ending.claims.pop(seat, None)
                for player in self._players([seat]):
                    self._roster.tell_all(Notice(NoticeKind.RESYNCED, player.name))

    # Why

    def _inquire(self, incident: Mismatch, seats: list[int]) -> None:
        if self.line.open and self._inquiries_left and not incident.inquiry:
            self._inquiries_left -= 1
            incident.inquiry = ReportCollector(
                incident.round, self._roster, self.line, self._frames.tick
            )
            incident.inquiry.summon(seats, incident.since)
            self._inquiries.append(incident.inquiry)

    def _conclude_inquiries(self) -> None:
        for inquiry in list(self._inquiries):
            if inquiry.tick != self.line.asked_tick and inquiry.conclude(self._frames.tick):
                self._inquiries.remove(inquiry)

    def _players(self, seats: Collection[int]) -> list[Member]:
        return [person for person in self._roster if person.seat in seats]
