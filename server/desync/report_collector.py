"""Gathers each side's recent snapshots for the referee's report, without opening them."""

from game.protocol.messages import HistoryWanted, SnapshotHistory
from game.version import TICK_RATE
from server.desync.hash_votes import HashRound
from server.referee.client import RefereeSession
from server.referee.messages import ReportRequest, Side
from server.session.roster import Roster

MAX_SIDES = 4
PATIENCE_TICKS = 10 * TICK_RATE  # then the report is written from what has come


class ReportCollector:
    def __init__(
        self, contested: HashRound, roster: Roster, line: RefereeSession, began_tick: int
    ) -> None:
        self.tick = contested.tick
        self._until_tick = began_tick + PATIENCE_TICKS
        self._claims = dict(contested.claims)
        self._roster = roster
        self._line = line
        self._awaited: set[int] = set()
        self._trails: dict[bytes, bytes] = {}  # by the hash that their side claims
        self._verdict: tuple[bytes, str, list[int]] | None = None

    def summon(self, seats: list[int], since: int) -> None:
        """Of the seats with one hash, the first speaks for all."""
        speakers: dict[bytes, int] = {}
        for seat in seats:
            speakers.setdefault(self._claims[seat], seat)
        for seat in list(speakers.values())[:MAX_SIDES]:
            if (player := self._roster.in_seat(seat)) and player.peer:
                player.tell(HistoryWanted(self.tick, since))
                self._awaited.add(seat)

    def upload(self, seat: int, trail: SnapshotHistory) -> None:
        if trail.tick == self.tick and seat in self._awaited:
            self._awaited.remove(seat)
            self._trails.setdefault(self._claims[seat], trail.packed)

    def decide(self, agreed: bytes, judge: str, odd: list[int]) -> None:
        self._verdict = agreed, judge, odd

    def add_referees(self, state_hash: bytes, trail: bytes) -> None:
        self._trails[state_hash] = trail

    def conclude(self, tick: int) -> bool:
        """Hand it all to the referee, if it is time. True if so."""
        if self._verdict is None or (self._awaited and tick < self._until_tick):
            return False
        agreed, judge, odd = self._verdict
        if odd:
            wrong = dict.fromkeys(self._claims[seat] for seat in odd)
            sides = self._side(agreed), tuple(self._side(claim) for claim in wrong)
            self._line.send(ReportRequest(*self._line.case, self.tick, judge, *sides))
        return True

    def _side(self, claim: bytes) -> Side:
        seats = {seat for seat, theirs in self._claims.items() if theirs == claim}
        names = ", ".join(f"{p.name} (seat {p.seat})" for p in self._roster if p.seat in seats)
        return Side(names, claim, self._trails.get(claim, b""))
