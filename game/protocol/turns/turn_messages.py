"""Turn messages, which the turn-based schemes send instead of plain commands.

Players send theirs to the relay. It adds its own, and forwards them all to everyone in one ordered
stream, the turn stream. A message is `kind:½ seat:½ slot:1 length:1 payload`.
"""

from collections.abc import Iterable
from enum import IntEnum
from struct import Struct
from typing import NamedTuple

from game.protocol.wire import COMMANDS_PER_FRAME, MAX_COMMAND, MAX_PAYLOAD
from game.version import SEATS

SLOTS = 256  # a message names its turn by the number's low byte, since only a few are open at once
MAX_DEPTH = 12  # open turns; a player's longest message for each fits in one datagram
SALT_SIZE = 8  # has to withstand guessing only until the reveal, a few seconds at most
MAX_TURN_PAYLOAD = SALT_SIZE + COMMANDS_PER_FRAME * (1 + MAX_COMMAND)
TURN_STREAM_WINDOW = 4 * MAX_PAYLOAD  # the most that is sent beyond what a reader has acknowledged

OPEN_BODY = Struct("<IH")  # the turn's number, a bit for each seat that takes part
CLOSE_BODY = Struct("<I")  # the turn's number
_HEAD_SIZE = 3


class TurnMessageKind(IntEnum):
    """The steps of a turn."""

    # From the relay
    OPEN = 0
    CLOSE = 1  # the turn's inputs are now the frame of that tick
    DROP = 2  # the seat is out of every open turn, with all that it gave for them
    # From a player
    INPUT = 3  # the turn's commands, if any
    HASH = 4
    REVEAL = 5  # the salt, then the input
    # From the relay, for the inspector
    LATE = 6  # the turn's frame is due, and waits for this seat


class TurnMessage(NamedTuple):
    """One step of the turn in `slot`."""

    kind: int
    seat: int
    slot: int
    payload: bytes = b""

    def pack(self) -> bytes:
        return bytes((self.kind << 4 | self.seat, self.slot, len(self.payload))) + self.payload


def unpack_turn_messages(data: bytes, at: int = 0) -> tuple[list[TurnMessage], int]:
    """The whole messages from `at` on, and where they end."""
    messages = []
    while at + _HEAD_SIZE <= len(data) and (end := at + _HEAD_SIZE + data[at + 2]) <= len(data):
        messages.append(
            TurnMessage(data[at] >> 4, data[at] & 15, data[at + 1], data[at + _HEAD_SIZE : end])
        )
        at = end
    return messages, at


def pack_seats(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def unpack_seats(bits: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(SEATS) if bits >> seat & 1)
