"""A replay's scenes by tick. The viewer sees nothing else, whatever logic the match had.

Where a replay lacks some of its track, a child process makes the rest while it is watched.
"""

import bisect
import subprocess
import threading
from functools import lru_cache
from pathlib import Path
from typing import IO

from game.errors import LanestepError
from game.io.child_process import launch
from game.logic.model.commands import Command
from game.logic.model.scene import Event, Scene
from game.logic.rules import unpack_rules
from game.replay.format import Chunk, Replay, Summary
from game.replay.pipe import receive_records
from game.replay.resimulate import how_to_finish, same_logic
from game.replay.track import OpenChunk


class ReplaySource:
    """The `MatchSource` of a replay. It takes no commands."""

    seat: int | None = None

    def __init__(self, replay: Replay, path: Path) -> None:
        self.chunks = list(replay.track)  # grows while `indexing`
        self.summary = replay.summary
        self.team = replay.about.team  # whose view is all that it holds
        self._expected_tick = replay.last_tick
        self._open = lru_cache(maxsize=3)(OpenChunk)
        self._indexer: subprocess.Popen[bytes] | None = None
        if not (self.chunks or same_logic(replay)):
            raise LanestepError(how_to_finish(replay))
        self.indexing = same_logic(replay) and not (self.chunks and self.summary)
        if self.indexing:
            unpack_rules(replay.rules)  # so that the cause of a failure is known here
            self.summary = None
            arguments = str(path.absolute()), str(replay.track_ticks)
            self._indexer = launch("game.replay", *arguments, low_priority=True)
            output = self._indexer.stdout
            threading.Thread(target=self._receive, args=(output,), daemon=True).start()

    @property
    def ready_tick(self) -> int:
        """The last that can be shown now; -1 for none."""
        return self.chunks[-1].last_tick if self.chunks else -1

    @property
    def last_tick(self) -> int:
        return max(self._expected_tick if self.indexing else -1, self.ready_tick)

    @property
    def ticks(self) -> range:
        return range(self.ready_tick + 1)

    def check(self) -> None:
        if self._indexer and not (self.indexing or self.summary):
            raise LanestepError(f"its track could not be made past tick {max(self.ready_tick, 0)}")

    def scene(self, tick: int) -> Scene:
        """In a gap of the track, the next scene that there is."""
        chunk = self._chunk_of(tick)
        if tick < chunk.first_tick:
            return chunk.scene(chunk.first_tick)._replace(tick=tick, events=())
        return chunk.scene(tick)

    def next_recorded(self, tick: int) -> int:
        """That tick, or the end of the gap that it is in."""
        return max(tick, self._chunk_of(min(tick, self.ready_tick)).first_tick)

    def events(self, tick: int) -> tuple[Event, ...]:
        chunk = self._chunk_of(tick)
        return chunk.members("events", tick) if tick >= chunk.first_tick else ()

    def issue(self, command: Command) -> bool:
        return False

    def unconfirmed(self) -> tuple[()]:
        return ()

    def close(self) -> None:
        if self._indexer:
            self._indexer.kill()

    def _chunk_of(self, tick: int) -> OpenChunk:
        index = bisect.bisect_left(self.chunks, tick, key=lambda chunk: chunk.last_tick)
        return self._open(self.chunks[index])

    def _receive(self, output: IO[bytes]) -> None:
        try:
            for record in receive_records(output):
                if isinstance(record, Chunk):
                    self.chunks.append(record)
                elif isinstance(record, Summary):
                    self.summary = record
        finally:
            output.close()
            self.indexing = False
