"""Makes a replay's track of scenes, which is also its index for seeking."""

import contextlib
import dataclasses
import gc
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from game.errors import LanestepError
from game.logic.model.scene import Scene
from game.logic.scene_builder import SceneBuilder
from game.protocol.messages import HASH_TICKS
from game.replay.format import STATE_TICKS, Chunk, Replay, Summary, load_replay, save_replay
from game.replay.resimulate import Resimulation, verify
from game.replay.store import ReplayInUse, ReplayStore
from game.replay.track import CHUNK_TICKS, readable_chunks
from game.replay.view_track import ViewTrack


def make_track(replay: Replay, first_tick: int = 0) -> Iterator[Chunk | Summary]:
    """The chunks from that tick on, and then the summary."""
    if replay.about.view_only:
        return _track_of_views(replay, first_tick)
    return _track_of_log(replay, first_tick)


def _track_of_views(replay: Replay, first_tick: int) -> Iterator[Chunk | Summary]:
    track = ViewTrack(replay.about, replay.rules, first_tick, CHUNK_TICKS)
    yield from track.feed(replay.updates)
    yield from track.flush()
    if (last := track.newest) is None:
        raise LanestepError("it is cut before the match begins")
    azure, ember = last.teams
    yield Summary(replay.last_tick, last.winner, (azure.kills, ember.kills), None)


def _track_of_log(replay: Replay, first_tick: int) -> Iterator[Chunk | Summary]:
    resimulation = Resimulation(replay, "making its track")
    world, builder = resimulation.world, SceneBuilder()
    # A room compares hashes once a second, so that finds every desync that it could have had.
    ticks = resimulation.ticks(check_every=HASH_TICKS)
    scenes = (builder.build(world, events) for events in ticks if world.tick >= first_tick)
    while chunks := _next_chunks(scenes):
        yield from chunks
    verification, (azure, ember) = resimulation.verification(), world.teams
    if verification.first_bad_tick is not None:
        verification = verify(replay)  # for the exact tick
    yield Summary(
        verification.tick,
        verification.winner,
        (azure.kills, ember.kills),
        verification.first_bad_tick,
    )


def _next_chunks(scenes: Iterator[Scene]) -> list[Chunk]:
    """Scenes have no cycles, and the collector would spend an eighth of the time searching them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        batch = list(islice(scenes, CHUNK_TICKS))
        chunks = readable_chunks(batch) if batch else []
        batch.clear()
        return chunks
    finally:
        if was_enabled:
            gc.enable()


def with_track(replay: Replay) -> Replay:
    finished = dataclasses.replace(replay, track=[])
    for record in make_track(replay):
        if isinstance(record, Chunk):
            finished.track.append(record)
        else:
            finished.summary = record
            if record.first_bad_tick is None:  # the desyncs were other clients'
                finished.states = {t: it for t, it in replay.states.items() if t % STATE_TICKS == 0}
    return finished


def finish(store: ReplayStore, path: Path) -> None:
    """A failure leaves the file as it was, and is noted for the list of replays."""
    try:
        _replace_with_finished(store, path)
    except ReplayInUse:
        raise
    except (LanestepError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        problem = str(cause).removeprefix(f"{path}: ")
        store.note_problem(path, problem if path.exists() else "")
        raise LanestepError(f"{path}: {problem}") from None
    store.note_problem(path, "")


def _replace_with_finished(store: ReplayStore, path: Path) -> None:
    """The file is not locked meanwhile, as its player may be about to return to the match."""
    with store.locked(path):
        replay, before = load_replay(path), _stamp(path)
    finished = with_track(replay)
    with store.locked(path):
        if _stamp(path) == before:
            save_replay(path, finished)


def finish_all(store: ReplayStore) -> None:
    """Newest first, and those that appear meanwhile too. One process at a time does this."""
    tried: set[Path] = set()
    with contextlib.suppress(ReplayInUse, OSError), store.locked(store.folder):
        while waiting := [
            it.path for it in store.listings() if it.awaits_track and it.path not in tried
        ]:
            tried.add(waiting[0])
            with contextlib.suppress(LanestepError):  # the list shows the cause
                finish(store, waiting[0])


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
