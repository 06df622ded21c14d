"""Finds the seats that stall a turn-based match, and times them out."""

from game.version import SEATS, TICK_S
from server.match.presence import ABSENT_AFTER_S

# A seat is shown as stalling above 40% of late ticks, and cleared below 10%.
SHOWN_FROM, SHOWN_UNTIL = 0.4, 0.1
MEMORY_TICKS = 6
# No playable link takes this long over one step. Waiting beyond it comes out of the seat's budget,
# or a player who answers just inside the time-out could hold the room for ever.
FREE_WAIT_S = 1.0
BUDGET_S, REFILL_S = 10.0, 120.0


class StallTracker:
    """How long each seat has kept the room waiting."""

    def __init__(self) -> None:
        self.waited_for: set[int] = set()
        self._lateness = [0.0] * SEATS
        self.waited_s = 0.0  # for the step that the room is at
        self._spent_s = [0.0] * SEATS
        self._step: object = None
        self._since = 0.0

    def update(self, late: set[int], step: object, now: float) -> list[int]:
        """Called on each tick. Returns the late seats whose time is up."""
        for seat in range(SEATS):
            self._spent_s[seat] = max(self._spent_s[seat] - TICK_S * BUDGET_S / REFILL_S, 0)
            self._lateness[seat] += ((seat in late) - self._lateness[seat]) / MEMORY_TICKS
            if self._lateness[seat] > SHOWN_FROM:
                self.waited_for.add(seat)
            elif self._lateness[seat] < SHOWN_UNTIL:
                self.waited_for.discard(seat)
        if step != self._step or not late:
            self._step, self._since = step, now
        self.waited_s = now - self._since
        if self.waited_s <= FREE_WAIT_S:
            return []
        for seat in late:
            self._spent_s[seat] += TICK_S
        return [s for s in late if self.waited_s >= ABSENT_AFTER_S or self._spent_s[s] >= BUDGET_S]

    def forget(self, seat: int) -> None:
        self._lateness[seat] = 0.0
        self.waited_for.discard(seat)
