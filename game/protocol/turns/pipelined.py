"""Commit and reveal with several turns in flight, so that their round trips overlap.

The tick rate is paid for with input delay, and with some of the proof: whoever commits late has
seen the reveals of earlier turns, which an honest player had not.
"""

import math

from game.protocol.turns.commit_reveal import CommitReveal
from game.protocol.turns.turn_messages import MAX_DEPTH
from game.version import TICK_S

# Each of a turn's four legs waits for the unluckiest datagram, not for the average one.
JITTER_FACTOR = 1.3
REPEAT_MS = 30  # and one of them may have to be repeated


class Pipelined(CommitReveal):
    def depth(self, rtt_ms: float) -> int:
        turn_ms = 2 * rtt_ms * JITTER_FACTOR + REPEAT_MS
        return min(math.ceil(turn_ms / 1000 / TICK_S), MAX_DEPTH)
