"""The stream of notes about turns, and how far each follower has read it."""

from dataclasses import dataclass

from game.protocol import wire
from game.protocol.turns.turn_messages import TURN_STREAM_WINDOW, TurnMessage
from server.log.frame_log import SILENT_S, FrameLog
from server.session.peer import Peer

LEAN_PATIENCE_S = 0.15  # beyond a round trip


@dataclass(slots=True)
class _Reader:
    start: int  # always a note that opens a turn, or the place of the next such note
    seen: int = 0
    sent: int = 0
    moved_at: float = 0.0  # when it last acknowledged more, lacked nothing, or got a repeat


class TurnStream:
    """Only the open turns' part is kept, and a little more. Older turns are frames in the log."""

    def __init__(self, match_number: int) -> None:
        self.end = 0
        self.waited_for = self.forfeited = 0  # a bit for each seat, told in every datagram
        self._match_number = match_number
        self._data = bytearray()  # up to `end`
        self._oldest_open = 0
        self._readers: dict[Peer, _Reader] = {}

    def add(self, note: TurnMessage) -> None:
        packed = note.pack()
        self._data += packed
        self.end += len(packed)

    def subscribe(self, peer: Peer, followers: list[Peer]) -> None:
        self._readers = {kept: self._readers[kept] for kept in followers if kept in self._readers}
        self._readers[peer] = _Reader(self._oldest_open)

    def acknowledge(self, peer: Peer, seen: int, now: float) -> None:
        reader = self._readers[peer]
        if reader.seen < seen <= self.end:
            reader.seen, reader.moved_at = seen, now

    def seen_by(self, peer: Peer | None) -> int:
        return self._readers[peer].seen if peer in self._readers else 0

    def trim(self, oldest_open: int) -> None:
        """A reader that is left behind skips ahead, and takes the frames between as history."""
        self._oldest_open = oldest_open
        floor = max(oldest_open - TURN_STREAM_WINDOW, 0)
        del self._data[: max(len(self._data) - (self.end - floor), 0)]
        for reader in self._readers.values():
            if max(reader.start, reader.seen) < floor:
                reader.start = oldest_open

    def forward(self, peers: list[Peer], now: float) -> None:
        """Send what is new, at once. On a narrow link it waits to share the beat's datagram."""
        for peer in peers:
            reader = self._readers[peer]
            if reader.sent < self.end and peer.sends_per_frame != wire.CONGESTED:
                self._send(peer, reader.sent, now)

    def repeat(self, peers: list[Peer], now: float, repeat: int) -> None:
        """Send all that is unacknowledged, as often as frames are. Once a tick, even nothing.

        That would choke a narrow link, so there only what seems lost is sent again.
        """
        for peer in peers:
            reader = self._readers[peer]
            if repeat and (repeat >= peer.sends_per_frame or reader.seen == self.end):
                continue
            overdue = now - reader.moved_at > LEAN_PATIENCE_S + peer.rtt_ms / 1000
            if overdue or reader.seen >= reader.sent:
                reader.moved_at = now
            lean = peer.sends_per_frame == wire.CONGESTED and not overdue
            self._send(peer, reader.sent if lean else 0, now)

    def _send(self, peer: Peer, since: int, now: float) -> None:
        if now - peer.heard_at > SILENT_S:
            return
        reader = self._readers[peer]
        unread = max(reader.start, reader.seen)
        first, last = max(unread, since), min(unread + TURN_STREAM_WINDOW, self.end)
        floor, reader.sent = self.end - len(self._data), last
        for offset in range(first, max(last, first + 1), wire.MAX_PAYLOAD):
            head = self._match_number, reader.start, offset, self.waited_for, self.forfeited
            piece = self._data[offset - floor : min(offset + wire.MAX_PAYLOAD, last) - floor]
            peer.send(wire.TURN_STREAM, wire.TURN_STREAM_BODY.pack(*head) + piece)


class TurnLog(FrameLog):
    """The same log, but its commands come from turns, and the bulletin goes out beside it."""

    __slots__ = ("bulletin",)
    _tail_bytes = wire.MAX_PAYLOAD  # after a stall several frames close at once, and each is fuller

    def __init__(self, number: int, present: list[bool]) -> None:
        super().__init__(number, present)
        self.bulletin = TurnStream(number)

    def take(self, seat: int, first: int, commands: list[bytes]) -> None:
        """A command in an INPUT datagram would get round the turns, so it is ignored."""

    def enter(self, commands: list[tuple[int, bytes]]) -> None:
        for seat, command in commands:
            super().take(seat, self._taken[seat], [command])

    def send(self, peers: list[Peer], now: float, repeat: int) -> bool:
        """Turns close between beats too, so there may always be something to repeat."""
        self.bulletin.repeat(peers, now, repeat)
        super().send(peers, now, repeat)
        return any(peer.sends_per_frame > repeat + 1 for peer in peers)

    def send_news(self, peers: list[Peer], now: float) -> None:
        self.bulletin.forward(peers, now)
        super().send(peers, now, 0)
