"""Sends one client its stream of updates. Each send repeats all that is not acknowledged.

So a datagram holds the change from the newest view that the client is known to have, and a lost one
is never waited for. What is too long for one datagram is split. On a narrow link only new bytes
leave at once, and the rest again after a retransmission timeout.
"""

from game.protocol.updates import NO_SLACK, UPDATES_BODY, pack_record
from game.protocol.wire import MAX_PAYLOAD, UPDATES
from game.version import TICK_RATE, TICK_S
from server.session.peer import Peer
from server.sync.redundancy import REPEATS_AFTER_S, SILENT_S
from server.sync.send_budget import send_and_charge, spare_bytes

# A client that is further behind skips to a full view, and misses the events in between.
MAX_BACKLOG_TICKS = 5 * TICK_RATE
RESEND_S, RESEND_RTTS = 2 * TICK_S, 1.2  # their sum is the retransmission timeout


class UpdateSender:
    """The unacknowledged end of one connection's stream."""

    def __init__(self, peer: Peer) -> None:
        self.needs_full_view = True  # until then it takes no delta
        self.input_number, self.slack = 0, NO_SLACK  # which every datagram reports
        self._peer = peer
        self._unacked = bytearray()
        self._record_ends: list[int] = []  # of those that are not wholly acknowledged
        self._acked = self._sent = 0  # offsets in the stream
        self._full_view_at = 0  # where the stream last started afresh
        self._resend_at = 0.0

    def start(self, commands: int, full_view: bytes) -> None:
        """The player is waiting, so both it and the start of the match are repeated."""
        self.needs_full_view, self._full_view_at = False, self._acked
        self._peer.channel.repeat_soon()
        self.add(commands, full_view)

    def add(self, commands: int, update: bytes) -> None:
        if self.needs_full_view:
            return
        self._unacked += pack_record(commands, update)
        self._record_ends.append(self._acked + len(self._unacked))
        if len(self._record_ends) > MAX_BACKLOG_TICKS:
            self._drop_until(self._record_ends[-1])
            self.needs_full_view = True

    def on_ack(self, offset: int, now: float) -> None:
        if self._acked < offset <= self._sent:
            self._drop_until(offset)
            self._postpone_resend(now)
        elif not self._acked:  # the client has subscribed, and lacks its first view
            self.send(now, repeat=1)

    @property
    def sends(self) -> int:
        """In a tick. The client chooses, once it has had time to."""
        return max(self._peer.sends_per_frame, 1) if self._acked else 1 + len(REPEATS_AFTER_S)

    def listening(self, now: float) -> bool:
        return now - self._peer.heard_at <= SILENT_S

    def send(self, now: float, repeat: int = 0) -> None:
        peer, start, end = self._peer, self._acked, self._acked + len(self._unacked)
        if start == end or repeat >= self.sends or not self.listening(now):
            return
        spare = spare_bytes(peer, now) - UPDATES_BODY.size
        if end - start <= spare or (start == self._sent and not repeat):
            self._send_range(start, end, now)
            self._postpone_resend(now)
        elif not repeat:
            if now >= self._resend_at:
                self._send_range(start, min(start + max(spare, MAX_PAYLOAD), self._sent), now)
                self._postpone_resend(now)
            self._send_range(self._sent, end, now)

    def _send_range(self, start: int, end: int, now: float) -> None:
        peer, report = self._peer, (self.input_number, self.slack)
        for offset in range(start, end, MAX_PAYLOAD):
            at = offset - self._acked
            piece = self._unacked[at : at + min(MAX_PAYLOAD, end - offset)]
            afresh = offset == self._full_view_at
            head = UPDATES_BODY.pack(peer.match_number, offset, afresh, *report)
            send_and_charge(peer, UPDATES, head + piece, now)
        self._sent = max(self._sent, end)

    def _drop_until(self, offset: int) -> None:
        del self._unacked[: offset - self._acked]
        self._record_ends = [end for end in self._record_ends if end > offset]
        self._acked, self._sent = offset, max(self._sent, offset)

    def _postpone_resend(self, now: float) -> None:
        self._resend_at = now + RESEND_S + RESEND_RTTS * self._peer.rtt_ms / 1000
