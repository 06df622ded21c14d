"""Writes each match that a client follows to a replay, as it runs.

The file only grows, by whole records, so a crash costs what came since the last write. A client
that returns to a match carries on its own recording of it.
"""

import contextlib
import logging
import time
import zlib
from collections import deque
from pathlib import Path

from msgspec.structs import replace

from game.client.client import Client
from game.client.lockstep.simulation import LockstepSimulation
from game.errors import LanestepError
from game.io.files import write_atomically
from game.io.home import require_space
from game.logic.state.snapshot import take_snapshot
from game.protocol.messages import HASH_TICKS
from game.replay import format as stored
from game.replay.format import (
    MAX_TICKS,
    TICK_HASH_BYTES,
    End,
    Frames,
    Replay,
    ReplayHeader,
    StoredState,
)
from game.replay.store import ReplayStore
from game.state_hash import state_hash
from game.version import TICK_RATE

WRITE_S = 0.5
STATE_TICKS = 60 * TICK_RATE  # between two stored states, which show a desync that nobody noticed
AFTERMATH_S = 5.0  # the relay may yet correct a result, and with it our state
EVIDENCE_TICKS = 10 * TICK_RATE  # of states are stored when the relay reports a desync,
EVIDENCE_TIMES = 3  # the first few times
STATES_PER_PUMP = 8  # are compressed, so that storing the evidence stalls no frame

log = logging.getLogger(__name__)


class ReplayWriter:
    """A disk that fails costs the match the rest of its replay, and nothing more."""

    def __init__(self, client: Client, store: ReplayStore) -> None:
        self.store = store
        self.path: Path | None = None  # of the latest replay
        self.unfinished = False  # a replay was closed, and awaits its track
        self._client = client
        self._match: LockstepSimulation | None = None
        self._recording: Recording | None = None
        self._desyncs = client.desyncs
        self._running_at = 0.0  # when the match was last seen without a winner
        self._problem = ""
        client.after_tick.append(self._after_tick)

    @property
    def lacks_history(self) -> bool:
        """Frames from before we joined have yet to come."""
        return self._recording is not None and not self._recording.whole

    def take_problem(self) -> str:
        problem, self._problem = self._problem, ""
        return problem

    def follow(self, now: float) -> None:
        """Call it after each round of receiving and running frames."""
        self._keep_up()
        if recording := self._recording:
            if self._client.desyncs != self._desyncs:
                self._desyncs = self._client.desyncs
                recording.keep_evidence()
            if recording.match.final_hash:
                recording.match.feed.hurry = True
            else:
                self._running_at = now
            if now - self._running_at > AFTERMATH_S and recording.whole:
                self.close()
            else:
                try:
                    recording.write_due(now)
                except OSError as error:
                    self._give_up(error)

    def close(self) -> None:
        if recording := self._recording:
            try:
                recording.write_end()
            except OSError as error:
                self._give_up(error)
            else:
                recording.release()
                self._recording, self.unfinished = None, True

    def _after_tick(self, match: LockstepSimulation) -> None:
        self._keep_up()
        if self._recording:
            self._recording.note_tick()
            if match.world.tick >= MAX_TICKS:
                self.close()

    def _keep_up(self) -> None:
        match = self._client.match
        if match and match is not self._match:
            self.close()
            self._match, room = match, self._client.room
            try:
                self._recording = Recording(self.store, match, room.name if room else "")
                self.path = self._recording.path
            except OSError as error:
                self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if self._recording:
            self._recording.release()
        self._recording, self._problem = None, f"{self.store.folder}: {error.strerror}"
        log.warning("the match goes on without its replay: %s", self._problem)


