"""Input delay: how far ahead of the arriving frames a command given now will take effect."""

import math
from typing import NamedTuple

from game.client.connection import Connection
from game.client.match_source import LiveSource
from game.logic.model.commands import decode
from game.logic.model.scene import Scene
from game.presentation.jitter_buffer import JitterBuffer
from game.presentation.prediction.extrapolation import TimedCommand
from game.version import TICK_RATE

MAX_LEAD_TICKS = 0.5 * TICK_RATE  # past the newest confirmed state; then the hero holds
# On a longer round trip the hero still sets off at once, but holds before the command is confirmed.
LONGEST_TRIP_TICKS = 5.0
_SMOOTHING_TICKS = 6.0  # turns open in steps, which the picture must not follow


class PredictionInput(NamedTuple):
    """All that the own hero's position is extrapolated from."""

    newest: Scene
    commands: list[TimedCommand]  # those that are unconfirmed
    tick: float  # when a command given now will start to move the hero
    limit: float  # nothing is predicted beyond this tick


class InputDelay:
    """One round trip at a fixed rate, the wait for the next turn, or state sync's input buffer."""

    def __init__(self, source: LiveSource, connection: Connection, buffer: JitterBuffer) -> None:
        self._source, self._connection, self._buffer = source, connection, buffer
        self._turn_ticks: float | None = None

    def update(self, elapsed_ticks: float) -> None:
        if (turn := self._source.next_command_tick) is not None:
            ticks = max(turn - 0.5 - self._buffer.arriving_tick(self._buffer.now), 0)
            before = ticks if self._turn_ticks is None else self._turn_ticks
            kept = math.exp(-elapsed_ticks / _SMOOTHING_TICKS)
            self._turn_ticks = ticks + (before - ticks) * kept

    @property
    def round_trip_ms(self) -> float:
        return self._connection.stats.rtt_ms

    @property
    def ticks(self) -> float:
        """A command goes into the first frame after this many ticks."""
        if self._turn_ticks is not None:
            return self._turn_ticks
        if (stamp := self._source.command_tick(self._buffer.now)) is not None:
            return max(stamp - self._buffer.arriving_tick(self._buffer.now), 0)
        return self._connection.stats.command_rtt_ms / 1000 / self._buffer.tick_s

    def acting_tick(self, now_s: float) -> float:
        """A command's frame closes half a tick after it, on average, and covers the tick before."""
        if (stamp := self._source.command_tick(now_s)) is not None:
            return stamp - 0.5
        ticks = min(self.ticks, LONGEST_TRIP_TICKS) if self._turn_ticks is None else self.ticks
        return self._buffer.arriving_tick(now_s) + ticks - 0.5

    def prediction_input(self, newest: Scene) -> PredictionInput:
        now_s, commands = self._buffer.now, []
        tick, stamped = self.acting_tick(now_s), self._source.command_tick(now_s) is not None
        for data, known_tick, issued_at in self._source.unconfirmed():
            age_ticks = (now_s - self._connection.clock.to_caller_time(issued_at)) * TICK_RATE
            if decoded := decode(data, 0):
                acts_at = known_tick - 1.0 if known_tick else tick - max(age_ticks, 0)
                # A stamp is rounded up, and the hero must not wait for it.
                commands.append(
                    TimedCommand(decoded[0], min(acts_at, tick) if stamped else acts_at)
                )
        if stamped:  # the command clock stops by itself, soon after the updates do
            limit = max(self.acting_tick(math.inf), newest.tick)
        else:
            limit = newest.tick + MAX_LEAD_TICKS + (self._turn_ticks or 0)
        return PredictionInput(newest, commands, max(tick, newest.tick), limit)
