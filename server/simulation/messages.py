"""The messages between the relay and a simulation worker."""

from game.protocol.log import Header
from game.protocol.messages import Finished, KeyframeOffer
from server.ipc import PipeMessage, Ready

PackedKeyframe = tuple[KeyframeOffer, bytes]


class SessionMessage(PipeMessage, frozen=True):
    """A message about one run of one match."""

    session: int


# To a worker


class OpenSession(SessionMessage, frozen=True):
    """Start a run. Its first `TickUpdates` are for `first_tick`, and hold full views."""

    room: str
    header: Header
    teams: tuple[int | None, ...]  # whose views to encode; None sees everything
    keyframe: PackedKeyframe | None  # to start from, instead of from tick 0
    first_tick: int
    mod: bytes = b""  # the room's


class Advance(SessionMessage, frozen=True):
    """The log's next bytes, from the keyframe on, and the tick to run as far as."""

    frames: bytes
    tick: int


class FullViewRequest(SessionMessage, frozen=True):
    """Asks for a `FullView`."""

    team: int | None


class CloseSession(SessionMessage, frozen=True):
    """Forget the run."""


# From a worker


class TickUpdates(SessionMessage, frozen=True):
    """One tick's update for each of the session's teams."""

    tick: int
    updates: tuple[bytes, ...]


class FullView(SessionMessage, frozen=True):
    """A team's view at the tick of the latest `TickUpdates`, with no baseline."""

    team: int | None
    update: bytes


class WorkerKeyframe(SessionMessage, frozen=True):
    """A recent state, from which another worker could carry on."""

    keyframe: PackedKeyframe


class MatchOutcome(SessionMessage, frozen=True):
    """The match has a winner. This follows the last `TickUpdates`."""

    result: Finished
    packed_snapshot: bytes


class SessionFailed(SessionMessage, frozen=True):
    """The logic raised an error, and the worker has forgotten the run."""


ToWorker = OpenSession | Advance | FullViewRequest | CloseSession
SessionAnswer = TickUpdates | FullView | WorkerKeyframe | MatchOutcome | SessionFailed
FromWorker = Ready | SessionAnswer
