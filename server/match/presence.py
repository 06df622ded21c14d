"""Which seats of a match have a player who keeps up. A bot plays the others."""

import math

from game.version import SEATS
from server.session.peer import Peer

ABSENT_AFTER_S = 5.0  # then a bot takes the hero


class Presence:
    """Each seat has a deadline. It is extended only when reached, so most ticks cost nothing."""

    __slots__ = ("_deadlines", "_peers", "_present", "_recheck_at")

    def __init__(self) -> None:
        self._peers: dict[int, Peer] = {}  # by seat
        self._deadlines, self._present = [0.0] * SEATS, [False] * SEATS
        self._recheck_at = 0.0

    def seats(self, now: float) -> list[bool]:
        if now >= self._recheck_at:
            for seat, peer in self._peers.items():
                self.extend(seat, peer.live_at)
            self._present = present = [now < deadline for deadline in self._deadlines]
            may_change = (seat for seat in range(SEATS) if present[seat] or seat in self._peers)
            self._recheck_at = min((self._deadlines[it] for it in may_change), default=math.inf)
        return self._present

    def extend(self, seat: int, heard_at: float) -> None:
        self._deadlines[seat] = max(self._deadlines[seat], heard_at + ABSENT_AFTER_S)
        self._recheck_at = 0.0

    def on_subscribe(self, seat: int, peer: Peer) -> None:
        """The seat keeps the time that its last connection had left."""
        if earlier := self._peers.get(seat):
            self.extend(seat, earlier.live_at)
        self._peers[seat], peer.live_at, self._recheck_at = peer, -math.inf, 0.0

    def on_leave(self, seat: int) -> None:
        self._peers.pop(seat, None)
        self._deadlines[seat] = self._recheck_at = 0.0
