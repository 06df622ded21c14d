"""Verifies a replay on all cores, with the result of one run from tick 0.

Stored states cut the match into segments, which worker processes run at the same time. No stored
state is trusted: a segment counts only if the one before it ended on the bytes that it started
from. From the first that does not, as after a desync, this process runs on to the end alone.
"""

import dataclasses
import math
import multiprocessing
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from game.errors import LanestepError
from game.logic.state.snapshot import take_snapshot
from game.replay.format import Chunk, Replay
from game.replay.resimulate import Resimulation, Verification, rules_to_run, verify
from game.replay.track import OpenChunk
from game.version import TICK_RATE

MIN_TICKS = 200 * TICK_RATE  # below this, starting the workers costs more than they save
_MAX_WORKERS = 16
_SEGMENTS_PER_WORKER = 4  # late minutes take longer than early ones


class Segment(NamedTuple):
    """The result of running part of a replay."""

    first_state: bytes  # empty for the match's start
    last_state: bytes
    first_bad_tick: int | None
    last_good_tick: int


def verify_in_parallel(replay: Replay) -> Verification:
    """It also decodes the whole track, of which loading checks only the checksums."""
    workers = min(os.cpu_count() or 1, _MAX_WORKERS)
    if workers == 1 or replay.last_tick < MIN_TICKS or not replay.states:
        _check_chunks(replay.track)
        return verify(replay)
    rules_to_run(replay, "verifying")
    parts = split(replay, workers * _SEGMENTS_PER_WORKER)
    with ProcessPoolExecutor(
        min(workers, len(parts)), multiprocessing.get_context("spawn")
    ) as pool:
        try:
            checks = [pool.submit(_check_chunks, replay.track[n::workers]) for n in range(workers)]
            segments = [pool.submit(run_segment, *part) for part in parts]
            for check in checks:
                check.result()
            joined = join(segment.result() for segment in segments)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return finish(replay, joined)


def split(replay: Replay, most: int) -> list[tuple[Replay, bytes]]:
    """Each part ends where the next begins, and has only what `run_segment` needs."""
    shortest, starts = math.ceil(replay.last_tick / most), [0]
    for tick in sorted(replay.states):
        if starts[-1] + shortest <= tick < replay.last_tick:
            starts.append(tick)
    parts = []
    for first, last in zip(starts, [*starts[1:], replay.last_tick], strict=True):
        hashes = {t: it for t in range(first, last + 1) if (it := replay.tick_hashes.get(t))}
        part = dataclasses.replace(replay, tick_hashes=hashes, states={}, track=[], last_tick=last)
        parts.append((part, replay.state(first) if first else b""))
    return parts


def run_segment(part: Replay, first_state: bytes) -> Segment | None:
    """None if that state cannot be restored."""
    try:
        run = Resimulation(part, "verifying", first_state)
    except LanestepError:
        return None
    for _ in run.ticks():
        pass
    return Segment(first_state, take_snapshot(run.world), run.first_bad_tick, run.last_good_tick)


def join(segments: Iterable[Segment | None]) -> Segment:
    """One segment from the match's start, as far as they follow on from each other."""
    joined = Segment(b"", b"", None, 0)
    for segment in segments:
        if segment is None or segment.first_state != joined.last_state:
            break
        bad, good = joined.first_bad_tick, joined.last_good_tick
        if bad is None:
            bad, good = segment.first_bad_tick, max(good, segment.last_good_tick)
        joined = Segment(b"", segment.last_state, bad, good)
    return joined


def finish(replay: Replay, joined: Segment) -> Verification:
    """Runs whatever follows that segment."""
    try:
        run = Resimulation(replay, "verifying", joined.last_state)
    except LanestepError:  # changed rules may make a state that is past a snapshot's limits
        return verify(replay)
    run.first_bad_tick, run.last_good_tick = joined.first_bad_tick, joined.last_good_tick
    for _ in run.ticks():
        pass
    return run.verification()


def _check_chunks(chunks: Sequence[Chunk]) -> None:
    for chunk in chunks:
        OpenChunk(chunk)
