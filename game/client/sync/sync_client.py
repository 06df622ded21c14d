"""The client's side of a sync scheme."""

from typing import Protocol

from game.client.match_source import UnconfirmedCommand
from game.protocol.log import Frame
from game.protocol.messages import MatchStart


class SyncClient(Protocol):
    """Sends the queued commands, and says when a frame of the `FrameStream` may run."""

    waiting_for: tuple[int, ...]  # the seats that stall the match
    waited_for: frozenset[int]  # those that held up the frame that `next_frame` last gave
    forfeited: tuple[int, ...]  # the seats that bots have for good, because they cheated

    def resume(self, start: MatchStart, now: float) -> None:
        """The match goes on over a new connection."""

    def on_datagram(self, kind: int, body: bytes, now: float) -> None: ...

    def poll(self, now: float) -> None:
        """Send what is due."""

    @property
    def due(self) -> float:
        """When `poll` next has work."""

    def next_frame(self) -> Frame | None: ...

    def stalled(self, now: float) -> bool:
        """The relay has been silent for longer than jitter explains."""

    @property
    def next_command_tick(self) -> int | None:
        """The tick that a command given now will run on, if the scheme settles that in advance."""

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        """The commands in the queue: those in flight, then those held."""
