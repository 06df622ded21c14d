"""What a client has seen of the last few seconds of a match's synchronisation. The inspector and
the lab show it, and nothing else depends on it."""

from collections import deque
from enum import StrEnum
from typing import NamedTuple

from game.protocol.messages import HashComparison
from game.version import TICK_RATE

KEPT_TICKS = 6 * TICK_RATE


class TickRecord(NamedTuple):
    """One frame, by seat."""

    tick: int
    commands: tuple[int, ...]  # a seat for each command
    waited_for: frozenset[int]  # whose input was still missing when the frame was due
    bots: frozenset[int]


class Agreement(StrEnum):
    """How this client's state hash compares with the other players'."""

    UNKNOWN = "unknown"  # nobody else has reported one, or the relay has yet to answer
    AGREED = "agreed"
    OTHERS_DIFFER = "others_differ"  # but this client is in the majority
    DIFFERS = "differs"


class MatchTrace:
    """The newest frames, the newest state hash, and the newest comparison of hashes."""

    def __init__(self) -> None:
        self.ticks: deque[TickRecord] = deque(maxlen=KEPT_TICKS)
        self.hash_tick, self.hash = 0, b""
        self.comparison: HashComparison | None = None
        self.compares = False  # each comparison costs the relay a message, so it is asked for

    def add_tick(self, record: TickRecord) -> None:
        if self.ticks and self.ticks[-1].tick >= record.tick:  # a resync may go back
            self.ticks.clear()
        self.ticks.append(record)

    def add_hash(self, tick: int, state_hash: bytes) -> None:
        self.hash_tick, self.hash = tick, state_hash
        if not self.compares:
            self.comparison = None

    def add_comparison(self, comparison: HashComparison) -> None:
        if self.comparison is None or comparison.tick >= self.comparison.tick:
            self.comparison = comparison

    @property
    def agreement(self) -> Agreement:
        if (votes := self.comparison) is None or not (votes.same or votes.different):
            return Agreement.UNKNOWN
        if not votes.different:
            return Agreement.AGREED
        in_majority = len(votes.same) + 1 > len(votes.different)
        return Agreement.OTHERS_DIFFER if in_majority else Agreement.DIFFERS
