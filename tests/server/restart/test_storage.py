"""The relay's disk fails at every write in turn. Play goes on, and what was whole stays whole."""

import itertools
import logging

import pytest

from game.client.client import Phase
from game.protocol.messages import NoticeKind, Pause
from server.log import journal
from server.log.journal import parse_journal
from tests.disk import FaultyDisk
from tests.network import enter, frames_of, relay_match, settle, start_match, topics
from tools.simnet.network import VirtualNetwork


@pytest.fixture(autouse=True)
def frequent_checkpoints(monkeypatch):
    monkeypatch.setattr("server.match.match.CHECKPOINT_TICKS", 15)


def short_match(network):
    """It has every kind of record: the opening, rooms, frames and checkpoints."""
    (node,) = start_match(network, 1, autoplay=True)
    for paused in (True, False):
        node.client.send(Pause(paused))
        network.run(0.1)
    network.run(2.2)
    return node


@pytest.fixture
def written(tmp_path):
    """A journal as it stood after each write, with what it then held."""
    network, stages = VirtualNetwork(home=tmp_path), {}
    network.taps.append(
        lambda *_: stages.update({p.read_bytes(): None for p in tmp_path.rglob("*.journal")})
    )
    short_match(network)
    log = bytes(relay_match(network).frames.data)
    network.kill_relay()
    assert parse_journal(max(stages)).checkpoint
    return {data: parse_journal(data) for data in stages}, log


@pytest.mark.parametrize("zeros", [None, 0, 64], ids=["cut", "zeroed", "zeroed and longer"])
def test_a_journal_that_ends_at_any_byte_keeps_all_that_was_written_before(written, zeros):
    stages, log = written
    whole = max(stages)
    for end in range(len(whole) + 1):
        saved = parse_journal(whole[:end].ljust(0 if zeros is None else len(whole) + zeros, b"\0"))
        if before := max((data for data in stages if len(data) <= end), default=None):
            assert saved.whole_size >= len(before)
            assert saved.log.startswith(stages[before].log)
        assert saved is None or log.startswith(saved.log)


@pytest.mark.parametrize("lost", [0, 1, 64, 700])
def test_a_match_goes_on_after_a_power_cut_that_zeroed_the_journals_end(network, tmp_path, lost):
    nodes = start_match(network, 2, autoplay=True)
    network.run(4)
    for _ in range(2):  # the second restart reads what was written after the first
        network.kill_relay()
        (path,) = tmp_path.rglob("*.journal")
        data = path.read_bytes()
        path.write_bytes(data[: len(data) - lost] + bytes(max(lost, 64)))
        network.start_relay()
        network.run(4)
    assert len(settle(network, nodes)) == 1
    assert [node.client.match.seat for node in nodes] == [0, 5]
    assert nodes[0].client.match.world.tick > 100
    ours, relays = nodes[0].client.match.stream.log, relay_match(network).frames
    assert network.run(0.05, until=lambda: ours.data == relays.data)  # a frame may be on its way


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_the_journal_catches_up_whichever_write_the_disk_fails_at(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(logging.getLogger("server"), "propagate", False)
    disk = FaultyDisk(monkeypatch, tmp_path)
    for first_failing in itertools.count(1):

        def fail(first_failing=first_failing):
            if disk.writes == first_failing:
                disk.fault = fault

        home, disk.writes, disk.on_write = tmp_path / str(first_failing), 0, fail
        network = VirtualNetwork(home=home)
        node = short_match(network)
        if not disk.fault:
            network.kill_relay()
            break
        match, log = node.client.match, relay_match(network).frames.data
        assert (node.client.phase, match.world.tick > 30) == (Phase.LIVE, True)
        for path in home.rglob("*.journal"):
            assert (saved := parse_journal(path.read_bytes())) is None or log.startswith(saved.log)

        disk.fault = None
        network.run(0.2)
        network.kill_relay()
        network.start_relay()
        assert relay_match(network).frames.data == log
        network.kill_relay()
    assert first_failing > 40


def test_players_are_told_once_when_the_journal_fails_and_once_when_it_is_back(
    network, tmp_path, monkeypatch, caplog
):
    disk = FaultyDisk(monkeypatch, tmp_path)
    (node,) = start_match(network, 1)
    topics(node)
    disk.fault = "full"
    network.run(4)
    latecomer = enter(network, "Eye", spectate=True)
    disk.fault = None
    network.run(1)
    told = [NoticeKind.JOURNAL_FAILED, NoticeKind.JOINED, NoticeKind.JOURNAL_RECOVERED]
    assert topics(node) == told
    assert topics(latecomer) == [NoticeKind.JOURNAL_FAILED, NoticeKind.JOURNAL_RECOVERED]
    assert "No space left on device" in caplog.text


def test_a_relay_resumes_a_match_from_a_disk_that_is_now_read_only(network, tmp_path, monkeypatch):
    nodes = start_match(network, 2, autoplay=True)
    network.run(3)
    network.kill_relay()
    disk = FaultyDisk(monkeypatch, tmp_path)
    disk.fault = "read-only"
    network.start_relay()
    network.run(3)
    disk.fault = None
    assert len(settle(network, nodes)) == 1
    (path,) = tmp_path.rglob("*.journal")
    assert parse_journal(path.read_bytes()).log == relay_match(network).frames.data


def test_a_frame_is_on_disk_before_it_is_sent(network, tmp_path):
    start_match(network, 1, autoplay=True)
    (path,) = tmp_path.rglob("*.journal")
    lags = []

    def compare(*_):
        on_disk = len(frames_of(journal.parse_journal(path.read_bytes()).log))
        lags.append(relay_match(network).frames.tick - on_disk)

    network.taps.append(compare)
    network.run(2)
    assert set(lags) == {0}
