"""The disk fails at each write that a client makes for a match, and each write is cut.

One player joins, crashes, has the replay indexed, returns, leaves, and has it indexed again. Many
home folders follow that one match, each with a disk that fails at another write. By default the
faults take turns; LANESTEP_ALL_DISK_FAULTS=1 tries each fault at each write.
"""

import contextlib
import functools
import itertools
import os
from dataclasses import replace

import pytest

from game.client.client import Phase
from game.client.io.replay_writer import ReplayWriter
from game.client.io.stored_seats import claim_seat, unfinished_match
from game.client.join_request import JoinRequest
from game.replay import indexer
from game.replay.format import load_replay, pack_replay, parse_replay
from game.replay.store import ReplayStore
from tests.disk import FaultyDisk
from tests.network import join, start_match
from tests.replay.recording import InlineTrack, unfinished_bytes
from tools.simnet.network import VirtualNetwork

# At least as many as the story makes. Windows makes fewer, since no folder is synced there.
WRITES = 35 if os.name == "nt" else 45
STEP_S = 0.5
FAULTS = list(itertools.product((2, 1000), ("full", "read-only")))  # for so many steps, and how


@functools.cache
def old_replay():
    return pack_replay(indexer.with_track(parse_replay(unfinished_bytes(1))))


class Home:
    """One home folder, whose disk fails from one write on."""

    def __init__(self, folder, disk, first_bad_write=0, steps=0, fault=None):
        self.store, self.disk = ReplayStore(folder), disk
        self.plan, self.steps_left = (first_bad_write, steps, fault), steps
        self.writes, self.fault, self.seat_ids, self.notices = 0, None, set(), []
        self.whole = {}  # the ticks that each replay has had
        self.store.folder.mkdir(parents=True)
        (self.store.folder / "old.replay").write_bytes(old_replay())

    @contextlib.contextmanager
    def in_use(self):
        os.environ["LANESTEP_HOME"] = str(self.store.home)
        self.disk.fault, self.disk.on_write = self.fault, self._on_write
        yield
        self.disk.fault, self.disk.on_write = None, lambda: None

    def _on_write(self):
        self.writes += 1
        if self.writes == self.plan[0]:
            self.check_nothing_is_lost()
            self.disk.fault = self.fault = self.plan[2]

    def join(self, client, start_track):
        self.seat = claim_seat("relay:1", JoinRequest("p0"))
        self.seat_ids.add(self.seat.id)
        self.writer = ReplayWriter(client, self.store, start_track)

    def step(self, now):
        self.seat.update(in_match=True, relay_key=b"key")
        self.writer.update(now)
        self.notices += filter(None, [self.writer.take_problem()])
        self.steps_left -= bool(self.fault)
        self.fault = self.fault if self.steps_left > 0 else None

    def exit(self, crash):
        if not crash:
            self.writer.close()
        self.writer.release()
        self.seat.release()
        indexer.finish_all(self.store)
        self.check_nothing_is_lost()

    def recordings(self):
        return sorted(self.store.folder.glob("2*.replay"))

    def check_nothing_is_lost(self):
        ticks = {path: load_replay(path).last_tick for path in self.recordings()}
        assert all(ticks[path] >= had for path, had in self.whole.items()), self.plan
        assert (self.store.folder / "old.replay").read_bytes() == old_replay()
        self.whole = ticks


class SharedTrack:
    """Every home has the same log, so each chunk is made once."""

    def __init__(self, made, replay):
        self._made, self._next_tick, self._size = made, replay.track_ticks, 0
        if self._next_tick not in made:
            made[self._next_tick] = InlineTrack(replay), [], bytearray()
        self._track, self._chunks, self._log = made[self._next_tick]
        self._given = 0

    def exchange(self, more_log):
        fresh = more_log[len(self._log) - self._size :]
        self._size += len(more_log)
        self._log += fresh
        self._chunks += self._track.exchange(fresh)
        ready, self._given = self._chunks[self._given :], len(self._chunks)
        return ready

    def close(self):
        pass


@pytest.fixture
def index_once(monkeypatch):
    made, with_track = {}, indexer.with_track

    def shared(replay):
        if replay.last_tick not in made:
            made[replay.last_tick] = with_track(replay)
        done = made[replay.last_tick]
        return replace(replay, track=done.track, summary=done.summary)

    monkeypatch.setattr(indexer, "with_track", shared)


def play(homes, after_step=lambda: None):
    """Returns the last tick that was played."""
    network, start_track = VirtualNetwork(), functools.partial(SharedTrack, {})

    def everywhere(action, *arguments):
        for home in homes:
            with home.in_use():
                action(home, *arguments)

    node, _ = start_match(network, 2, autoplay=True)
    for steps, crash in ((9, True), (4, False)):
        everywhere(Home.join, node.client, start_track)
        for _ in range(steps):
            everywhere(Home.step, network.now)
            after_step()
            network.run(STEP_S + 0.01)
        assert node.client.phase is Phase.LIVE
        everywhere(Home.exit, crash)
        if crash:
            node.dead = True
            node = join(network, "p0")
            assert network.run(5, until=lambda joining=node.client: joining.match)
    return node.client.match.world.tick


def test_a_disk_that_fails_at_any_write_costs_at_most_the_recording(home, monkeypatch, index_once):
    disk, writes = FaultyDisk(monkeypatch, home), range(1, WRITES + 1)
    every = os.environ.get("LANESTEP_ALL_DISK_FAULTS")
    plans = itertools.product(writes, FAULTS) if every else zip(writes, itertools.cycle(FAULTS))
    sound = Home(home / "sound", disk)
    faulty = [Home(home / str(n), disk, at, *fault) for n, (at, fault) in enumerate(plans)]
    last_tick = play([sound, *faulty])

    assert WRITES - 10 < sound.writes <= WRITES
    assert (list(sound.whole.values()), sound.notices) == ([last_tick], [])
    assert sum(bool(it.notices) for it in faulty) > len(faulty) / 2
    for it in faulty:
        assert len(it.seat_ids) == 1, it.plan
        assert len(it.notices) <= 2, "one for each connection"
        with it.in_use():
            assert unfinished_match(), it.plan
        if not it.fault:
            assert max(it.whole.values()) == last_tick, it.plan
            assert list(it.store.home.glob("seats/*.json")), it.plan


def test_a_power_cut_in_any_write_leaves_all_that_was_whole_before(home, monkeypatch, index_once):
    sound, versions = Home(home / "sound", FaultyDisk(monkeypatch, home)), []
    play([sound], lambda: versions.append(sound.writer.path.read_bytes()))
    appends = [pair for pair in itertools.pairwise(versions) if pair[1].startswith(pair[0])]
    assert (len(appends), len(parse_replay(versions[-1]).track) > 0) == (11, True)
    for before, after in appends:
        whole = parse_replay(before)
        for size in (len(before), len(before) + 5, (len(before) + len(after)) // 2, len(after) - 1):
            for rest in (b"", bytes(len(after) - size), bytes(4096)):
                left = parse_replay(after[:size] + rest)
                assert left.cut
                assert left.log.startswith(whole.log)
                assert left.track[: len(whole.track)] == whole.track
                assert left.tick_hashes.items() >= whole.tick_hashes.items()
