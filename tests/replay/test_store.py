import errno
import gc
import os
import time

import pytest

from game.errors import LanestepError
from game.io.files import REPLACE_TRIES
from game.logic.rules import load_rules
from game.replay import indexer
from game.replay.format import load_replay
from game.replay.replay_source import ReplaySource
from game.replay.store import ReplayStore
from tests.disk import FaultyDisk
from tests.replay.recording import command, finished_bytes, unfinished_bytes
from tools.simulate import record_match

TICKS = 40


@pytest.fixture
def store(home):
    store = ReplayStore(home)
    store.folder.mkdir()
    (store.folder / "bare.replay").write_bytes(unfinished_bytes(TICKS))
    return store


def test_the_next_start_finishes_what_was_left_and_touches_nothing_else(store):
    others = {"junk.replay": b"junk", "done.replay": finished_bytes(), "notes.txt": b"mine"}
    others["damaged.replay"] = unfinished_bytes(TICKS)[:-5] + b"?????"
    for name, content in others.items():
        (store.folder / name).write_bytes(content)
    store.resume_finishing()
    deadline = time.monotonic() + 60
    while not load_replay(store.folder / "bare.replay").track and time.monotonic() < deadline:
        time.sleep(0.05)
    listings = {listing.path.stem: listing for listing in store.listings()}
    assert listings["bare"].summary.last_tick == TICKS
    assert listings["junk"].problem == "it is not a Lanestep replay"
    assert {name: (store.folder / name).read_bytes() for name in others} == others


def test_a_replay_that_is_being_recorded_is_neither_finished_nor_deleted(store):
    path = store.folder / "bare.replay"
    with store.locked(path):
        assert "still being recorded" in command("finish").stderr
        with pytest.raises(LanestepError, match="still being recorded"):
            store.delete(path)
    assert path.read_bytes() == unfinished_bytes(TICKS)


def test_scenes_past_a_chunks_limits_get_shorter_chunks(store, monkeypatch):
    monkeypatch.setattr("game.replay.track.MAX_ROWS", 150)
    path = store.folder / "bare.replay"
    assert command("finish").exit_code == command("info", path).exit_code == 0
    source = ReplaySource(load_replay(path), path)
    assert (len(source.chunks) > 3, source.scene(TICKS).tick) == (True, TICKS)


@pytest.mark.parametrize(("limit", "most"), [("track.MAX_ROWS", 5), ("format.MAX_CHUNKS", 0)])
def test_finishing_replaces_nothing_with_what_cannot_be_read_back(store, monkeypatch, limit, most):
    monkeypatch.setattr(f"game.replay.{limit}", most)
    done = command("finish")
    assert (done.exit_code, f"limit of {most} " in done.stderr) == (1, True)
    assert (store.folder / "bare.replay").read_bytes() == unfinished_bytes(TICKS)


def test_the_list_reports_a_replay_that_stays_held_open_until_a_retry_succeeds(store, monkeypatch):
    refusals, real_replace = [REPLACE_TRIES + 3], os.replace

    def replace_unless_held(draft, path):
        if str(path).endswith(".replay") and refusals[0]:
            refusals[0] -= 1
            raise PermissionError(errno.EACCES, "Access is denied")
        real_replace(draft, path)

    monkeypatch.setattr(os, "replace", replace_unless_held)
    monkeypatch.setattr("game.io.files.REPLACE_WAIT_S", 0)
    indexer.finish_all(store)
    (listing,) = store.listings()
    assert (listing.problem, listing.path.read_bytes()) == (
        "Access is denied",
        unfinished_bytes(TICKS),
    )
    indexer.finish_all(store)
    assert store.listings()[0].summary.last_tick == TICKS
    assert list(store.folder.iterdir()) == [listing.path]


def test_a_replay_can_be_deleted_from_a_full_disk(store, monkeypatch):
    FaultyDisk(monkeypatch, store.home).fault = "full"
    store.delete(store.folder / "bare.replay")
    assert store.listings() == []


@pytest.mark.parametrize("meanwhile", [b"the player returned", None])
def test_finishing_undoes_no_change_that_was_made_meanwhile(store, monkeypatch, meanwhile):
    path = store.folder / "bare.replay"

    def interfere(replay):
        path.write_bytes(meanwhile) if meanwhile else store.delete(path)
        return replay

    monkeypatch.setattr(indexer, "with_track", interfere)
    indexer.finish_all(store)
    assert (path.read_bytes() if path.exists() else None) == meanwhile


def test_a_second_list_reads_only_what_was_unfinished_or_is_new(store):
    for name in ("done", "gone"):
        (store.folder / f"{name}.replay").write_bytes(finished_bytes())
    earlier = store.listings()
    (store.folder / "gone.replay").rename(store.folder / "new.replay")
    indexer.finish(store, store.folder / "bare.replay")
    later = store.listings(earlier)
    assert later == store.listings()
    assert [it.path.stem for it in later if any(it is old for old in earlier)] == ["done"]


def test_the_summary_names_the_exact_tick_of_a_desync_that_began_between_two_checks():
    _, replay = record_match(load_rules(), 1, 50)
    replay.tick_hashes |= dict.fromkeys(range(22, 35), bytes(4))
    assert indexer.with_track(replay).summary.first_bad_tick == 22
    assert gc.isenabled()
