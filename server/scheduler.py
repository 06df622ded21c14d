"""The timer of every room: a fixed 15 Hz tick, and the repeats between two ticks."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator

from game.version import TICK_S
from server.room.room import Room
from server.sync.redundancy import REPEATS_AFTER_S

# Rooms tick in this many groups, so their work is never one burst, and a busy relay wakes only
# once for each group.
PHASES = 16
# From one new room's phase to the next. It is odd, so 16 rooms use every phase, and next to a half,
# so the first seven are at least two phases apart. 7 would do as well.
_STRIDE = 9
_STEP_S = TICK_S / PHASES

# A room, its tick's time, and which repeat of that tick is next. The time is a count of steps, so
# that lateness never adds up to drift.
_Timer = tuple[Room, int, int]


class RoomFailed(Exception):
    """A room's timer has raised, and the room is off the schedule."""

    def __init__(self, room: Room) -> None:
        super().__init__(room.name)
        self.room = room


class TickScheduler:
    """Calls each room when it is due. What a room then does or sends is up to the room."""

    def __init__(self) -> None:
        self.late_ms: Counter[int] = Counter()  # how many frames closed that late, rounded up
        self._timers: dict[float, deque[_Timer]] = {}  # by when they are due
        self._due: list[float] = []  # a heap of those keys
        self._rooms_added = 0

    @property
    def due(self) -> float | None:
        return self._due[0] if self._due else None

    def add(self, room: Room, now: float) -> None:
        self._rooms_added += 1
        step = (int(now // TICK_S) + 1) * PHASES + self._rooms_added * _STRIDE % PHASES
        self._timers_at(step * _STEP_S).append((room, step, 0))

    def run(self, now: float) -> Iterator[Room]:
        """Do all that is due, and yield the rooms that have closed."""
        while self._due and (due := self._due[0]) <= now:
            timers, late_ms = self._timers[due], int((now - due) * 1000) + 1
            while timers:
                room, step, repeat = timers.popleft()
                try:
                    again = not room.closed and (
                        room.repeat(now, repeat) if repeat else room.tick(now)
                    )
                except Exception as error:
                    raise RoomFailed(room) from error
                if room.closed:
                    yield room
                    continue
                if room.match and not repeat:
                    self.late_ms[late_ms] += 1
                if again and repeat < len(REPEATS_AFTER_S):
                    repeat_at = step * _STEP_S + REPEATS_AFTER_S[repeat]
                    self._timers_at(repeat_at).append((room, step, repeat + 1))
                else:
                    step += PHASES
                    self._timers_at(step * _STEP_S).append((room, step, 0))
            del self._timers[heapq.heappop(self._due)]

    def _timers_at(self, due: float) -> deque[_Timer]:
        if (timers := self._timers.get(due)) is None:
            timers = self._timers[due] = deque()
            heapq.heappush(self._due, due)
        return timers
