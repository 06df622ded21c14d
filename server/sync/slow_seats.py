"""Finds the seats that slow a turn-based match by more than distance explains.

Such a link is too narrow, or stalls too often, though it may never be silent for long enough to
time out. A bot takes the seat, and the player returns after an exponential backoff.
"""

from collections.abc import Mapping

from game.version import SEATS, TICK_RATE, TICK_S
from server.session.peer import Peer

TOLERANCE = 0.05  # of the expected tick rate, which a seat may cost the room for ever
MAX_LOST_S = 2.0  # of play beyond that
BLAME_TICKS = TICK_RATE  # over which it is averaged how often a seat is overdue
ONE_WAIT_S = 1.0  # the most that one wait counts for, without congestion: it may be an outage
BACKOFFS_S = 5.0, 60.0, 300.0  # after each loss of the seat; the last repeats
CLEAR_S = 5.0  # without congestion; a link with spikes may never be clear for a whole backoff
OVERFLOW_LOSS_PERCENT = 25
JITTER_MS = 60  # a link with much jitter may report this much of a queue for ever


def congested(peer: Peer) -> bool:
    """The client reports a queue, or the loss of one that overflows."""
    return peer.queue_ms > JITTER_MS or peer.loss_percent >= OVERFLOW_LOSS_PERCENT


class SlowSeats:
    """How much play each seat has cost the room, and when a seat that was dropped may return."""

    def __init__(self) -> None:
        self._lost_s = [0.0] * SEATS
        self._overdue_share = [0.0] * SEATS
        self._losses = [0] * SEATS
        self._held_out_s: dict[int, float] = {}  # how much longer, by seat

    def held_out(self, seat: int) -> bool:
        return seat in self._held_out_s

    def charge(
        self,
        peers: Mapping[int, Peer],
        overdue: set[int],
        closed: int,
        expected_hz: float,
        waited_s: float,
    ) -> list[int]:
        """Share a tick's shortfall among the overdue seats. Returns those over the limit."""
        shortfall = 1 - closed * TICK_RATE / expected_hz
        shares = self._overdue_share
        for seat in range(SEATS):
            shares[seat] += ((seat in overdue) - shares[seat]) / BLAME_TICKS
        all_shares = max(sum(shares), TOLERANCE)  # a seat that is hardly ever overdue is no cause
        for seat, peer in peers.items():
            if waited_s <= ONE_WAIT_S or congested(peer):
                lost = shortfall * shares[seat] / all_shares - TOLERANCE
                self._lost_s[seat] = max(self._lost_s[seat] + lost * TICK_S, 0)
        return [seat for seat in peers if self._lost_s[seat] > MAX_LOST_S]

    def hold_out(self, seat: int) -> None:
        self._losses[seat] += 1
        self._lost_s[seat] = 0.0
        self._held_out_s[seat] = BACKOFFS_S[min(self._losses[seat], len(BACKOFFS_S)) - 1]

    def count_down(self, peers: Mapping[int, Peer]) -> None:
        """Called on each tick. A seat that is held out still gets the match, which tests its link.

        It returns only after a spell without congestion, so a link that is too narrow stays out.
        """
        for seat in list(self._held_out_s):
            self._held_out_s[seat] -= TICK_S
            if seat in peers and congested(peers[seat]):
                self._held_out_s[seat] = max(self._held_out_s[seat], CLEAR_S)
            elif self._held_out_s[seat] <= 0:
                del self._held_out_s[seat]

    def release_all(self) -> None:
        self._held_out_s.clear()
