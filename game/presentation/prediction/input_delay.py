"""How far ahead of the arriving frames a command takes effect."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from game.client.client import Client
from game.client.lockstep.frame_stream import FrameStream
from game.logic.model.commands import decode
from game.logic.model.scene import Scene
from game.presentation.jitter_buffer import JitterBuffer
from game.presentation.prediction.extrapolation import TimedCommand
from game.protocol.log import LogReader
from game.version import TICK_RATE

MAX_LEAD_TICKS = 0.5 * TICK_RATE  # past the newest logic state; then the hero holds
# On a longer round trip the hero still sets off at once, but runs out of lead before the answer.
LONGEST_TRIP_TICKS = 5.0
_SMOOTHING_TICKS = 6.0  # turns are handed out in steps, which the picture must not follow


class PredictionInput(NamedTuple):
    """All that a forecast of the own hero goes by."""

    newest: Scene
    intents: list[TimedCommand]
    tick: float  # when a command given now will start to move the hero
    limit: float  # nothing is foreseen beyond this tick


def unrun(feed: FrameStream) -> Iterator[tuple[int, bytes]]:
    """Own commands that are no longer in flight, in frames that have yet to run: with the tick."""
    reader = LogReader(feed.reader.offset, feed.reader.tick)
    end = feed.log.whole_until(reader.offset)
    while (frame := reader.read(feed.log.data, end)) is not None:
        for seat, content in frame:
            if seat == feed.begin.seat and isinstance(content, bytes):
                yield reader.tick, content


class InputDelay:
    """A relay that waits for nobody answers in a round trip; one with turns names the turn."""

    def __init__(self, client: Client, feed: FrameStream, clock: JitterBuffer) -> None:
        self._client, self._feed, self._clock = client, feed, clock
        self._turn_ticks: float | None = None

    def follow(self, elapsed_ticks: float) -> None:
        if (turn := self._feed.next_turn) is not None:
            ticks = max(turn - 0.5 - self._clock.arriving_tick(self._clock.now), 0)
            before = ticks if self._turn_ticks is None else self._turn_ticks
            self._turn_ticks = ticks + (before - ticks) * math.exp(
                -elapsed_ticks / _SMOOTHING_TICKS
            )

    @property
    def ticks(self) -> float:
        """A command goes into the first frame after this many ticks."""
        if self._turn_ticks is not None:
            return self._turn_ticks
        return self._client.stats.rtt_ms / 1000 / self._clock.tick_s

    def acting_tick(self, now_s: float) -> float:
        """A command's frame closes half a tick after it, on average, and covers the tick before."""
        ticks = min(self.ticks, LONGEST_TRIP_TICKS) if self._turn_ticks is None else self.ticks
        return self._clock.arriving_tick(now_s) + ticks - 0.5

    def moment(self, newest: Scene, now_s: float) -> PredictionInput:
        tick, pending = self.acting_tick(now_s), self._feed.pending
        waiting = (*pending.in_flight, *pending.held)
        if self._turn_ticks is None:
            ages_s = (now_s - self._client.connection.clock.to_outside(each.at) for each in waiting)
            ticks, limit = [tick - age_s * TICK_RATE for age_s in ages_s], MAX_LEAD_TICKS
        else:
            ticks = [turn - 1.0 for turn in self._feed.scheduled_turns()]
            limit = MAX_LEAD_TICKS + self._turn_ticks
        commands = [(frame - 1.0, data) for frame, data in unrun(self._feed)]
        commands += zip(ticks, (issued.data for issued in waiting), strict=True)
        intents = [
            TimedCommand(decoded[0], at) for at, data in commands if (decoded := decode(data, 0))
        ]
        return PredictionInput(newest, intents, max(tick, newest.tick), newest.tick + limit)
