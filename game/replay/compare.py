"""Where two recordings of a match part ways, and what differed there."""

from collections.abc import Iterator
from typing import NamedTuple

from game.logic.state.diff import Difference, differences
from game.logic.state.snapshot import take_snapshot
from game.replay.format import TICK_HASH_BYTES, Replay, tick_hash
from game.replay.resimulate import Resimulation, recorded_hash


class Comparison(NamedTuple):
    """The result of comparing two recordings."""

    last_tick: int  # that was compared
    first_bad_tick: int | None
    state_tick: int | None  # the first from there on of which both states are known
    differences: list[Difference]


class _RecordedState(NamedTuple):
    """What one recording's client had at a tick, as far as can be told."""

    tick: int
    short_hash: bytes | None
    snapshot: bytes | None


def compare(first: Replay, second: Replay) -> Comparison:
    tick, first_bad_tick = 0, None
    for ours, theirs in zip(_testimony(first), _testimony(second), strict=False):
        tick = ours.tick
        if ours.short_hash and theirs.short_hash and ours.short_hash != theirs.short_hash:
            first_bad_tick = tick if first_bad_tick is None else first_bad_tick
            if ours.snapshot and theirs.snapshot:
                found = differences(ours.snapshot, theirs.snapshot)
                return Comparison(tick, first_bad_tick, tick, found)
    return Comparison(tick, first_bad_tick, None, [])


def _testimony(replay: Replay) -> Iterator[_RecordedState]:
    """A client had the logic's state wherever its hashes agree. Elsewhere it has to have stored
    its own."""
    resimulation, agrees = Resimulation(replay, "comparing"), True
    for _ in resimulation.ticks():
        tick, snapshot = resimulation.world.tick, take_snapshot(resimulation.world)
        short_hash, recorded = tick_hash(snapshot), recorded_hash(replay, tick)[:TICK_HASH_BYTES]
        agrees = recorded == short_hash if recorded else agrees
        if agrees:
            yield _RecordedState(tick, short_hash, snapshot)
        else:
            own = replay.state(tick) if tick in replay.states else None
            yield _RecordedState(tick, recorded or None, own)
