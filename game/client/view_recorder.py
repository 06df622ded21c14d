"""Turns a match under state sync into a replay's records.

While the match runs, that is the updates as they came. Once it is over the whole log follows, with
a header that supersedes the first, and the replay is then like any other.
"""

import zlib

from msgspec.structs import replace

from game.client.recorder import WRITE_S
from game.client.state.source import StateSource
from game.errors import LanestepError
from game.match_setup import heroes_by_seat
from game.protocol.updates import pack_record
from game.replay import format as stored
from game.replay.format import MAX_TICKS, Replay


class ViewRecorder:
    """Hands out the records that follow on from `replay`, which is what the file holds so far."""

    def __init__(self, match: StateSource, replay: Replay) -> None:
        self.match = match
        self._about = replay.about
        self._updates = bytearray()
        self._written = 0  # of those bytes
        self._write_at = 0.0

    @property
    def whole(self) -> bool:
        """There is nothing more to fetch."""
        return self.match.sync.record is None or self.match.sync.whole_log is not None

    def log_from(self, offset: int) -> bytes:
        """What the track is made from, as far as it has been handed out."""
        return bytes(self._updates[offset : self._written])

    def on_tick(self) -> None:
        self._updates += pack_record(0, self.match.update)

    def on_desync(self) -> None:
        """A client that runs no logic has none."""

    def take_due(self, now: float) -> bytes:
        if now < self._write_at:
            return b""
        self._write_at = now + WRITE_S
        return self._take()

    def take_rest(self) -> bytes:
        match, record, log = self.match, self.match.sync.record, self.match.sync.whole_log
        rest: list[stored.ReplayRecord] = []
        if record and log is not None and record.result.tick <= MAX_TICKS:
            about = replace(self._about, header=record.start.header, view_only=False, team=None)
            end = stored.End(record.result.tick, record.result.hash, record.result.winner)
            rest = [stored.Frames(0, zlib.compress(log)), about, end]
        elif match.tick <= MAX_TICKS:
            rest = [stored.End(match.tick, match.state_hash(), match.winner)]
        return self._take() + b"".join(map(stored.pack, rest))

    def _take(self) -> bytes:
        new, self._written = bytes(self._updates[self._written :]), len(self._updates)
        return stored.pack(stored.Updates(min(self.match.tick, MAX_TICKS), new)) if new else b""


def new_view_replay(match: StateSource, room: str, unix_time: int) -> Replay:
    heroes = heroes_by_seat({hero.seat: hero.hero for hero in match.scene(match.tick).heroes})
    about = stored.ReplayHeader(match.header, heroes, room, match.seat, unix_time)
    return Replay(replace(about, view_only=True, team=match.team), match.rules.packed)


def continued_view_replay(earlier: Replay, match: StateSource) -> Replay:
    about = earlier.about
    if (about.header, about.view_only, about.team) != (match.header, True, match.team):
        raise LanestepError("it is of another match or view")
    if earlier.last_tick > match.tick:
        raise LanestepError("a restarted relay has lost some of what it holds")
    return Replay(
        about,
        earlier.rules,
        updates=earlier.updates,
        track=earlier.track,
        last_tick=earlier.last_tick,
    )
