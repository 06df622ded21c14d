"""The timer of every room: a fixed 15 Hz tick, and the repeats between two ticks."""

import heapq
from collections import Counter
from collections.abc import Iterator

from game.version import TICK_S
from server.room.room import Room
from server.sync.redundancy import REPEATS_AFTER_S

_GOLDEN = 0.6180339887  # its multiples spread evenly, however many rooms there are


class RoomFailed(Exception):
    """A room's timer has raised, and the room is off the schedule."""

    def __init__(self, room: Room) -> None:
        super().__init__(room.name)
        self.room = room


class TickScheduler:
    """Calls each room when it is due. What a room then does or sends is up to the room."""

    def __init__(self) -> None:
        self.late_ms: Counter[int] = Counter()  # how many frames closed that late, rounded up
        # when, a tie-breaker, the room, when its tick 0 was, the tick, and which repeat of it
        self._heap: list[tuple[float, int, Room, float, int, int]] = []
        self._rooms_added = 0

    @property
    def due(self) -> float | None:
        return self._heap[0][0] if self._heap else None

    def add(self, room: Room, now: float) -> None:
        """Rooms tick out of phase with one another, so that their work is never one burst."""
        self._rooms_added += 1
        origin = (now // TICK_S + 1 + self._rooms_added * _GOLDEN % 1) * TICK_S
        heapq.heappush(self._heap, (origin, self._rooms_added, room, origin, 0, 0))

    def run(self, now: float) -> Iterator[Room]:
        """Do all that is due, and yield the rooms that have closed."""
        heap = self._heap
        while heap and heap[0][0] <= now:
            due, order, room, origin, tick, repeat = heap[0]
            try:
                again = not room.closed and (room.repeat(now, repeat) if repeat else room.tick(now))
            except Exception as error:
                heapq.heappop(heap)
                raise RoomFailed(room) from error
            if room.closed:
                yield heapq.heappop(heap)[2]
                continue
            if room.match and not repeat:
                self.late_ms[int((now - due) * 1000) + 1] += 1
            if again and repeat < len(REPEATS_AFTER_S):
                due, repeat = origin + tick * TICK_S + REPEATS_AFTER_S[repeat], repeat + 1
            else:
                # Ticks are counted from the origin, so that lateness never adds up to drift.
                tick, repeat = tick + 1, 0
                due = origin + tick * TICK_S
            heapq.heapreplace(heap, (due, order, room, origin, tick, repeat))
