"""The messages between the relay and the referee process."""

from msgspec import Struct

from game.protocol.log import Header
from game.protocol.messages import Finished, KeyframeOffer
from server.ipc import PipeMessage, Ready


class MatchRequest(PipeMessage, frozen=True):
    """A request about one match."""

    room: str
    header: Header


# To the referee


class DisputeRequest(MatchRequest, frozen=True):
    """Asks for the true state at `tick`. The answer is a `Ruling`, or `Declined`."""

    tick: int
    since: int  # where the history is to start
    log: bytes
    keyframe: KeyframeOffer | None  # one that no side contests, to start from
    packed_keyframe: bytes
    mod: bytes = b""  # the room's


class FollowRequest(MatchRequest, frozen=True):
    """The next frames for a live referee. It answers with a `TickHash` for each second."""

    frames: bytes
    mod: bytes = b""  # with the first frames only


class ForgetRequest(MatchRequest, frozen=True):
    """The match that a live referee was following has closed."""


class AuditRequest(MatchRequest, frozen=True):
    """Asks to run a finished match again and check its result."""

    log: bytes
    result: Finished | None  # what the room ended on
    mod: bytes = b""


class Side(Struct, frozen=True, array_like=True):
    """The players who voted for one hash in a desync."""

    names: str  # of all who have this hash
    hash: bytes
    history: bytes  # from one of them; empty if it never came


class ReportRequest(MatchRequest, frozen=True):
    """Asks for a desync report, from each side's snapshots."""

    tick: int
    decided_by: str  # who decided which side is right
    right: Side
    desynced: tuple[Side, ...]


# From the referee


class RefereeAnswer(PipeMessage, frozen=True):
    """An answer about one tick of one match."""

    match_id: bytes
    tick: int


class TickHash(RefereeAnswer, frozen=True):
    """The true state hash at that tick, and the result if the match is over."""

    hash: bytes  # of the final state, if the match ended before this tick
    result: Finished | None


class Ruling(TickHash, frozen=True):
    """The answer to a dispute, with the state to resync from and snapshots for the report."""

    snapshot: bytes
    history: bytes


class Declined(RefereeAnswer, frozen=True):
    """The referee cannot answer a dispute."""


ToReferee = DisputeRequest | FollowRequest | ForgetRequest | AuditRequest | ReportRequest
FromReferee = Ready | TickHash | Ruling | Declined
