"""Everyone's commands for the ticks around the newest, including some whose frame is yet to come.

Only trailing-state prediction wants them. They never reach the confirmed world.
"""

from collections.abc import Iterable

from game.protocol.log import Entry
from game.version import TICK_RATE

WINDOW_TICKS = TICK_RATE  # to either side of the newest frame that has run


class HeardCommands:
    """What is known of each tick's commands: from its frame, from the relay, or from its turn."""

    def __init__(self) -> None:
        self.wanted = False
        self.by_tick: dict[int, list[tuple[int, bytes]]] = {}
        self._run_tick = 0

    def add_early(self, tick: int, entries: Iterable[Entry]) -> None:
        """All that a tick has so far, before its frame. Of two reports the longer is the later."""
        if self.wanted and 0 < tick - self._run_tick <= WINDOW_TICKS:
            self.by_tick[tick] = max(_commands(entries), self.by_tick.get(tick, []), key=len)

    def add_frame(self, tick: int, frame: Iterable[Entry]) -> None:
        self._run_tick = tick
        if self.wanted:
            kept = {at: it for at, it in self.by_tick.items() if abs(at - tick) <= WINDOW_TICKS}
            self.by_tick = kept | {tick: _commands(frame)}


def _commands(entries: Iterable[Entry]) -> list[tuple[int, bytes]]:
    return [(seat, content) for seat, content in entries if isinstance(content, bytes)]
