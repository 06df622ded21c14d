"""The last seconds' snapshots: a cure for another client's desync, and evidence about any."""

from game.protocol.messages import HistoryWanted, Snapshot, SnapshotHistory, SnapshotWanted
from game.protocol.snapshots import pack_history, pack_snapshot
from game.version import TICK_RATE

# The relay's patience with late hashes (4 s), the longest trail (3 s) and a bad link. About 3 MB.
KEPT_TICKS = 10 * TICK_RATE


class SnapshotRing:
    def __init__(self) -> None:
        self.snapshots: dict[int, bytes] = {}  # oldest first

    def keep(self, tick: int, snapshot: bytes) -> None:
        self.snapshots[tick] = snapshot
        if len(self.snapshots) > KEPT_TICKS:
            del self.snapshots[next(iter(self.snapshots))]

    def answer(self, wanted: SnapshotWanted | HistoryWanted) -> Snapshot | SnapshotHistory | None:
        """After the end of a match, the last snapshot stands for every later tick."""
        ticks = [tick for tick in self.snapshots if tick <= wanted.tick]
        if isinstance(wanted, HistoryWanted):
            trail = {tick: self.snapshots[tick] for tick in ticks if tick >= wanted.since}
            return SnapshotHistory(wanted.tick, pack_history(trail))
        return Snapshot(wanted.tick, pack_snapshot(self.snapshots[ticks[-1]])) if ticks else None
