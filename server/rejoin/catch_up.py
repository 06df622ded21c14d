"""Serves the ranges of logs and keyframes that clients ask for, slowly enough to delay no frame."""

from collections import deque

from game.protocol import wire
from server.match.match import Match
from server.session.peer import Peer

ROUND_S = 0.002
PIECES_PER_ROUND = 6  # 3 MB/s in all, shared in turn; one client gets at most a piece a round
QUEUED_PER_PEER = 64


class CatchUpServer:
    def __init__(self) -> None:
        self._wanted: dict[Peer, deque[tuple[Match, int, int, int]]] = {}
        self._next_round_at = 0.0

    @property
    def due(self) -> float | None:
        return self._next_round_at if self._wanted else None

    def ask(self, peer: Peer, match: Match, body: bytes) -> None:
        ranges = body[wire.FETCH_BODY.size :]
        if not ranges or len(ranges) % wire.RANGE.size:
            return
        number, source = wire.FETCH_BODY.unpack_from(body)
        if number == peer.match_number:
            wanted = self._wanted.setdefault(peer, deque(maxlen=QUEUED_PER_PEER))
            for offset, size in wire.RANGE.iter_unpack(ranges[: QUEUED_PER_PEER * wire.RANGE.size]):
                if (match, source, offset, size) not in wanted:
                    wanted.append((match, source, offset, size))

    def forget(self, peer: Peer) -> None:
        self._wanted.pop(peer, None)

    def serve(self, now: float) -> None:
        if not self._wanted or now < self._next_round_at:
            return
        self._next_round_at = now + ROUND_S
        for _ in range(min(PIECES_PER_ROUND, len(self._wanted))):
            peer = next(iter(self._wanted))
            wanted = self._wanted.pop(peer)
            match, source, offset, size = wanted.popleft()
            piece = match.source(source)[offset : offset + min(size, wire.MAX_PAYLOAD)]
            head = wire.FETCHED_BODY.pack(match.frames.number, source, offset)
            peer.send(wire.FETCHED, head + piece)  # an empty piece says that the source is gone
            if wanted:
                self._wanted[peer] = wanted  # to the back of the line