class Recording:
    """One match's file. Every method that writes may raise OSError."""

    def __init__(self, store: ReplayStore, match: LockstepSimulation, room: str) -> None:
        self.match = match
        self._marks: dict[int, bytes] = {}
        self._recent: deque[tuple[int, bytes]] = deque(maxlen=EVIDENCE_TICKS)
        self._states: deque[tuple[int, bytes]] = deque()
        self._evidence_left = EVIDENCE_TIMES
        self._write_at = 0.0
        require_space(store.folder)
        with contextlib.ExitStack() as undo:
            replay = self._claim(store, room, undo)
            write_atomically(self.path, stored.pack_replay(replay))
            # Unbuffered: once a write returns, its records outlive this process.
            self._file = undo.enter_context(self.path.open("ab", buffering=0))
            self._undo = undo.pop_all()
        match.feed.log.put(0, replay.log)  # which then need not be fetched again
        # The log fills from two places: its start, and the keyframe that we joined at.
        keyframe = match.feed.begin.keyframe
        self._seam = max(keyframe.offset if keyframe else 0, len(replay.log))
        self._history_at, self._live_at = len(replay.log), self._seam

    @property
    def whole(self) -> bool:
        feed = self.match.feed
        return feed.log.whole_until(self._history_at) >= feed.reader.offset

    def note_tick(self) -> None:
        """Catching up is slowed by one snapshot a second only."""
        world = self.match.world
        if (self.match.feed.live or world.tick % HASH_TICKS == 0) and world.tick <= MAX_TICKS:
            snapshot = self.match.recent.snapshots.get(world.tick) or take_snapshot(world)
            self._marks[world.tick] = state_hash(snapshot)[:TICK_HASH_BYTES]
            self._recent.append((world.tick, snapshot))
            if world.tick % STATE_TICKS == 0:
                self._states.append((world.tick, snapshot))

    def keep_evidence(self) -> None:
        if self._evidence_left:
            self._evidence_left -= 1
            self._states += self._recent
            self._recent.clear()

    def write_due(self, now: float) -> None:
        if now >= self._write_at or self._states:
            self._write_at = now + WRITE_S
            self._write(self._news(STATES_PER_PUMP))

    def write_end(self) -> None:
        world = self.match.world
        end = End(world.tick, self.match.hash(), world.winner) if world.tick <= MAX_TICKS else None
        self._write(self._news(len(self._states)) + (stored.pack(end) if end else b""))

    def release(self) -> None:
        with contextlib.suppress(OSError):
            self._undo.close()

    def _claim(self, store: ReplayStore, room: str, undo: contextlib.ExitStack) -> Replay:
        """Lock the first name that is free, and return what its file is to start with."""
        match = self.match
        heroes = tuple(hero.key for hero in match.world.heroes)
        restarts = len(match.feed.begin.resumed_sizes)
        about = ReplayHeader(match.header, heroes, room, match.seat, int(time.time()), restarts)
        for self.path in store.names_for(match.header, match.seat):
            with contextlib.ExitStack() as attempt, contextlib.suppress(LanestepError):
                attempt.enter_context(store.locked(self.path))
                replay = Replay(about, match.world.rules.packed)
                if self.path.exists():
                    replay = _still_true(stored.load_replay(self.path), match)
                undo.push(attempt.pop_all())
                return replay
        raise AssertionError("there is always another name")

    def _news(self, most_states: int) -> bytes:
        download = self.match.feed.log
        history_end = min(download.whole_until(self._history_at), self._seam)
        live_end = download.whole_until(self._live_at)
        parts = [
            stored.pack(Frames(start, zlib.compress(download.data[start:end])))
            for start, end in ((self._history_at, history_end), (self._live_at, live_end))
            if end > start
        ]
        self._history_at, self._live_at = history_end, live_end
        parts.append(stored.pack_tick_hashes(self._marks))
        self._marks = {}
        for _ in range(min(most_states, len(self._states))):
            tick, snapshot = self._states.popleft()
            parts.append(stored.pack(StoredState(tick, zlib.compress(snapshot))))
        return b"".join(parts)

    def _write(self, data: bytes) -> None:
        while data:  # a disk that is filling up takes part, and then raises
            data = data[self._file.write(data) :]


def _still_true(earlier: Replay, match: LockstepSimulation) -> Replay:
    """An earlier recording, less the frames that a restarted relay has lost since."""
    begin = match.feed.begin
    if earlier.about.header != match.header:
        raise LanestepError("it is of another match")
    log = earlier.log[: min([begin.log_size, *begin.resumed_sizes[earlier.about.restarts :]])]
    reader = stored.seek(log, MAX_TICKS)
    return Replay(
        replace(earlier.about, restarts=len(begin.resumed_sizes)),
        earlier.rules,
        log[: reader.offset],
        {tick: mark for tick, mark in earlier.marks.items() if tick <= reader.tick},
        {tick: state for tick, state in earlier.states.items() if tick <= reader.tick},
        last_tick=reader.tick,
    )
