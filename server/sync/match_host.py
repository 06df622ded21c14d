"""The relay's side of a sync scheme."""

from typing import Protocol

from server.session.peer import InputHandler, Peer


class MatchHost(InputHandler, Protocol):
    """Takes the players' input, decides when a `Match` closes a frame, and says what to send."""

    def subscribe(self, peer: Peer, seat: int | None, now: float) -> None:
        """Start sending the match to a connection. A spectator has no seat."""

    def tick(self, now: float) -> None:
        """Called every 1/15 s."""

    def send(self, now: float, repeat: int) -> bool:
        """Called after each tick with `repeat` 0, and then with 1 and 2 while it returns True."""

    def close(self) -> None:
        """The room has left the match."""
