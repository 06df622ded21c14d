import time

import pytest

from game.errors import LanestepError
from game.replay import indexer
from game.replay.format import load_replay
from game.replay.store import ReplayStore
from tests.replay.recording import TICKS, command, finished_bytes, unfinished_bytes


@pytest.fixture
def store(home):
    store = ReplayStore(home)
    store.folder.mkdir()
    (store.folder / "bare.replay").write_bytes(unfinished_bytes())
    return store


def test_the_next_start_finishes_what_was_left_and_touches_nothing_else(store):
    others = {"junk.replay": b"junk", "done.replay": finished_bytes(), "notes.txt": b"mine"}
    others["damaged.replay"] = unfinished_bytes()[:-5] + b"?????"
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
    assert path.read_bytes() == unfinished_bytes()


@pytest.mark.parametrize("meanwhile", [b"the player returned", None])
def test_finishing_undoes_no_change_that_was_made_meanwhile(store, monkeypatch, meanwhile):
    path = store.folder / "bare.replay"

    def interfere(replay):
        path.write_bytes(meanwhile) if meanwhile else store.delete(path)
        return replay

    monkeypatch.setattr(indexer, "with_track", interfere)
    indexer.finish_all(store)
    assert (path.read_bytes() if path.exists() else None) == meanwhile
