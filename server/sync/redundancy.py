"""Redundant sending: each datagram repeats every frame that its client has not acknowledged.

A retransmission timeout would cost at least a round trip. Frames are so small that it is cheaper
to send them again unasked, up to three times a tick. Each client chooses how often, in
`game.client.redundancy`, and repeats its own commands alike in `game.client.sync.optimistic`.
"""

from game.protocol.wire import CONGESTED, FRAMES, FRAMES_BODY
from server.match.match import Match

# After a tick. The first repeat comes soon, to hide a loss on good Wi-Fi. The second waits for a
# burst of loss to pass, and for the acknowledgement that may make it needless.
REPEATS_AFTER_S = (0.014, 0.036)
SILENT_S = 3.0  # a peer unheard for this long is sent nothing until it is heard again


class RedundantSender:
    """Sends the end of a match's log, `tail_bytes` at most. A client fetches anything older."""

    def __init__(self, match: Match, tail_bytes: int) -> None:
        self._match, self._tail_bytes = match, tail_bytes

    def send(self, now: float, repeat: int) -> bool:
        """True if any subscriber wants another repeat in this tick."""
        match, frames = self._match, self._match.frames
        size = len(frames.data)
        floor = size - self._tail_bytes
        bodies: dict[int, bytes] = {}  # by where they start, which many peers have in common
        again, heard_since = False, now - SILENT_S
        for peer in match.subscribers:
            start, sends = peer.acked, peer.sends_per_frame
            if start >= size or (repeat and repeat >= sends) or peer.heard_at < heard_since:
                continue
            if start < floor or sends == CONGESTED:
                # More traffic would only add to its queue, so it gets the newest two frames.
                start = max(start, floor, frames.newest_offsets[0])
            elif sends > repeat + 1:
                again = True
            if start not in bodies:
                head = FRAMES_BODY.pack(match.number, frames.tick, start)
                bodies[start] = head + frames.data[start:]
            peer.outbox.datagrams.append((peer.codec.seal(FRAMES, bodies[start]), peer.address))
        return again
