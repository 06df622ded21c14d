"""The turn stream: every turn message in one order, and how far each subscriber has read it."""

from dataclasses import dataclass

from game.protocol import wire
from game.protocol.turns.turn_messages import TURN_STREAM_WINDOW, TurnMessage
from server.session.peer import Peer
from server.sync.redundancy import SILENT_S

RESEND_MARGIN_S = 0.15  # beyond a round trip, before a congested peer is sent a repeat


@dataclass(slots=True)
class _Reader:
    start: int  # the offset of an OPEN message, or of where the next one will be
    acked: int = 0
    sent: int = 0
    moved_at: float = 0.0  # when it last acknowledged more, lacked nothing, or got a repeat


class TurnStream:
    """Keeps only the open turns' messages, and a few more. Older turns are frames in the log."""

    def __init__(self, match_number: int) -> None:
        self.end = 0
        self.waited_for = self.forfeited = 0  # a bit for each seat, sent in every datagram
        self._match_number = match_number
        self._data = bytearray()  # up to `end`
        self._oldest_open = 0
        self._readers: dict[Peer, _Reader] = {}

    def add(self, message: TurnMessage) -> None:
        packed = message.pack()
        self._data += packed
        self.end += len(packed)

    def subscribe(self, peer: Peer, subscribers: list[Peer]) -> None:
        self._readers = {kept: self._readers[kept] for kept in subscribers if kept in self._readers}
        self._readers[peer] = _Reader(self._oldest_open)

    def acknowledge(self, peer: Peer, acked: int, now: float) -> None:
        reader = self._readers[peer]
        if reader.acked < acked <= self.end:
            reader.acked, reader.moved_at = acked, now

    def acked_by(self, peer: Peer | None) -> int:
        return self._readers[peer].acked if peer in self._readers else 0

    def trim(self, oldest_open: int) -> None:
        """A reader that is left behind skips ahead, and fetches the frames in between."""
        self._oldest_open = oldest_open
        floor = max(oldest_open - TURN_STREAM_WINDOW, 0)
        del self._data[: max(len(self._data) - (self.end - floor), 0)]
        for reader in self._readers.values():
            if max(reader.start, reader.acked) < floor:
                reader.start = oldest_open

    def forward(self, peers: list[Peer], now: float) -> None:
        """Send what is new, at once. A congested peer gets it with the next tick's datagram."""
        for peer in peers:
            reader = self._readers[peer]
            if reader.sent < self.end and peer.sends_per_frame != wire.CONGESTED:
                self._send(peer, reader.sent, now)

    def repeat(self, peers: list[Peer], now: float, repeat: int) -> None:
        """Send all that is unacknowledged, as often as frames are. Once a tick, even nothing.

        That would overload a congested peer, so it is sent again only what seems lost.
        """
        for peer in peers:
            reader = self._readers[peer]
            if repeat and (repeat >= peer.sends_per_frame or reader.acked == self.end):
                continue
            overdue = now - reader.moved_at > RESEND_MARGIN_S + peer.rtt_ms / 1000
            if overdue or reader.acked >= reader.sent:
                reader.moved_at = now
            only_new = peer.sends_per_frame == wire.CONGESTED and not overdue
            self._send(peer, reader.sent if only_new else 0, now)

    def _send(self, peer: Peer, since: int, now: float) -> None:
        if now - peer.heard_at > SILENT_S:
            return
        reader = self._readers[peer]
        unread = max(reader.start, reader.acked)
        first, last = max(unread, since), min(unread + TURN_STREAM_WINDOW, self.end)
        floor, reader.sent = self.end - len(self._data), last
        for offset in range(first, max(last, first + 1), wire.MAX_PAYLOAD):
            head = self._match_number, reader.start, offset, self.waited_for, self.forfeited
            piece = self._data[offset - floor : min(offset + wire.MAX_PAYLOAD, last) - floor]
            peer.send_datagram(wire.TURN_STREAM, wire.TURN_STREAM_BODY.pack(*head) + piece)
