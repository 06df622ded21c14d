"""Pipelined lockstep: commit-reveal with several turns open, so that their round trips overlap.

It keeps the tick rate, at the cost of input delay and of some protection: whoever commits late has
seen the reveals of earlier turns, which an honest player had not.
"""

import math

from game.protocol.turns.commit_reveal import CommitReveal
from game.protocol.turns.turn_messages import MAX_DEPTH
from game.version import TICK_S

# Each of a turn's four legs waits for the slowest datagram, not for the average one.
JITTER_FACTOR = 1.3
REPEAT_MS = 30  # and one of them may have to be repeated


class Pipelined(CommitReveal):
    """The `pipelined` scheme: as many open turns as the worst round trip needs."""

    def depth(self, rtt_ms: float) -> int:
        turn_ms = 2 * rtt_ms * JITTER_FACTOR + REPEAT_MS
        return min(math.ceil(turn_ms / 1000 / TICK_S), MAX_DEPTH)
