"""A turn of stop-and-wait lockstep, and the policy that says when it is complete."""

from dataclasses import dataclass, field
from typing import Protocol

from game.protocol.turns.turn_messages import SLOTS, TurnMessage, TurnMessageKind
from game.protocol.wire import COMMANDS_PER_FRAME, unpack_commands
from game.version import TICK_RATE


@dataclass(slots=True)
class Turn:
    """The inputs gathered for one tick. The relay and every client each keep a copy."""

    match_id: bytes
    number: int  # the tick of the frame that it becomes
    seats: set[int]  # that take part
    hashes: dict[int, bytes] = field(default_factory=dict)
    inputs: dict[int, bytes] = field(default_factory=dict)
    waited_for: frozenset[int] = frozenset()  # the seats that have held up its frame

    @property
    def slot(self) -> int:
        return self.number % SLOTS

    def commands(self) -> list[tuple[int, bytes]]:
        """Those given so far, in seat order: a frame must not depend on which came first."""
        return [
            (seat, command)
            for seat in sorted(self.seats & self.inputs.keys())
            for command in unpack_commands(self.inputs[seat], 0)[:COMMANDS_PER_FRAME]
        ]


class TurnPolicy(Protocol):
    """What sets one turn-based scheme apart from the others. It keeps no state."""

    round_trips: int  # that a turn takes

    def depth(self, rtt_ms: float) -> int:
        """How many turns are open at once, given the worst round trip in the room."""

    def awaited(self, turn: Turn) -> tuple[TurnMessageKind, set[int]]:
        """Which message the turn needs next, and from which seats: none once it is complete."""

    def write(
        self, kind: TurnMessageKind, turn: Turn, seat: int, salt: bytes, given: bytes
    ) -> bytes:
        """The payload of an awaited message, from a player whose input is `given`."""

    def read(self, turn: Turn, message: TurnMessage) -> bool:
        """Enter an awaited message in the turn. False if it breaks an earlier commitment."""


def best_tick_hz(policy: TurnPolicy, rtt_ms: float) -> float:
    """The tick rate that the room's worst round trip allows."""
    return min(1000 * policy.depth(rtt_ms) / (policy.round_trips * rtt_ms), TICK_RATE)
