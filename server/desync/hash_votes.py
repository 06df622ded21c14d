"""The hash vote: once a second each player reports a hash of its state, and the majority wins.

`server.desync.detector` acts on the outcome.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from game.protocol.messages import HASH_TICKS, HashComparison
from game.version import TICK_RATE

ROUND_OPEN_TICKS = 4 * TICK_RATE  # a round takes votes for this long
LONGEST_HISTORY_TICKS = 3 * HASH_TICKS  # of snapshots in a desync report

Vote = TypeVar("Vote")


def voters(votes: Mapping[int, object], present: list[bool]) -> set[int]:
    """The seats that are present or have voted, so the quicker of two players is no majority."""
    return {seat for seat, here in enumerate(present) if here} | set(votes)


def majority(votes: Mapping[int, Vote], voter_count: int) -> Vote | None:
    """What more than half of the voters have voted for, if anything."""
    for vote, count in Counter(votes.values()).most_common(1):
        if 2 * count > voter_count:
            return vote
    return None


@dataclass(slots=True)
class HashRound:
    """The votes on the state after one tick."""

    tick: int
    offset: int  # in the log, of the frame after it
    votes: dict[int, bytes] = field(default_factory=dict)  # by seat; only its first counts
    ruled: bytes = b""  # the referee's hash, which overrules them all
    contested: bool = False  # in a healthy match never, so a vote costs one comparison
    asking: dict[int, bytes] = field(default_factory=dict)  # who awaits a comparison, and its hash

    def vote(self, seat: int, state_hash: bytes) -> None:
        self.votes.setdefault(seat, state_hash)
        if state_hash != (self.ruled or next(iter(self.votes.values()))):
            self.contested = True

    def rule(self, state_hash: bytes) -> None:
        self.ruled = state_hash
        self.contested = any(vote != state_hash for vote in self.votes.values())

    def seats_with(self, state_hash: bytes) -> list[int]:
        return [seat for seat, vote in self.votes.items() if vote == state_hash]

    def take_comparison(self, seat: int) -> HashComparison:
        same = set(self.seats_with(self.asking.pop(seat)))
        different = self.votes.keys() - same - {seat}
        return HashComparison(self.tick, tuple(sorted(same - {seat})), tuple(sorted(different)))


class HashVotes:
    """The rounds of the last few seconds."""

    def __init__(self) -> None:
        self.rounds: dict[int, HashRound] = {}  # by tick, oldest first

    def open(self, tick: int, offset: int) -> HashRound:
        self.rounds.pop(tick - ROUND_OPEN_TICKS - HASH_TICKS, None)
        self.rounds[tick] = HashRound(tick, offset)
        return self.rounds[tick]

    def discard_votes(self, seats: Iterable[int], after_tick: int) -> None:
        """What a seat reports after it has desynced means nothing."""
        for seat in seats:
            for later in self.rounds.values():
                if later.tick > after_tick:
                    later.votes.pop(seat, None)

    def last_agreed_tick(self, seats: Collection[int], tick: int) -> int:
        """The latest before `tick` on which the seats agreed, or as far back as a report goes."""
        for earlier in range(tick - HASH_TICKS, tick - LONGEST_HISTORY_TICKS, -HASH_TICKS):
            if (past := self.rounds.get(earlier)) and set(seats) <= set(past.votes):
                hashes = {past.votes[seat] for seat in seats}
                if len(hashes) == 1 and past.ruled in (b"", *hashes):
                    return earlier
        return max(tick - LONGEST_HISTORY_TICKS, 0)
