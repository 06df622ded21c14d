"""Redundant sending: each new frame is sent up to three times, and again with the next frame.

A retransmission timeout would cost at least a round trip. Frames are so small that it is cheaper
to send them again unasked. Each client chooses how, in `game.client.redundancy_control`:

    prompt acks   two copies at once, and a third if they go unacknowledged. The first copy
                  also holds every older frame that is unacknowledged
    rare acks     all copies at once. The first also holds the frame before
    fast resends  with prompt acks: while an acknowledgement is overdue, twelve more copies a tick

On a narrow link the copies shrink to what the client's byte budget has room for.
"""

from collections import deque

from game.protocol.loss_detection import is_recent_loss
from game.protocol.wire import (
    FRAMES,
    FRAMES_BODY,
    HEAVY_LOSS_PERCENT,
    MAX_SEND_RATE,
    SENDS_BEFORE_ACK,
)
from game.version import TICK_RATE
from server.match.match import Match
from server.session.peer import Peer
from server.sync.send_budget import send_and_charge, spare_bytes

# When a host may send again, after a tick. The last waits for a burst of loss to pass, and for the
# acknowledgement that may make it needless. Only fast resends of frames use the first.
REPEATS_AFTER_S = (0.014, 0.036)
SILENT_S = 3.0  # a peer unheard for this long is sent nothing until it is heard again
RESENDS = 4  # at the tick and at each repeat, while a frame counts as lost


class RedundantSender:
    """Sends the end of a match's log, `tail_bytes` at most. A client fetches anything older."""

    __slots__ = (
        "_behind",
        "_bodies",
        "_history",
        "_match",
        "_overlap",
        "_sent",
        "_shares_budget",
        "_tail_bytes",
    )

    def __init__(self, match: Match, tail_bytes: int, shares_budget: bool) -> None:
        """Frames alone cannot reach the highest send rate, so at that they need no accounting."""
        self._match, self._tail_bytes, self._shares_budget = match, tail_bytes, shares_budget
        self._sent = 0  # bytes of the log that have been sent at least once
        self._overlap = 0  # where the newest two frames start, or all that was new
        self._bodies: dict[int, bytes] = {}  # by where they start, which many peers have in common
        self._history: deque[tuple[float, int]] = deque(maxlen=TICK_RATE)  # when `_sent` grew
        self._behind: list[Peer] = []  # at this tick, of those who want fast resends

    def send(self, now: float, repeat: int) -> bool:
        """True if any subscriber wants a repeat later in this tick."""
        if repeat == len(REPEATS_AFTER_S):
            self._repeat(now)
        again = self._send_copies(now) if repeat == 0 else repeat < len(REPEATS_AFTER_S)
        for peer in self._behind:
            self._resend(peer, now)
        return again

    def _send_copies(self, now: float) -> bool:
        frames, subscribers = self._match.frames, self._match.subscribers
        size, (previous, newest) = len(frames.data), frames.newest_offsets
        fresh, floor = size > self._sent, size - self._tail_bytes
        self._overlap = max(min(self._sent, previous), floor)
        self._bodies.clear()
        self._behind.clear()
        if fresh:
            self._history.append((now, size))
        long, short = self._body(self._overlap), b""
        short_from = max(min(self._sent, newest), floor)
        self._sent, again, heard_since = size, False, now - SILENT_S
        own_budget = not self._shares_budget
        for peer in subscribers:
            if peer.acked >= size or peer.heard_at < heard_since:
                continue
            unlimited = own_budget and peer.send_rate == MAX_SEND_RATE
            if unlimited and peer.sends_per_frame == 1 and not peer.prompt_acks:
                peer.outbox.datagrams.append((peer.codec.seal(FRAMES, long), peer.address))
                continue  # a clean link, which is most of a busy relay's work
            acked, copies = peer.acked, peer.sends_per_frame if fresh else 1
            short = short or self._body(short_from)
            bodies: tuple[bytes, ...]
            if peer.prompt_acks and acked >= floor:
                again = again or peer.sends_per_frame > SENDS_BEFORE_ACK
                if peer.fast_resends and unlimited and acked < newest:
                    self._behind.append(peer)
                first = short if acked == newest else self._body(acked)
                bodies = (first, short) if copies > 1 else (first,)
            else:
                later = long if peer.loss_percent > HEAVY_LOSS_PERCENT else short
                bodies = (long, later, later)[: copies or 1]
            if not unlimited:
                self._send_within_budget(peer, bodies, fresh, now)
            else:
                for body in bodies:
                    peer.outbox.datagrams.append((peer.codec.seal(FRAMES, body), peer.address))
        return again

    def _send_within_budget(
        self, peer: Peer, bodies: tuple[bytes, ...], fresh: bool, now: float
    ) -> None:
        frames, spare = self._match.frames, spare_bytes(peer, now)
        if spare < FRAMES_BODY.size and (frames.tick % 2 or not fresh):
            return  # an overdrawn budget halves the datagrams, as each holds two frames
        first = bodies[0]
        if len(first) > spare:
            fits_from = self._sent - spare + FRAMES_BODY.size
            first = self._body(max(min(self._overlap, fits_from), peer.acked))
        send_and_charge(peer, FRAMES, first, now)
        for copy in bodies[1:]:
            if len(copy) <= spare_bytes(peer, now):
                send_and_charge(peer, FRAMES, copy, now)

    def _repeat(self, now: float) -> None:
        size = self._sent
        for peer in self._match.subscribers:
            wanted = peer.prompt_acks and peer.sends_per_frame > SENDS_BEFORE_ACK
            if wanted and 0 < size - peer.acked <= self._tail_bytes:
                body = self._body(peer.acked)
                if peer.heard_at >= now - SILENT_S and len(body) <= spare_bytes(peer, now):
                    send_and_charge(peer, FRAMES, body, now)

    def _resend(self, peer: Peer, now: float) -> None:
        sent_at = next((at for at, size in self._history if size > peer.acked), now)
        if (
            is_recent_loss(now - sent_at, peer.rtt_ms)
            and self._sent - peer.acked <= self._tail_bytes
        ):
            body = self._body(peer.acked)
            for _ in range(RESENDS):
                if len(body) <= spare_bytes(peer, now):
                    send_and_charge(peer, FRAMES, body, now)

    def _body(self, start: int) -> bytes:
        if (body := self._bodies.get(start)) is None:
            match, frames = self._match, self._match.frames
            head = FRAMES_BODY.pack(match.number, frames.tick, start)
            body = self._bodies[start] = head + frames.data[start:]
        return body
