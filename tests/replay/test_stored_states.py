"""What starts from a stored state must give the answer of a run from tick 0."""

import dataclasses
import itertools
import random
import zlib
from functools import cache

import pytest
from msgspec.structs import replace

from game.client.io.take_over import FastForward, fork_replay
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.logic.state.snapshot import take_snapshot
from game.logic.tick import step
from game.match_setup import first_world, load_snapshot
from game.protocol.log import LogReader
from game.replay import parallel_verify as parallel
from game.replay.compare import compare
from game.replay.format import Chunk, Summary, tick_hash
from game.replay.resimulate import verified_state, verify
from tools.simulate import record_match

TICKS, STATE_TICKS = 60, 10


@cache
def recording(desync_tick=None):
    """Finished, with a state every ten ticks. Its client gains a gold piece at `desync_tick`."""
    replay = record_match(load_rules(), 5, TICKS, players=True)[1]
    world, hashes, states = first_world(replay.about.header, load_rules()), {}, {}
    for frame in replay.frames():
        step(world, frame)
        world.heroes[2].gold += world.tick == desync_tick
        hashes[world.tick] = tick_hash(take_snapshot(world))
        if world.tick % STATE_TICKS == 0:
            states[world.tick] = zlib.compress(take_snapshot(world))
    summary = Summary(TICKS, None, (0, 0), desync_tick)
    return dataclasses.replace(replay, tick_hashes=hashes, states=states, summary=summary, end=None)


def with_faults(rng):
    """Maybe desynced, with gaps in its hashes, and states that are missing, another's or junk."""
    replay = recording(rng.choice([None, None, 1, 29, 30, 31, TICKS]))
    gap = range(start := rng.randrange(TICKS), start + rng.choice([0, 5, 25]))
    wrong = [recording(1).states[20], recording().states[50], zlib.compress(b"junk")]
    states = {
        tick: rng.choice(wrong) if rng.random() < 0.15 else state
        for tick, state in replay.states.items()
        if rng.random() < 0.9
    }
    hashes = {tick: it for tick, it in replay.tick_hashes.items() if tick not in gap}
    replay = dataclasses.replace(replay, tick_hashes=hashes, states=states)
    return dataclasses.replace(replay, last_tick=rng.choice([TICKS, TICKS, 40, 37]))


@pytest.mark.parametrize("seed", range(12))
def test_verifying_in_segments_gives_the_result_of_one_run(seed):
    replay = with_faults(random.Random(seed))
    segments = [parallel.run_segment(*part) for part in parallel.split(replay, 6)]
    assert parallel.finish(replay, parallel.join(segments)) == verify(replay)


def test_the_segments_of_a_sound_replay_leave_nothing_to_run():
    replay = recording()
    segments = [parallel.run_segment(*part) for part in parallel.split(replay, 6)]
    assert (len(segments), parallel.join(segments).last_state) == (6, replay.state(TICKS))


def test_worker_processes_name_the_first_bad_tick_and_a_broken_chunk(monkeypatch):
    monkeypatch.setattr(parallel, "MIN_TICKS", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    replay = recording(31)
    verification = parallel.verify_in_parallel(replay)
    assert (verification, verification.first_bad_tick) == (verify(replay), 31)
    with pytest.raises(LanestepError, match="its track is broken at tick 7"):
        parallel.verify_in_parallel(dataclasses.replace(replay, track=[Chunk(7, 9, (), b"x")]))


@pytest.mark.parametrize("seed", range(12))
def test_comparing_from_a_stored_state_gives_the_result_of_one_run(seed):
    def outcome(replays):
        try:
            return compare(*replays)
        except LanestepError as error:  # the state to show is junk
            return str(error)

    rng = random.Random(seed)
    both = with_faults(rng), with_faults(rng)
    assert outcome(both) == outcome(dataclasses.replace(it, summary=None) for it in both)


def test_comparing_runs_only_from_the_last_common_state(monkeypatch):
    ticks = []
    monkeypatch.setattr(
        "game.replay.resimulate.step",
        lambda world, frame: (ticks.append(world.tick), step(world, frame))[1],
    )
    found = compare(recording(), recording(31))
    assert (found.first_bad_tick, found.state_tick, ticks) == (31, 40, [*range(30, 40)])


def test_only_a_state_that_finishing_has_verified_is_started_from():
    sound = recording()
    assert verified_state(sound, 49) == (40, sound.state(40))
    assert verified_state(sound, 9) == (0, b"")
    assert verified_state(recording(30), 49) == (20, sound.state(20))
    assert verified_state(dataclasses.replace(sound, summary=None), 49) == (0, b"")
    swapped = dataclasses.replace(sound, states=sound.states | {40: recording(1).states[40]})
    assert verified_state(swapped, 49)[0] == 30
    shorter = dataclasses.replace(sound, summary=replace(sound.summary, last_tick=25), last_tick=25)
    assert verified_state(shorter, 49)[0] == 20


def test_a_fork_reaches_the_same_state_from_its_keyframe():
    fork = fork_replay(recording(), 47, 3, "Ann", bytes(32))
    offer, packed = fork.keyframe
    world = load_snapshot(packed, offer.agreed_hash, load_rules())
    reader = LogReader(offer.offset, offer.tick)
    while world.tick < 47:
        step(world, reader.read(fork.log, len(fork.log)))
    assert (offer.tick, tick_hash(take_snapshot(world))) == (40, recording().tick_hashes[47])


def test_a_fork_starts_from_wherever_its_fast_forward_has_got():
    fast_forward, ticks = FastForward(recording(), 47), []
    for _ in itertools.chain([None], fast_forward.steps, [None]):
        offer, packed = fork_replay(
            recording(), 47, 3, "Ann", bytes(32), fast_forward.state()
        ).keyframe
        world = load_snapshot(packed, offer.agreed_hash, load_rules())
        assert tick_hash(take_snapshot(world)) == recording().tick_hashes[offer.tick]
        ticks.append(offer.tick)
    assert ticks == [40, *range(40, 48)]
