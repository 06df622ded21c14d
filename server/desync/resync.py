"""Resync: fetches the agreed state from a player who has it, for the clients that are wrong."""

from dataclasses import dataclass, field

from game.protocol.messages import Resync, Snapshot, SnapshotWanted
from game.protocol.snapshots import open_snapshot
from server.desync.hash_votes import HashRound
from server.session.roster import Member

DONORS_AT_ONCE = 2  # so that no single one can stall a resync


@dataclass(slots=True, eq=False)
class Mismatch:
    """One round's disagreement, until the desynced clients have loaded the agreed state."""

    round: HashRound
    since: int  # the last tick on which the sides are known to have agreed
    seats: set[int]  # whose votes are ignored meanwhile: the desynced, or all sides of a dispute
    until_tick: int  # when it is given up
    agreed: bytes = b""  # the right hash; empty while it is a dispute
    resync: Resync | None = None  # once a snapshot with that hash has come
    donors: list[Member] = field(default_factory=list)  # who have that state and were not asked
    _asked: set[int | None] = field(default_factory=set)

    def ask_donors(self) -> bool:
        """False if there are none left."""
        asked = self.donors[:DONORS_AT_ONCE]
        del self.donors[:DONORS_AT_ONCE]
        for donor in asked:
            donor.send(SnapshotWanted(self.round.tick))
            self._asked.add(donor.seat)
        return bool(asked)

    def on_snapshot(self, seat: int, snapshot: Snapshot) -> bool:
        """As `accept`. Each donor gets one try."""
        if snapshot.tick != self.round.tick or seat not in self._asked:
            return False
        self._asked.remove(seat)
        return self.accept(snapshot.packed)

    def accept(self, packed: bytes) -> bool:
        """True if this is the first snapshot to come that has the agreed hash."""
        if self.resync or open_snapshot(packed, self.agreed) is None:
            return False
        self.resync = Resync(self.round.tick, self.round.offset, self.agreed, packed)
        return True
