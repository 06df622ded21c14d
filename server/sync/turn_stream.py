"""The turn stream: every turn message in one order, and how far each subscriber has read it."""

from dataclasses import dataclass

from game.protocol import wire
from game.protocol.turns.turn_messages import TURN_STREAM_WINDOW, TurnMessage
from server.session.peer import Peer
from server.sync.redundancy import SILENT_S
from server.sync.send_budget import send_and_charge, spare_bytes

RESEND_MARGIN_S = 0.15  # beyond a round trip, before the oldest bytes count as lost


@dataclass(slots=True)
class _Reader:
    start: int  # the offset of an OPEN message, or of where the next one will be
    acked: int = 0
    sent: int = 0
    moved_at: float = 0.0  # when it last acknowledged more, lacked nothing, or was sent the oldest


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

    def forward(self, peers: list[Peer], now: float, urgent: bool) -> None:
        """Send what is new. Unless it is urgent, a peer over its budget gets it on the tick."""
        for peer in peers:
            reader = self._readers[peer]
            if reader.sent < self.end and (urgent or self._affordable(peer, now) <= reader.sent):
                self._send(peer, reader.sent, self.end, now)

    def repeat(self, peers: list[Peer], now: float, repeat: int) -> None:
        """Send what is unacknowledged, as often as frames are. Once a tick, even nothing.

        Where the budget has no room for it all, the newest bytes are sent, and the oldest only
        after a retransmission timeout.
        """
        for peer in peers:
            reader = self._readers[peer]
            if repeat and (repeat >= peer.sends_per_frame or reader.acked == self.end):
                continue
            unread, affordable = max(reader.start, reader.acked), self._affordable(peer, now)
            first = min(affordable, reader.sent)
            if first <= unread:
                reader.moved_at = now
            elif now - reader.moved_at > RESEND_MARGIN_S + peer.rtt_ms / 1000:
                reader.moved_at = now
                self._send(peer, unread, min(unread + wire.MAX_PAYLOAD, first), now)
            if not repeat or affordable <= max(min(reader.sent, self.end - 1), unread):
                self._send(peer, first, self.end, now)

    def _affordable(self, peer: Peer, now: float) -> int:
        """The offset from which the budget has room for the rest of the stream."""
        return self.end + wire.TURN_STREAM_BODY.size - spare_bytes(peer, now)

    def _send(self, peer: Peer, since: int, until: int, now: float) -> None:
        if now - peer.heard_at > SILENT_S:
            return
        reader = self._readers[peer]
        unread = max(reader.start, reader.acked)
        first, last = max(unread, since), min(unread + TURN_STREAM_WINDOW, until)
        floor, reader.sent = self.end - len(self._data), max(reader.sent, last)
        for offset in range(first, max(last, first + 1), wire.MAX_PAYLOAD):
            head = self._match_number, reader.start, offset, self.waited_for, self.forfeited
            piece = self._data[offset - floor : min(offset + wire.MAX_PAYLOAD, last) - floor]
            send_and_charge(peer, wire.TURN_STREAM, wire.TURN_STREAM_BODY.pack(*head) + piece, now)
