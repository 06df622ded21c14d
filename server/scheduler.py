"""When each room closes a frame, and when it repeats one."""

import heapq
import itertools
from collections import Counter

from game.version import TICK_RATE, TICK_S
from server.room.room import Room

# After a frame's own send. The first comes soon, to hide a loss on good Wi-Fi; the second waits
# for a burst of loss to pass, and for the acknowledgement that may make it needless.
REPEATS_AFTER_S = (0.014, 0.036)
_GOLDEN = 0.6180339887  # its multiples spread evenly, however many rooms there are


class TickScheduler:
    def __init__(self) -> None:
        self.late_ms: Counter[int] = Counter()  # how many frames closed that late, rounded up
        # when, a tie-breaker, the room, when its beat 0 was, the beat, and which send of it
        self._heap: list[tuple[float, int, Room, float, int, int]] = []
        self._order = itertools.count()
        self._rooms_added = 0

    @property
    def due(self) -> float | None:
        return self._heap[0][0] if self._heap else None

    def add(self, room: Room, now: float) -> None:
        """Rooms beat out of step with one another, so that their work is never one burst."""
        self._rooms_added += 1
        origin = (now // TICK_S + 1 + self._rooms_added * _GOLDEN % 1) * TICK_S
        heapq.heappush(self._heap, (origin, next(self._order), room, origin, 0, 0))

    def run(self, now: float) -> list[Room]:
        """Do all that is due, and return the rooms that have closed."""
        heap, closed = self._heap, []
        while heap and heap[0][0] <= now:
            due, order, room, origin, beat, repeat = heap[0]
            if repeat == 0 and not room.closed:
                room.beat(now)
                if room.match:
                    self.late_ms[int((now - due) * 1000) + 1] += 1
                if beat % TICK_RATE == TICK_RATE - 1:
                    room.tidy(now)
            if room.closed:
                closed.append(heapq.heappop(heap)[2])
                continue
            match = room.match
            again = match is not None and match.frames.send(match.followers, now, repeat)
            if again and repeat < len(REPEATS_AFTER_S):
                due, repeat = origin + beat * TICK_S + REPEATS_AFTER_S[repeat], repeat + 1
            else:
                # Beats are counted from the origin, so that lateness never adds up to drift.
                beat, repeat = beat + 1, 0
                due = origin + beat * TICK_S
            heapq.heapreplace(heap, (due, order, room, origin, beat, repeat))
        return closed
