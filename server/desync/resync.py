"""One mismatch, until the odd clients have loaded the agreed state."""

from dataclasses import dataclass, field

from game.protocol.messages import Resync, Snapshot, SnapshotWanted
from game.protocol.snapshots import open_snapshot
from server.desync.hash_votes import HashRound
from server.desync.report_collector import ReportCollector
from server.session.roster import Member

WITNESSES_AT_ONCE = 2  # so that no single one can stall a cure


@dataclass(slots=True, eq=False)
class Mismatch:
    round: HashRound
    since: int  # the last tick on which the sides are known to have agreed
    seats: set[int]  # whose reports mean nothing meanwhile: the odd, or all parties to a dispute
    until_tick: int
    agreed: bytes = b""  # empty while it is a dispute
    cure: Resync | None = None
    inquiry: ReportCollector | None = None
    witnesses: list[Member] = field(default_factory=list)  # who have the state and were not asked
    _asked: set[int | None] = field(default_factory=set)

    def ask_witnesses(self) -> bool:
        """False if there are none left."""
        asked = self.witnesses[:WITNESSES_AT_ONCE]
        del self.witnesses[:WITNESSES_AT_ONCE]
        for witness in asked:
            witness.tell(SnapshotWanted(self.round.tick))
            self._asked.add(witness.seat)
        return bool(asked)

    def upload(self, seat: int, snapshot: Snapshot) -> bool:
        """A witness gets one try."""
        if snapshot.tick != self.round.tick or seat not in self._asked:
            return False
        self._asked.remove(seat)
        return self.find_cure(snapshot.packed)

    def find_cure(self, packed: bytes) -> bool:
        """True if this is the first state to come that has the agreed hash."""
        if self.cure or open_snapshot(packed, self.agreed) is None:
            return False
        self.cure = Resync(self.round.tick, self.round.offset, self.agreed, packed)
        return True
