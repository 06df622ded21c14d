"""Writes each match that a client runs to a replay file, as it runs.

The file only grows, by whole records, so a crash costs what came since the last write. A client
that rejoins a match continues its own recording of it. The track is written along with the log, so
that later versions can play even a recording that was never finished.
"""

import contextlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from game.client.client import Client, LiveMatch, Phase
from game.client.io.recording_file import RecordingFile
from game.client.lockstep.simulation import LockstepSimulation
from game.client.recorder import Recorder, continued_replay, new_replay
from game.client.view_recorder import ViewRecorder, continued_view_replay, new_view_replay
from game.errors import LanestepError
from game.io.home import require_space
from game.replay.format import LIVE_CHUNK_TICKS, MAX_TICKS, Chunk, Replay, load_replay
from game.replay.store import ReplayStore

FLUSH_S = 1.0  # in a pause, when there may still be chunks or what the disk refused
AFTER_END_S = 5.0  # the relay may yet correct a result, and with it our state

log = logging.getLogger(__name__)


class TrackMaker(Protocol):
    """Makes the chunks that follow on from a replay's track."""

    def exchange(self, more_log: bytes) -> list[Chunk]:
        """Takes the log's next bytes, from its start, and gives the chunks that are ready."""

    def close(self) -> None: ...


class ReplayWriter:
    """Stores what a `Recorder` hands out. What the disk refuses is stored once it has room.

    A simulated client has no `start_track`, and its track is made when its replay is finished.
    """

    def __init__(
        self,
        client: Client,
        store: ReplayStore,
        start_track: Callable[[Replay], TrackMaker] | None = None,
    ) -> None:
        self.store = store
        self.unfinished = False  # a replay was closed, and awaits the indexer
        self._client, self._start_track = client, start_track
        self._match: LiveMatch | None = None
        self._recorder: Recorder | ViewRecorder | None = None  # while the match is being recorded
        self._latest: RecordingFile | None = None
        self._files: list[RecordingFile] = []  # the recorder's, and earlier ones still unwritten
        self._track: TrackMaker | None = None
        self._tracked_bytes = 0  # of the log
        self._flush_at = 0.0
        self._desyncs = client.desyncs
        self._running_at = 0.0  # when the match was last seen without a winner
        self._problem = ""
        client.after_tick.append(self._after_tick)

    @property
    def path(self) -> Path | None:
        """Of the latest replay."""
        return self._latest.path if self._latest else None

    @property
    def lacks_history(self) -> bool:
        """Frames from before we joined, or those that state sync withheld, have yet to come."""
        return self._recorder is not None and not self._recorder.whole

    def take_problem(self) -> str:
        problem, self._problem = self._problem, ""
        return problem

    def update(self, now: float) -> None:
        """Call it after each pump of the client."""
        self._open_if_new_match()
        if (recorder := self._recorder) and (file := self._latest):
            if self._client.desyncs != self._desyncs:
                self._desyncs = self._client.desyncs
                recorder.on_desync()
            if recorder.match.over:
                recorder.match.stream.wants_whole_log = True
            else:
                self._running_at = now
            match = recorder.match
            remade = self._client.phase is Phase.LOBBY and not (match.over or match.behind)
            if file.at_limit or remade or (now - self._running_at > AFTER_END_S and recorder.whole):
                self.close()
            elif records := recorder.take_due(now):
                file.add(records)
                self._flush_at = now
        if now >= self._flush_at:
            self._flush_at = now + FLUSH_S
            self._extend_track()
            self._flush()

    def close(self) -> None:
        """End the recording. `update` goes on trying to store what the disk refuses now."""
        if self._recorder and self._latest:
            self._extend_track()
            self._latest.add(self._recorder.take_rest())
        self._stop_recording()
        self._flush()

    def release(self) -> None:
        """Let go of the files as they are."""
        self._stop_recording()
        while self._files:
            self._files.pop().close()

    def _after_tick(self, match: LiveMatch) -> None:
        self._open_if_new_match()
        if self._recorder:
            self._recorder.on_tick()
            if match.tick >= MAX_TICKS:
                self.close()

    def _open_if_new_match(self) -> None:
        match = self._client.match
        if match and match is not self._match and (match.world or match.stream.live):
            self.close()
            self._match, self._latest = match, None
            try:
                require_space(self.store.folder)
            except OSError as error:
                self._report(error)
            else:
                self._latest = self._open(match)
                if isinstance(match, LockstepSimulation):
                    self._recorder = Recorder(match, self._latest.replay)
                else:
                    self._recorder = ViewRecorder(match, self._latest.replay)
                self._files.append(self._latest)
                self._flush()

    def _open(self, match: LiveMatch) -> RecordingFile:
        """This seat's latest recording is continued, in a new file if it must stay as it is."""
        for path in self.store.recordings_of(match.header, match.seat):
            with contextlib.suppress(LanestepError, OSError), contextlib.ExitStack() as lock:
                lock.enter_context(self.store.locked(path))
                earlier = load_replay(path)
                if isinstance(match, LockstepSimulation):
                    replay = continued_replay(earlier, match)
                else:
                    replay = continued_view_replay(earlier, match)
                file = RecordingFile(self.store, replay)
                if replay.last_tick >= earlier.last_tick:  # or else the relay has lost some of it
                    try:
                        file.replace(path, lock)
                    except OSError as error:
                        log.warning("recording goes on in a new file: %s: %s", path, error.strerror)
                return file
        about = self._client.room.name if self._client.room else "", int(time.time())
        if isinstance(match, LockstepSimulation):
            return RecordingFile(self.store, new_replay(match, *about))
        return RecordingFile(self.store, new_view_replay(match, *about))

    def _extend_track(self) -> None:
        recorder, file = self._recorder, self._latest
        if not (recorder and file and self._start_track):
            return
        if self._track is None:
            # Not at once: the window is still loading, and there is no chunk to make yet.
            if recorder.match.tick < LIVE_CHUNK_TICKS // 2:
                return
            self._track, self._tracked_bytes = self._start_track(file.replay), 0
        more_log = recorder.log_from(self._tracked_bytes)
        self._tracked_bytes += len(more_log)
        for chunk in self._track.exchange(more_log):
            file.add_chunk(chunk)

    def _stop_recording(self) -> None:
        if self._track:
            self._track.close()
        self._recorder = self._track = None

    def _flush(self) -> None:
        for file in list(self._files):
            try:
                file.flush()
            except OSError as error:
                if not file.failed:
                    self._report(error)
                file.failed = True
            else:
                if not (self._recorder and file is self._latest):
                    file.close()
                    self._files.remove(file)
                    self.unfinished = True

    def _report(self, error: OSError) -> None:
        self._problem = f"{self.store.folder}: {error.strerror}"
        log.warning("the match goes on, but its replay cannot be saved for now: %s", self._problem)
