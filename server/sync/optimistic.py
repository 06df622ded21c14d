"""The default scheme: fixed-rate lockstep, also called optimistic lockstep or frame sync.

A frame closes on every tick with whatever commands have arrived, and a late command goes into the
next. The relay waits for nobody, so a bad link delays only its own player.
"""

from game.protocol.wire import INPUT, INPUT_BODY, INPUT_FIRST_AT, OPEN_FRAME, unpack_commands
from game.version import SEATS
from server.match.match import Match
from server.session.peer import Peer
from server.sync.command_forwarding import CommandForwarder
from server.sync.redundancy import RedundantSender

TAIL_BYTES = 400  # about a second of a busy match


class OptimisticHost:
    """The `MatchHost` of the `optimistic` scheme."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._sender = RedundantSender(match, TAIL_BYTES, shares_budget=False)
        self._forwarder = CommandForwarder(match)
        self._taken_runs = [b""] * SEATS  # the last `first` and commands that were all taken

    def subscribe(self, peer: Peer, seat: int | None, now: float) -> None:
        self._match.subscribe(peer, seat)
        if seat is not None:
            self._taken_runs[seat] = b""  # what it had in the open frame is dropped

    def on_input(self, peer: Peer, seat: int | None, kind: int, body: bytes, now: float) -> None:
        match = self._match
        if kind == INPUT and seat is not None:
            if (run := body[INPUT_FIRST_AT:]) == self._taken_runs[seat]:
                return  # a copy, as most are on a lossy link
            first = INPUT_BODY.unpack_from(body)[4]
            commands = unpack_commands(body, INPUT_BODY.size)
            if match.latency:
                commands = match.latency.stamp(peer, commands, now)
            if match.frames.take(seat, first, commands) and self._forwarder.leases:
                self._forwarder.forward(peer, now)
            if match.frames.taken[seat] >= first + len(commands):
                self._taken_runs[seat] = run
        elif kind == OPEN_FRAME and seat is not None:
            self._forwarder.on_request(peer, now)

    def tick(self, now: float) -> None:
        match = self._match
        if match.begin_tick(now):
            match.close_frame([now < until for until in match.present_until], now)

    def send(self, now: float, repeat: int) -> bool:
        return self._sender.send(now, repeat)

    def close(self) -> None:
        self._match.close()
