"""The match as it really is: the relay's log, run as each frame closes, with no link and no fog."""

from collections import deque

from game.logic.model.scene import Event
from game.logic.rules import Rules
from game.logic.scene_builder import SceneBuilder
from game.logic.state.snapshot import world_hash
from game.logic.tick import step
from game.match_setup import first_world
from game.presentation.interpolation import interpolate
from game.presentation.view import View
from game.protocol.log import Header, LogReader
from game.protocol.messages import HASH_TICKS
from game.version import TICK_RATE, TICK_S

_KEPT_HASHES = 3


class ReferenceSimulation:
    """Only the lab has one. The relay itself runs no logic, and no client is told of this."""

    def __init__(self, header: Header, rules: Rules) -> None:
        self.world = first_world(header, rules)
        self.hashes = {0: b""}  # by tick, of the last seconds
        self._builder = SceneBuilder()
        self.scene = self._earlier = self._builder.build(self.world, ())
        self._reader = LogReader()
        self._events: list[Event] = []
        self.closed_at = deque([0.0], maxlen=4 * TICK_RATE)  # the newest frames' times

    def run_frames(self, log: bytearray, now_s: float) -> None:
        while (frame := self._reader.read(log, len(log))) is not None:
            self._events += self.scene.events
            events = step(self.world, frame)
            self._earlier, self.scene = self.scene, self._builder.build(self.world, events)
            self.closed_at.append(now_s)
            if self.world.tick % HASH_TICKS == 0:
                self.hashes[self.world.tick] = world_hash(self.world)
                self.hashes.pop(self.world.tick - _KEPT_HASHES * HASH_TICKS, None)

    def view(self, now_s: float) -> View:
        """It takes a tick's time to move to the newest state, and never goes beyond that."""
        tick = self._earlier.tick + min((now_s - self.closed_at[-1]) / TICK_S, 1)
        events, self._events = self._events, []
        return interpolate(self._earlier, self.scene, tick, events=events)
