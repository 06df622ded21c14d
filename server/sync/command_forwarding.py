"""Forwards commands before their frame closes, to the players who ask: see `--predict trailing`.

Each datagram holds the whole open frame, so the next makes up for a lost one. None is repeated,
since the frame itself follows within a tick.
"""

from game.protocol import wire
from server.match.match import Match
from server.session.peer import Peer
from server.sync.send_budget import send_and_charge, spare_bytes

_FRAMES_RESERVE_BYTES = 400  # of a peer's budget, which forwarding leaves to the frames


class CommandForwarder:
    """Only the `optimistic` scheme has one. Turns forward their own inputs, when they may."""

    __slots__ = ("_match", "leases")

    def __init__(self, match: Match) -> None:
        self.leases: dict[Peer, float] = {}  # when each ends
        self._match = match

    def on_request(self, peer: Peer, now: float) -> None:
        self.leases[peer] = now + wire.FORWARDING_LEASE_S

    def forward(self, sender: Peer, now: float) -> None:
        """Call when the open frame has gained a command."""
        match, frames = self._match, self._match.frames
        self.leases = {peer: until for peer, until in self.leases.items() if until > now}
        body = wire.OPEN_FRAME_BODY.pack(match.number, frames.tick + 1) + frames.open_frame()
        for peer in match.subscribers:
            asked = peer in self.leases and peer is not sender
            if asked and spare_bytes(peer, now) >= len(body) + _FRAMES_RESERVE_BYTES:
                send_and_charge(peer, wire.OPEN_FRAME, body, now)
