"""Makes the track of a match that is still being recorded, from its log as that grows.

It runs the match a second time from tick 0. The client's own world would not do: it skips what
came before a keyframe, and after a desync it is wrong.
"""

from collections.abc import Iterator

from game.logic.rules import unpack_rules
from game.logic.scene_builder import SceneBuilder
from game.logic.tick import step
from game.match_setup import first_world
from game.protocol.log import Header, LogReader
from game.replay.format import LIVE_CHUNK_TICKS, MAX_TICKS, Chunk
from game.replay.track import readable_chunks


class LiveTrack:
    """The chunks from `first_tick` on. The file has the earlier ones."""

    def __init__(self, header: Header, rules: bytes, first_tick: int) -> None:
        self._world = first_world(header, unpack_rules(rules))
        self._first_tick = first_tick
        self._log, self._reader = bytearray(), LogReader()
        self._builder = SceneBuilder()
        self._scenes = [] if first_tick else [self._builder.build(self._world, [])]

    def feed(self, more_log: bytes) -> Iterator[Chunk]:
        """The chunks that these next bytes of the log complete."""
        world, log = self._world, self._log
        log += more_log
        while not self._over and (frame := self._reader.read(log, len(log))) is not None:
            events = step(world, frame)
            if world.tick >= self._first_tick:
                self._scenes.append(self._builder.build(world, events))
                if len(self._scenes) == LIVE_CHUNK_TICKS or self._over:
                    yield from readable_chunks(self._scenes)
                    self._scenes = []

    @property
    def _over(self) -> bool:
        return self._world.winner is not None or self._world.tick >= MAX_TICKS
