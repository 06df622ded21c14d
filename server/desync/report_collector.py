"""Collects each side's recent snapshots, unopened, for the referee to write a desync report."""

from dataclasses import dataclass, field

from game.protocol.messages import HistoryWanted, SnapshotHistory
from game.version import TICK_RATE
from server.desync.resync import Mismatch
from server.referee.client import RefereeSession
from server.referee.messages import ReportRequest, Side
from server.session.roster import Roster

MAX_REPORTS = 6  # in one match
MAX_SIDES = 4
TIMEOUT_TICKS = 10 * TICK_RATE  # then the report is written from what has come


@dataclass(slots=True)
class _Draft:
    votes: dict[int, bytes]
    until_tick: int
    awaited: set[int] = field(default_factory=set)  # seats
    histories: dict[bytes, bytes] = field(default_factory=dict)  # by their side's hash
    desynced: list[int] | None = None  # None until it is known who is wrong
    decided_by: str = ""


class ReportCollector:
    """One match's reports that still lack snapshots, or a decision."""

    def __init__(self, roster: Roster, referee: RefereeSession) -> None:
        self._roster, self._referee = roster, referee
        self._drafts: dict[Mismatch, _Draft] = {}
        self._reports_left = MAX_REPORTS

    def request(self, mismatch: Mismatch, seats: list[int], tick: int) -> None:
        """Of the seats with one hash, only the first is asked."""
        if not (self._referee.running and self._reports_left) or mismatch in self._drafts:
            return
        self._reports_left -= 1
        draft = self._drafts[mismatch] = _Draft(dict(mismatch.round.votes), tick + TIMEOUT_TICKS)
        asked: dict[bytes, int] = {}
        for seat in seats:
            asked.setdefault(draft.votes[seat], seat)
        for seat in list(asked.values())[:MAX_SIDES]:
            if (player := self._roster.in_seat(seat)) and player.peer:
                player.send(HistoryWanted(mismatch.round.tick, mismatch.since))
                draft.awaited.add(seat)

    def on_history(self, seat: int, history: SnapshotHistory) -> None:
        for mismatch, draft in self._drafts.items():
            if history.tick == mismatch.round.tick and seat in draft.awaited:
                draft.awaited.remove(seat)
                draft.histories.setdefault(draft.votes[seat], history.packed)

    def add_history(self, mismatch: Mismatch, state_hash: bytes, packed: bytes) -> None:
        """The referee's own, which replaces a player's."""
        if draft := self._drafts.get(mismatch):
            draft.histories[state_hash] = packed

    def decide(self, mismatch: Mismatch, desynced: list[int]) -> None:
        if draft := self._drafts.get(mismatch):
            draft.desynced = desynced
            draft.decided_by = "the referee" if mismatch.round.ruled else "the majority"

    def cancel(self, mismatch: Mismatch) -> None:
        self._drafts.pop(mismatch, None)

    def send_finished(self, tick: int) -> None:
        for mismatch, draft in list(self._drafts.items()):
            disputed = mismatch.round.tick == self._referee.disputed_tick
            if disputed or draft.desynced is None or (draft.awaited and tick < draft.until_tick):
                continue
            del self._drafts[mismatch]
            if wrong := dict.fromkeys(draft.votes[seat] for seat in draft.desynced):
                right, *others = (self._side(draft, vote) for vote in (mismatch.agreed, *wrong))
                details = mismatch.round.tick, draft.decided_by, right, tuple(others)
                self._referee.request(ReportRequest, *details)

    def _side(self, draft: _Draft, vote: bytes) -> Side:
        seats = {seat for seat, theirs in draft.votes.items() if theirs == vote}
        names = ", ".join(f"{p.name} (seat {p.seat})" for p in self._roster if p.seat in seats)
        return Side(names, vote, draft.histories.get(vote, b""))
