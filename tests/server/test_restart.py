import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

from game.client.client import Phase
from game.io.files import AppendOnlyFile
from game.protocol.messages import NoticeKind
from server.log import journal
from tests.network import (
    commands_in,
    enter,
    record_commands,
    relay_match,
    settle,
    start_match,
    topics,
)
from tools.simnet.network import VirtualNetwork


@pytest.fixture
def network(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    yield network
    network.kill_relay()


def restart(network, down_s=3):
    network.kill_relay()
    network.run(down_s)
    network.start_relay()


def test_every_match_resumes_with_no_command_lost_or_doubled(network):
    rooms = {name: start_match(network, 2, "mobile", room=name) for name in "ab"}
    sent = {node: record_commands(node) for room in rooms.values() for node in room}
    for node in sent:
        node.client.autoplay = True
    for down_s in (0.1, 4, 40):
        network.run(4.03)
        restart(network, down_s)
    network.run(4)
    for name, nodes in rooms.items():
        assert len(settle(network, nodes)) == 1
        log = relay_match(network, name).frames.data
        for node in nodes:
            assert len(sent[node]) > 40
            assert commands_in(log, node.client.match.seat) == sent[node]
            assert node.client.desyncs == 0


def test_a_frame_is_on_disk_before_it_is_sent(network, tmp_path):
    start_match(network, 1, autoplay=True)
    (path,) = tmp_path.rglob("*.journal")
    lags = []

    def compare(*_):
        on_disk = len(journal.read_records(path.read_bytes(), journal.JOURNAL).records) - 1
        lags.append(relay_match(network).frames.tick - on_disk)

    network.taps.append(compare)
    network.run(2)
    assert set(lags) == {0}


def test_password_and_seats_outlive_the_relay_and_no_secret_is_on_disk(network, tmp_path):
    first, _ = start_match(network, 2, password="sesame")
    join = first.client.connection._join
    network.run(2)
    first.dead = True
    restart(network)
    assert "password" in enter(network, "Stranger").client.failure
    assert enter(network, "p0").client.match.seat == 0
    stored = b"".join(p.read_bytes() for p in tmp_path.rglob("*.*"))
    assert not any(secret in stored for secret in (join.secret, join.room_key, b"sesame"))
    if os.name == "posix":
        assert stat.S_IMODE(next(tmp_path.rglob("*.seating")).stat().st_mode) == 0o600


def test_clients_start_over_when_a_power_cut_took_frames_that_they_had_run(network, tmp_path):
    nodes = start_match(network, 2, autoplay=True)
    network.run(10)
    network.kill_relay()
    (path,) = tmp_path.rglob("*.journal")
    path.write_bytes(path.read_bytes()[:-703])
    network.start_relay()
    network.run(10)
    assert len(settle(network, nodes)) == 1
    assert nodes[0].client.match.stream.log.data == relay_match(network).frames.data


def test_a_full_disk_is_reported_and_the_match_goes_on(network, monkeypatch, caplog):
    (node,) = start_match(network, 1)

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(AppendOnlyFile, "append", full)
    network.run(4)
    assert topics(node).count(NoticeKind.JOURNAL_FAILED) == 1
    assert "No space left on device" in caplog.text
    assert node.client.match.world.tick >= 59


@pytest.mark.parametrize("fault", ["logic", "damage"])
def test_a_journal_that_cannot_be_resumed_is_kept_and_reported(
    network, tmp_path, monkeypatch, caplog, fault
):
    (node,) = start_match(network, 1)
    network.run(2)
    network.kill_relay()
    (path,) = tmp_path.rglob("*.journal")
    if fault == "logic":
        monkeypatch.setattr(journal, "LOGIC_VERSION", 999)
    else:
        path.write_bytes(path.read_bytes().replace(b"p0", b"p1"))
    before = path.read_bytes()
    network.start_relay()
    network.run(2)
    assert path.read_bytes() == before
    assert f"{path} is kept" in caplog.text
    assert ("this is 999" if fault == "logic" else "damaged") in caplog.text
    assert node.client.failure == "that match is over"


def test_a_second_relay_with_the_same_home_leaves_the_firsts_matches_alone(network, tmp_path):
    start_match(network, 1)
    second = VirtualNetwork(home=tmp_path)
    assert not second.relay.rooms
    second.kill_relay()


def test_a_lobby_forms_again_by_itself(network):
    ann, bob = (enter(network, name) for name in ("Ann", "Bob"))
    restart(network)
    network.run(3)
    assert (ann.client.phase, len(bob.client.room.members)) == (Phase.LOBBY, 2)


def test_a_journal_of_the_first_released_format_opens_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "LOGIC_VERSION", 1)
    shutil.copytree(Path(__file__).with_name("fixtures"), tmp_path / "port-15151")
    network = VirtualNetwork(home=tmp_path)
    room = network.relay.rooms["friday"]
    assert [(member.name, member.seat) for member in room.roster] == [("p0", 0), ("p1", 5)]
    assert (room.match.header.seed, room.match.frames.tick) == (7, 44)
    assert len(commands_in(room.match.frames.data, 0)) == 15
    network.kill_relay()
