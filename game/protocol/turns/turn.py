"""One turn, as the relay and every client each keep it, and what a scheme decides about it."""

from dataclasses import dataclass, field
from typing import Protocol

from game.protocol.turns.turn_messages import SLOTS, TurnMessage, TurnMessageKind
from game.protocol.wire import COMMANDS_PER_FRAME, unpack_commands


@dataclass(slots=True)
class Turn:
    match_id: bytes
    number: int  # the tick of the frame that it becomes
    seats: set[int]  # that take part
    hashes: dict[int, bytes] = field(default_factory=dict)
    inputs: dict[int, bytes] = field(default_factory=dict)

    @property
    def slot(self) -> int:
        return self.number % SLOTS

    def commands(self) -> list[tuple[int, bytes]]:
        """In seat order, so that the frame does not depend on whose input came first."""
        return [
            (seat, command)
            for seat in sorted(self.seats)
            for command in unpack_commands(self.inputs[seat], 0)[:COMMANDS_PER_FRAME]
        ]


class TurnPolicy(Protocol):
    def depth(self, rtt_ms: float) -> int:
        """How many turns are open at once, given the worst round trip in the room."""

    def awaited(self, turn: Turn) -> tuple[TurnMessageKind, set[int]]:
        """Which note the turn needs next, and from whom. From nobody once it can run."""

    def write(
        self, kind: TurnMessageKind, turn: Turn, seat: int, salt: bytes, given: bytes
    ) -> bytes:
        """The payload of an awaited note, from a player whose input is `given`."""

    def read(self, turn: Turn, note: TurnMessage) -> bool:
        """Enter an awaited note in the turn. False if it is a lie."""
