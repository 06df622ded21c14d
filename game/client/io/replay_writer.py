"""Writes each match that a client runs to a replay file, as it runs.

The file only grows, by whole records, so a crash costs what came since the last write. A client
that rejoins a match continues its own recording of it.
"""

import contextlib
import logging
import time
from pathlib import Path

from game.client.client import Client
from game.client.lockstep.simulation import LockstepSimulation
from game.client.recorder import Recorder, continued_replay, new_replay
from game.errors import LanestepError
from game.io.files import AppendOnlyFile, write_atomically
from game.io.home import require_space
from game.replay.format import MAX_TICKS, load_replay, pack_replay
from game.replay.store import ReplayStore

AFTER_END_S = 5.0  # the relay may yet correct a result, and with it our state

log = logging.getLogger(__name__)


class ReplayWriter:
    """Stores what a `Recorder` hands out. A disk that fails costs only the rest of the replay."""

    def __init__(self, client: Client, store: ReplayStore) -> None:
        self.store = store
        self.path: Path | None = None  # of the latest replay
        self.unfinished = False  # a replay was closed, and awaits its track
        self._client = client
        self._match: LockstepSimulation | None = None
        self._recorder: Recorder | None = None  # while the file is open
        self._held = contextlib.ExitStack()  # the file and its lock
        self._desyncs = client.desyncs
        self._running_at = 0.0  # when the match was last seen without a winner
        self._problem = ""
        client.after_tick.append(self._after_tick)

    @property
    def lacks_history(self) -> bool:
        """Frames from before we joined have yet to come."""
        return self._recorder is not None and not self._recorder.whole

    def take_problem(self) -> str:
        problem, self._problem = self._problem, ""
        return problem

    def update(self, now: float) -> None:
        """Call it after each pump of the client."""
        self._open_if_new_match()
        if recorder := self._recorder:
            if self._client.desyncs != self._desyncs:
                self._desyncs = self._client.desyncs
                recorder.on_desync()
            if recorder.match.final_hash:
                recorder.match.stream.wants_whole_log = True
            else:
                self._running_at = now
            if now - self._running_at > AFTER_END_S and recorder.whole:
                self.close()
            else:
                self._append(recorder.take_due(now))

    def close(self) -> None:
        if self._recorder and self._append(self._recorder.take_rest()):
            self.release()
            self.unfinished = True

    def release(self) -> None:
        """Let go of the file as it is."""
        self._recorder = None
        with contextlib.suppress(OSError):
            self._held.close()

    def _after_tick(self, match: LockstepSimulation) -> None:
        self._open_if_new_match()
        if self._recorder:
            self._recorder.on_tick()
            if match.world.tick >= MAX_TICKS:
                self.close()

    def _open_if_new_match(self) -> None:
        if (match := self._client.match) and match is not self._match:
            self.close()
            self._match = match
            try:
                self._open(match)
            except OSError as error:
                self._give_up(error)

    def _open(self, match: LockstepSimulation) -> None:
        """Under the first name that is free: an earlier recording of this seat's, or a new one."""
        require_space(self.store.folder)
        room = self._client.room
        replay = new_replay(match, room.name if room else "", int(time.time()))
        for path in self.store.names_for(match.header, match.seat):
            with contextlib.suppress(LanestepError):
                self._held.enter_context(self.store.locked(path))
                if path.exists():
                    replay = continued_replay(load_replay(path), match)
                break
            self.release()
        write_atomically(path, pack_replay(replay))
        self._file = self._held.enter_context(contextlib.closing(AppendOnlyFile(path)))
        self.path, self._recorder = path, Recorder(match, replay)

    def _append(self, records: bytes) -> bool:
        try:
            self._file.append(records)
        except OSError as error:
            self._give_up(error)
        return self._recorder is not None

    def _give_up(self, error: OSError) -> None:
        self.release()
        self._problem = f"{self.store.folder}: {error.strerror}"
        log.warning("the match goes on without its replay: %s", self._problem)
