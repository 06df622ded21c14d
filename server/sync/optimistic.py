"""The default scheme: fixed-rate lockstep, also called optimistic lockstep or frame sync.

A frame closes on every tick with whatever commands have arrived, and a late command goes into the
next. The relay waits for nobody, so a bad link delays only its own player.
"""

from game.protocol.wire import INPUT, INPUT_BODY, OPEN_FRAME, pack_commands, unpack_commands
from server.match.match import Match
from server.session.peer import Peer
from server.sync.command_forwarding import CommandForwarder
from server.sync.redundancy import RedundantSender

TAIL_BYTES = 400  # about a second of a busy match
_INPUT_SIZE, _unpack_input = INPUT_BODY.size, INPUT_BODY.unpack_from


class OptimisticHost:
    """The `MatchHost` of the `optimistic` scheme."""

    __slots__ = ("_forwarder", "_frames", "_latency", "_match", "_sender")

    def __init__(self, match: Match) -> None:
        self._match = match
        self._sender = RedundantSender(match, TAIL_BYTES, shares_budget=False)
        self._forwarder = CommandForwarder(match)
        self._frames, self._latency = match.frames, match.latency

    def subscribe(self, peer: Peer, seat: int | None, now: float) -> None:
        self._match.subscribe(peer, seat)

    def on_input(self, peer: Peer, kind: int, body: bytes, now: float) -> None:
        if (seat := peer.seat) is None:
            return
        if kind == INPUT:
            first, at = _unpack_input(body)[4], _INPUT_SIZE
            if self._latency:
                stamped = self._latency.stamp(peer, unpack_commands(body, at), now)
                body, at = pack_commands(stamped), 0
            if self._frames.take(seat, first, body, at) and self._forwarder.leases:
                self._forwarder.forward(peer, now)
        elif kind == OPEN_FRAME:
            self._forwarder.on_request(peer, now)

    def tick(self, now: float) -> None:
        match = self._match
        if match.begin_tick(now):
            match.close_frame(match.presence.seats(now), now)

    def send(self, now: float, repeat: int) -> bool:
        return self._sender.send(now, repeat)

    def close(self) -> None:
        self._match.close()
