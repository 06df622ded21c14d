"""Where two recordings of a match part ways, and what differed there."""

from collections.abc import Iterator
from itertools import takewhile, tee
from typing import NamedTuple

from game.logic.state.diff import Difference, differences
from game.logic.state.snapshot import take_snapshot
from game.replay.format import TICK_HASH_BYTES, Replay, tick_hash
from game.replay.resimulate import Resimulation, recorded_hash, verified_state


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
    if _same_input(first, second):
        runs = tee(_run(first, _last_common_state(first, second)))
    else:
        runs = _run(first), _run(second)
    both = _recorded_states(first, runs[0]), _recorded_states(second, runs[1])
    for ours, theirs in zip(*both, strict=False):
        tick = ours.tick
        if ours.short_hash and theirs.short_hash and ours.short_hash != theirs.short_hash:
            first_bad_tick = tick if first_bad_tick is None else first_bad_tick
            if ours.snapshot and theirs.snapshot:
                found = differences(ours.snapshot, theirs.snapshot)
                return Comparison(tick, first_bad_tick, tick, found)
    return Comparison(tick, first_bad_tick, None, [])


def _same_input(first: Replay, second: Replay) -> bool:
    """Whether one run of the logic serves both, as it does for two recordings of one match."""
    shorter, longer = sorted((first.log, second.log), key=len)
    same_start = (first.about.header, first.rules) == (second.about.header, second.rules)
    return same_start and longer.startswith(shorter)


def _last_common_state(first: Replay, second: Replay) -> bytes:
    """The last state that both verified up to, before any two of their hashes differ."""
    until = min(first.last_tick, second.last_tick)
    for tick in range(until):
        ours, theirs = recorded_hash(first, tick), recorded_hash(second, tick)
        if ours and theirs and ours[:TICK_HASH_BYTES] != theirs[:TICK_HASH_BYTES]:
            until = tick
            break
    while (found := verified_state(first, until)) != (other := verified_state(second, until)):
        until = min(found[0], other[0]) - (found[0] == other[0])
    return found[1]


def _run(replay: Replay, state: bytes = b"") -> Iterator[_RecordedState]:
    resimulation = Resimulation(replay, "comparing", state)
    for _ in resimulation.unchecked_ticks():
        snapshot = take_snapshot(resimulation.world)
        yield _RecordedState(resimulation.world.tick, tick_hash(snapshot), snapshot)


def _recorded_states(replay: Replay, run: Iterator[_RecordedState]) -> Iterator[_RecordedState]:
    """A client had the logic's state wherever its hashes agree. Elsewhere it has to have stored
    its own."""
    agrees = True
    for computed in takewhile(lambda it: it.tick <= replay.last_tick, run):
        tick = computed.tick
        recorded = recorded_hash(replay, tick)[:TICK_HASH_BYTES]
        agrees = recorded == computed.short_hash if recorded else agrees
        if agrees:
            yield computed
        else:
            own = replay.state(tick) if tick in replay.states else None
            yield _RecordedState(tick, recorded or None, own)
