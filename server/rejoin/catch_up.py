"""Serves the ranges of logs and keyframes that rejoining clients fetch.

The client drives a rejoin: see `game.client.lockstep.rejoin`.
"""

from collections import deque
from collections.abc import Callable

from game.protocol import wire
from server.session.peer import Peer

ROUND_S = 0.002
RANGES_PER_ROUND = 6  # 3 MB/s in all, shared round-robin; a client gets at most one a round
QUEUED_PER_PEER = 64

Download = Callable[[int], bytes | bytearray]  # a match's log or keyframe, by a FETCH's source


class CatchUpServer:
    """One queue for the whole relay, paced so that a crowd of joiners delays no frame."""

    def __init__(self) -> None:
        self._wanted: dict[Peer, deque[tuple[Download, int, int, int, int]]] = {}
        self._next_round_at = 0.0

    @property
    def due(self) -> float | None:
        return self._next_round_at if self._wanted else None

    def on_fetch(self, peer: Peer, download: Download, body: bytes) -> None:
        ranges = body[wire.FETCH_BODY.size :]
        if not ranges or len(ranges) % wire.RANGE.size:
            return
        number, source = wire.FETCH_BODY.unpack_from(body)
        if number == peer.match_number:
            wanted = self._wanted.setdefault(peer, deque(maxlen=QUEUED_PER_PEER))
            for offset, size in wire.RANGE.iter_unpack(ranges[: QUEUED_PER_PEER * wire.RANGE.size]):
                if (request := (download, number, source, offset, size)) not in wanted:
                    wanted.append(request)

    def forget(self, peer: Peer) -> None:
        self._wanted.pop(peer, None)

    def serve(self, now: float) -> None:
        if not self._wanted or now < self._next_round_at:
            return
        self._next_round_at = now + ROUND_S
        for _ in range(min(RANGES_PER_ROUND, len(self._wanted))):
            peer = next(iter(self._wanted))
            wanted = self._wanted.pop(peer)
            download, number, source, offset, size = wanted.popleft()
            # No bytes at all tell the client that the source is gone.
            data = download(source)[offset : offset + min(size, wire.MAX_PAYLOAD)]
            peer.send_datagram(wire.FETCHED, wire.FETCHED_BODY.pack(number, source, offset) + data)
            if wanted:
                self._wanted[peer] = wanted  # to the back of the queue
