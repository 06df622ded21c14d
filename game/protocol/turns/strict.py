"""Classic lockstep: a turn runs once every player's input for it is in.

Inputs travel in the clear, so whoever gives theirs last can read the others' first.
"""

from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import TurnMessage, TurnMessageKind

INPUT_DELAY_TURNS = 3  # 200 ms: a round trip within that stalls nobody, and everybody pays it


class Strict:
    """The `strict` scheme: plain inputs, with a fixed input delay."""

    round_trips = 1

    def depth(self, rtt_ms: float) -> int:
        return INPUT_DELAY_TURNS

    def awaited(self, turn: Turn) -> tuple[TurnMessageKind, set[int]]:
        return TurnMessageKind.INPUT, turn.seats - turn.inputs.keys()

    def write(
        self, kind: TurnMessageKind, turn: Turn, seat: int, salt: bytes, given: bytes
    ) -> bytes:
        return given

    def read(self, turn: Turn, message: TurnMessage) -> bool:
        turn.inputs[message.seat] = message.payload
        return True
