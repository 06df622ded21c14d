"""What passes between the relay and its referee."""

from struct import Struct as Layout
from typing import IO

from msgspec import Struct

from game.protocol.codec import encode
from game.protocol.log import Header
from game.protocol.messages import Finished, KeyframeOffer

_LENGTH = Layout("<I")


class RefereeMessage(Struct, frozen=True, tag=True, array_like=True):
    pass


class MatchRequest(RefereeMessage, frozen=True):
    room: str
    header: Header


# To the referee


class DisputeRequest(MatchRequest, frozen=True):
    """What is the true state at `tick`? Answered by a Ruling, or Declined."""

    tick: int
    since: int  # where the trail is to start
    log: bytes
    keyframe: KeyframeOffer | None  # one that no party contests, to start from
    packed_keyframe: bytes


class FollowRequest(MatchRequest, frozen=True):
    """The next frames of a match. Answered by a Seen for each hashed tick."""

    frames: bytes


class ForgetRequest(MatchRequest, frozen=True):
    pass


class AuditRequest(MatchRequest, frozen=True):
    log: bytes
    result: Finished | None  # what the room ended on


class Side(Struct, frozen=True, array_like=True):
    names: str  # of all who have this hash
    hash: bytes
    trail: bytes  # from one of them; empty if it never came


class ReportRequest(MatchRequest, frozen=True):
    tick: int
    judge: str  # who decided which side is right
    right: Side
    odd: tuple[Side, ...]


# From the referee


class Ready(RefereeMessage, frozen=True):
    rules_digest: bytes


class RefereeAnswer(RefereeMessage, frozen=True):
    match_id: bytes
    tick: int


class TickHash(RefereeAnswer, frozen=True):
    hash: bytes  # of the final state, if the match ended before this tick
    result: Finished | None


class Ruling(TickHash, frozen=True):
    packed_state: bytes
    trail: bytes


class Declined(RefereeAnswer, frozen=True):
    pass


ToReferee = DisputeRequest | FollowRequest | ForgetRequest | AuditRequest | ReportRequest
FromReferee = Ready | TickHash | Ruling | Declined


def pack_message(paper: RefereeMessage) -> bytes:
    packed = encode(paper)
    return _LENGTH.pack(len(packed)) + packed


def next_packed(pipe: IO[bytes]) -> bytes:
    """Blocks for the next envelope's content. Empty, or cut short, once the other end is gone."""
    head = pipe.read(_LENGTH.size)
    return pipe.read(_LENGTH.unpack(head)[0]) if len(head) == _LENGTH.size else b""
