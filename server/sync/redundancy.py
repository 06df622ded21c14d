"""Redundant sending: each datagram repeats every frame that its client has not acknowledged.

A retransmission timeout would cost at least a round trip. Frames are so small that it is cheaper
to send them again unasked, up to three times a tick. Each client chooses how often, in
`game.client.redundancy_control`, and repeats its own commands in `game.client.sync.optimistic`.
On a narrow link the repeats shrink to what the client's byte budget has room for.
"""

from game.protocol.wire import FRAMES, FRAMES_BODY
from server.match.match import Match
from server.sync.send_budget import send_and_charge, spare_bytes

# After a tick. The first repeat comes soon, to hide a loss on good Wi-Fi. The second waits for a
# burst of loss to pass, and for the acknowledgement that may make it needless.
REPEATS_AFTER_S = (0.014, 0.036)
SILENT_S = 3.0  # a peer unheard for this long is sent nothing until it is heard again


class RedundantSender:
    """Sends the end of a match's log, `tail_bytes` at most. A client fetches anything older."""

    def __init__(self, match: Match, tail_bytes: int) -> None:
        self._match, self._tail_bytes = match, tail_bytes
        self._sent = 0  # bytes of the log that have been sent at least once

    def send(self, now: float, repeat: int) -> bool:
        """True if any subscriber wants another repeat in this tick."""
        match, frames = self._match, self._match.frames
        size = len(frames.data)
        floor = size - self._tail_bytes
        fresh = size > self._sent
        # The least that a datagram holds: all that is new, and the newest two frames.
        least, self._sent = min(self._sent, frames.newest_offsets[0]), size
        bodies: dict[int, bytes] = {}  # by where they start, which many peers have in common
        again, heard_since = False, now - SILENT_S
        for peer in match.subscribers:
            start, sends = peer.acked, peer.sends_per_frame
            if start >= size or (repeat and repeat >= sends) or peer.heard_at < heard_since:
                continue
            again = again or (start >= floor and sends > repeat + 1)
            spare = spare_bytes(peer, now) - FRAMES_BODY.size
            if start < floor or size - start > spare:
                start = max(start, floor, least if start < floor else min(least, size - spare))
                if repeat and size - start > spare:
                    continue
                if spare < 0 and (frames.tick % 2 or not fresh):
                    continue  # an overdrawn budget halves the datagrams, as each holds two frames
            if start not in bodies:
                head = FRAMES_BODY.pack(match.number, frames.tick, start)
                bodies[start] = head + frames.data[start:]
            send_and_charge(peer, FRAMES, bodies[start], now)
        return again
