"""Collects the state hashes that the clients report, in one round for each second."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from game.protocol.messages import HASH_TICKS
from game.version import TICK_RATE

PATIENCE_TICKS = 4 * TICK_RATE  # a round takes reports for this long
LONGEST_TRAIL_TICKS = 3 * HASH_TICKS

Claim = TypeVar("Claim")


def majority(claims: Mapping[int, Claim], voters: int) -> Claim | None:
    """What more than half of the voters claim, if anything."""
    for claim, votes in Counter(claims.values()).most_common(1):
        if 2 * votes > voters:
            return claim
    return None


@dataclass(slots=True)
class HashRound:
    tick: int
    offset: int  # in the log, of the frame after it
    claims: dict[int, bytes] = field(default_factory=dict)  # by seat; only the first counts
    ruled: bytes = b""  # the referee's hash, which outranks them all
    doubted: bool = False  # in a healthy match never, so a report costs one comparison

    def report(self, seat: int, state_hash: bytes) -> None:
        self.claims.setdefault(seat, state_hash)
        if state_hash != (self.ruled or next(iter(self.claims.values()))):
            self.doubted = True

    def rule(self, state_hash: bytes) -> None:
        self.ruled = state_hash
        self.doubted = any(claim != state_hash for claim in self.claims.values())

    def voters(self, present: list[bool]) -> set[int]:
        """Silence is no consent, or the quicker of two players would be a majority."""
        return {seat for seat, here in enumerate(present) if here} | set(self.claims)

    def seats_with(self, state_hash: bytes) -> list[int]:
        return [seat for seat, claim in self.claims.items() if claim == state_hash]


class HashVotes:
    def __init__(self) -> None:
        self.rounds: dict[int, HashRound] = {}  # by tick, oldest first

    def open(self, tick: int, offset: int) -> HashRound:
        self.rounds.pop(tick - PATIENCE_TICKS - HASH_TICKS, None)
        self.rounds[tick] = HashRound(tick, offset)
        return self.rounds[tick]

    def strike_out(self, seats: Iterable[int], after_tick: int) -> None:
        """What a seat says after it went wrong is no vote."""
        for seat in seats:
            for later in self.rounds.values():
                if later.tick > after_tick:
                    later.claims.pop(seat, None)

    def last_accord(self, seats: Collection[int], tick: int) -> int:
        """The latest tick before `tick` on which the seats agreed, or as far as a trail goes."""
        for earlier in range(tick - HASH_TICKS, tick - LONGEST_TRAIL_TICKS, -HASH_TICKS):
            if (past := self.rounds.get(earlier)) and set(seats) <= set(past.claims):
                hashes = {past.claims[seat] for seat in seats}
                if len(hashes) == 1 and past.ruled in (b"", *hashes):
                    return earlier
        return max(tick - LONGEST_TRAIL_TICKS, 0)
