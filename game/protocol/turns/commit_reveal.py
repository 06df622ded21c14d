"""Commit-reveal lockstep: no input is shown until every player has committed to their own.

That prevents the lookahead cheat. One turn is open at a time, and it takes two round trips of the
slowest player.
"""

import hashlib
import struct

from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import SALT_SIZE, TurnMessage, TurnMessageKind

HASH_SIZE = 16


def commitment(turn: Turn, seat: int, reveal: bytes) -> bytes:
    """The salt hides an input that is easy to guess, such as none at all.

    Match, seat and turn are hashed too, or a cheat could repeat a rival's hash and then the reveal.
    """
    place = struct.pack("<BI", seat, turn.number)
    return hashlib.blake2b(place + reveal, digest_size=HASH_SIZE, key=turn.match_id).digest()


class CommitReveal:
    """The `committed` scheme: each player sends a hash of the input first, and then the input."""

    round_trips = 2

    def depth(self, rtt_ms: float) -> int:
        return 1

    def awaited(self, turn: Turn) -> tuple[TurnMessageKind, set[int]]:
        if uncommitted := turn.seats - turn.hashes.keys():
            return TurnMessageKind.HASH, uncommitted
        return TurnMessageKind.REVEAL, turn.seats - turn.inputs.keys()

    def write(
        self, kind: TurnMessageKind, turn: Turn, seat: int, salt: bytes, given: bytes
    ) -> bytes:
        return (
            commitment(turn, seat, salt + given) if kind is TurnMessageKind.HASH else salt + given
        )

    def read(self, turn: Turn, message: TurnMessage) -> bool:
        if message.kind == TurnMessageKind.HASH:
            turn.hashes[message.seat] = message.payload
        elif commitment(turn, message.seat, message.payload) == turn.hashes[message.seat]:
            turn.inputs[message.seat] = message.payload[SALT_SIZE:]
        else:
            return False
        return True
