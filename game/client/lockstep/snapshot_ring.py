"""The last seconds' snapshots, kept to resync another client and for desync reports."""

from game.protocol.messages import HistoryWanted, Snapshot, SnapshotHistory, SnapshotWanted
from game.protocol.snapshots import pack_history, pack_snapshot
from game.version import TICK_RATE

# The relay's wait for late hashes (4 s), the longest history (3 s) and a bad link. About 3 MB.
KEPT_TICKS = 10 * TICK_RATE


class SnapshotRing:
    """A snapshot of each recent tick."""

    def __init__(self) -> None:
        self.by_tick: dict[int, bytes] = {}  # oldest first

    def add(self, tick: int, snapshot: bytes) -> None:
        self.by_tick[tick] = snapshot
        if len(self.by_tick) > KEPT_TICKS:
            del self.by_tick[next(iter(self.by_tick))]

    def answer(self, wanted: SnapshotWanted | HistoryWanted) -> Snapshot | SnapshotHistory | None:
        """After the end of a match, the last snapshot stands for every later tick."""
        ticks = [tick for tick in self.by_tick if tick <= wanted.tick]
        if isinstance(wanted, HistoryWanted):
            history = {tick: self.by_tick[tick] for tick in ticks if tick >= wanted.since}
            return SnapshotHistory(wanted.tick, pack_history(history))
        return Snapshot(wanted.tick, pack_snapshot(self.by_tick[ticks[-1]])) if ticks else None
