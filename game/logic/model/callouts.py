"""What team-mates tell each other through the logic: players' pings and bots' callouts.

Replays store both by number, so add new members at the end.
"""

from enum import IntEnum
from typing import Final

from game.version import TICK_RATE

PING_PERIOD_TICKS: Final = 2 * TICK_RATE
PING_BURST: Final = 4


class PingKind(IntEnum):
    ATTACK = 0
    RETREAT = 1
    HELP = 2
    MISSING = 3
    ON_MY_WAY = 4


class Phrase(IntEnum):
    """What a bot says. The comments name what a CALLOUT event adds to it."""

    # Answers to a ping
    COMING = 0
    ATTACKING = 1
    RETREATING = 2
    CAREFUL = 3
    WAITING = 4
    # Reasons not to obey one
    DEAD = 5
    HURT = 6
    FIGHTING = 7
    DEFENDING = 8
    TOO_FAR = 9
    PROTECTED = 10  # the pinged structure cannot be attacked yet
    FINISHING = 11  # it is attacking the enemy's core
    DETOUR = 12  # it comes, but an enemy tower or a hero's wall is in the direct way
    # Plans, each with its place
    PUSH = 13
    DEFEND_TOWER = 14
    DEFEND_BASE = 15
    OBJECTIVE = 16  # name is the monster
    ABANDON = 17  # name is the monster
    GANK = 18  # name is the enemy hero
    RACE = 19
    # Advice to a newcomer, who is the target
    LANE_FREE = 20  # the place is in that lane
    JUNGLE_FREE = 21
    JOIN_PUSH = 22  # the place is in that lane


def after_ping(refilled_tick: int, tick: int) -> int | None:
    """A token bucket, kept as the tick on which it is full again. None if it is empty now."""
    refilled_tick = max(refilled_tick, tick) + PING_PERIOD_TICKS
    return refilled_tick if refilled_tick - tick <= PING_BURST * PING_PERIOD_TICKS else None
