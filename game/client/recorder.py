"""Turns a running match into a replay's records, for `game.client.io.replay_writer` to store."""

import zlib
from collections import deque

from msgspec.structs import replace

from game.client.lockstep.simulation import LockstepSimulation
from game.errors import LanestepError
from game.logic.state.snapshot import take_snapshot, world_hash
from game.match_setup import heroes_by_seat
from game.protocol.messages import HASH_TICKS
from game.replay import format as stored
from game.replay.format import MAX_TICKS, STATE_TICKS, Replay
from game.version import TICK_RATE

WRITE_S = 0.5
DESYNC_HISTORY_TICKS = 10 * TICK_RATE  # of states are stored when the relay reports a desync,
DESYNC_HISTORIES = 3  # the first few times
STATES_PER_WRITE = 8  # are compressed, so that storing the evidence stalls no frame


class Recorder:
    """Hands out the records that follow on from `replay`, which is what the file holds so far."""

    def __init__(self, match: LockstepSimulation, replay: Replay) -> None:
        self.match = match
        self._hashes: dict[int, bytes] = {}
        self._recent: deque[tuple[int, bytes]] = deque(maxlen=DESYNC_HISTORY_TICKS)
        self._states: deque[tuple[int, bytes]] = deque()
        self._histories_left = DESYNC_HISTORIES
        self._write_at = 0.0
        self._state_count = len(replay.states)
        self._state_bytes = sum(len(replay.state(tick)) for tick in replay.states)
        match.stream.log.put(0, replay.log)  # which then need not be fetched again
        # The log fills from two places: its start, and the keyframe that we joined at.
        keyframe = match.stream.start.keyframe
        self._joined_at = max(keyframe.offset if keyframe else 0, len(replay.log))
        self._history_at, self._live_at = len(replay.log), self._joined_at

    @property
    def whole(self) -> bool:
        stream = self.match.stream
        return stream.log.whole_until(self._history_at) >= stream.reader.offset

    def log_from(self, offset: int) -> bytes:
        """The log from there on, as far as it has been handed out and has no gap."""
        end = self._history_at if self._history_at < self._joined_at else self._live_at
        return bytes(self.match.stream.log.data[offset:end])

    def on_tick(self) -> None:
        """Catching up is slowed by one snapshot a second only."""
        world = self.match.world
        if (self.match.stream.live or world.tick % HASH_TICKS == 0) and world.tick <= MAX_TICKS:
            snapshot = self.match.snapshots.by_tick.get(world.tick) or take_snapshot(world)
            self._hashes[world.tick] = stored.tick_hash(snapshot)
            self._recent.append((world.tick, snapshot))
            if world.tick % STATE_TICKS == 0:
                self._states.append((world.tick, snapshot))

    def on_desync(self) -> None:
        if self._histories_left:
            self._histories_left -= 1
            self._states += self._recent
            self._recent.clear()

    def take_due(self, now: float) -> bytes:
        if now < self._write_at and not self._states:
            return b""
        self._write_at = now + WRITE_S
        return self._take(STATES_PER_WRITE)

    def take_rest(self) -> bytes:
        world, rest = self.match.world, self._take(len(self._states))
        if world.tick > MAX_TICKS:
            return rest
        return rest + stored.pack(stored.End(world.tick, world_hash(world), world.winner))

    def _take(self, most_states: int) -> bytes:
        download = self.match.stream.log
        history_end = min(download.whole_until(self._history_at), self._joined_at)
        live_end = download.whole_until(self._live_at)
        parts = [
            stored.pack(stored.Frames(start, zlib.compress(download.data[start:end])))
            for start, end in ((self._history_at, history_end), (self._live_at, live_end))
            if end > start
        ]
        self._history_at, self._live_at = history_end, live_end
        parts.append(stored.pack_tick_hashes(self._hashes))
        self._hashes = {}
        for _ in range(min(most_states, len(self._states))):
            tick, snapshot = self._states.popleft()
            parts.append(self._pack_state(tick, snapshot))
        return b"".join(parts)

    def _pack_state(self, tick: int, snapshot: bytes) -> bytes:
        """Nothing for one that would take the file past a reader's limits."""
        self._state_count += 1
        self._state_bytes += len(snapshot)
        if (
            len(snapshot) > stored.MAX_STATE_BYTES
            or self._state_count > stored.MAX_STATES
            or self._state_bytes > stored.MAX_ALL_STATES_BYTES
        ):
            return b""
        return stored.pack(stored.StoredState(tick, zlib.compress(snapshot)))


def new_replay(match: LockstepSimulation, room: str, unix_time: int) -> Replay:
    heroes = heroes_by_seat({hero.seat: hero.key for hero in match.world.heroes})
    last_restart = match.stream.start.last_restart
    about = stored.ReplayHeader(match.header, heroes, room, match.seat, unix_time, last_restart)
    return Replay(about, match.world.rules.packed)


def continued_replay(earlier: Replay, match: LockstepSimulation) -> Replay:
    """An earlier recording, less the frames that a restarted relay has lost since."""
    start = match.stream.start
    if earlier.about.header != match.header:
        raise LanestepError("it is of another match")
    earlier.check_states()
    log = earlier.log[: start.intact_size(earlier.about.last_restart)]
    reader = stored.seek(log, MAX_TICKS)
    return Replay(
        replace(earlier.about, last_restart=start.last_restart),
        earlier.rules,
        log[: reader.offset],
        {
            tick: short_hash
            for tick, short_hash in earlier.tick_hashes.items()
            if tick <= reader.tick
        },
        {tick: state for tick, state in earlier.states.items() if tick <= reader.tick},
        [chunk for chunk in earlier.track if chunk.last_tick <= reader.tick],
        last_tick=reader.tick,
    )
