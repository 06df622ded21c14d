import json
import os
import stat

import pytest

from game.client.client import Phase
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from server.log import journal
from tests.network import (
    commands_in,
    enter,
    record_commands,
    relay_match,
    settle,
    start_match,
)
from tests.server.restart.released import FOLDER, facts
from tools.simnet.network import VirtualNetwork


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


def test_password_and_seats_outlive_the_relay_and_no_secret_is_on_disk(network, tmp_path):
    first, _ = start_match(network, 2, password="sesame")
    credentials = first.client.connection.credentials
    network.run(2)
    first.dead = True
    restart(network)
    assert "password" in enter(network, "Stranger").client.failure
    assert enter(network, "p0").client.match.seat == 0
    stored = b"".join(p.read_bytes() for p in tmp_path.rglob("*.*"))
    assert not any(
        secret in stored
        for secret in (credentials.private_key, credentials.password_hash, b"sesame")
    )
    if os.name == "posix":
        assert stat.S_IMODE(next(tmp_path.rglob("*.journal")).stat().st_mode) == 0o600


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


@pytest.mark.parametrize("away_s", [0, 12])
def test_clients_start_over_when_a_restart_never_reached_the_journal(network, tmp_path, away_s):
    """The late one returns when the new log is longer than its own."""
    late, other = nodes = start_match(network, 2, autoplay=True)
    network.run(2)
    (path,) = tmp_path.rglob("*.journal")
    before = path.read_bytes()
    restart(network, 0)
    network.run(4)
    network.kill_relay()
    path.write_bytes(before)
    late.suspend(away_s)
    network.start_relay()
    network.run(away_s + 3)
    assert len(settle(network, nodes)) == 1
    assert late.client.desyncs == other.client.desyncs == 0
    log = late.client.match.stream.log.data
    assert log == relay_match(network).frames.data[: len(log)]


def test_a_result_that_a_power_cut_took_is_not_reported_again(hasty, network, tmp_path):
    late, other = start_match(network, 2)
    network.run(2)
    (path,) = tmp_path.rglob("*.journal")
    before = path.read_bytes()
    late.client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(2, until=lambda: late.client.match.over)
    network.kill_relay()
    path.write_bytes(before)
    late.suspend(6)
    network.start_relay()
    network.run(9)
    assert late.client.phase is other.client.phase is Phase.LIVE
    assert relay_match(network).result_vote.votes == {}


@pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])
def test_a_turn_whose_frame_a_power_cut_took_is_not_held_against_the_new_one(
    network, tmp_path, sync
):
    mover, late = nodes = start_match(network, 2, sync=sync)
    network.run(2)
    (path,) = tmp_path.rglob("*.journal")
    on_disk, deliver = path.read_bytes(), late.deliver
    late.deliver = lambda data: data[0] in (wire.FRAMES, wire.FETCHED) or deliver(data)
    mover.client.issue(Command(CommandKind.MOVE, 30_000, 90_000))
    network.run(0.6)
    assert late.client.match.sync.verifier.closed_tick > late.client.match.stream.newest_tick
    network.kill_relay()
    path.write_bytes(on_disk)
    late.unplugged, late.deliver = True, deliver
    network.start_relay()
    network.run(12)
    late.unplugged = False
    network.run(6)
    assert not late.client.failure and len(settle(network, nodes)) == 1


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


def test_relays_at_two_addresses_with_one_port_each_resume_their_own(tmp_path):
    for address in ("10.0.0.1", "10.0.0.2"):
        network = VirtualNetwork(home=tmp_path, address=address)
        start_match(network, 1, room=address)
        network.kill_relay()
    for address in ("10.0.0.2", "10.0.0.1"):
        network = VirtualNetwork(home=tmp_path, address=address)
        assert list(network.relay.rooms) == [address]
        network.kill_relay()


def test_a_relay_that_was_down_for_long_lets_newcomers_open_the_room_afresh(network, tmp_path):
    start_match(network, 1)[0].dead = True
    network.kill_relay()
    os.utime(next(tmp_path.rglob("*.journal")), (0, 0))
    network.start_relay()
    assert enter(network, "Stranger").client.phase is Phase.LOBBY


def test_a_resumed_match_still_offers_its_keyframe(network):
    start_match(network, 2)
    network.run(61)
    offer = relay_match(network).keyframes.offer
    network.kill_relay()
    network.start_relay()
    assert 0 < relay_match(network).keyframes.offer.tick <= offer.tick
    watcher = enter(network, "Eye", spectate=True)
    ticks = []
    watcher.client.after_tick.append(lambda match: ticks.append(match.world.tick))
    assert network.run(5, until=lambda: watcher.client.phase is Phase.LIVE)
    assert ticks[0] > 450


@pytest.mark.parametrize("version", range(2, journal.JOURNAL.version + 1))
def test_a_journal_of_each_released_format_is_resumed(tmp_path, monkeypatch, version):
    path = FOLDER / f"format-{version}.journal"
    pin = json.loads(path.with_suffix(".json").read_text("utf-8"))
    monkeypatch.setattr(journal, "LOGIC_VERSION", pin.pop("logic_version"))
    assert journal.parse_journal(path.read_bytes()).checkpoint
    (tmp_path / "port-15151").mkdir()
    (tmp_path / "port-15151" / path.name).write_bytes(path.read_bytes())
    network = VirtualNetwork(home=tmp_path)
    assert facts(network.relay.rooms["main"]) == pin
    network.kill_relay()


def test_the_released_journal_and_seating_are_kept_and_reported(tmp_path, caplog):
    folder = tmp_path / "port-15151"
    folder.mkdir()
    stored = {path.name: path.read_bytes() for path in FOLDER.glob("format-1.*")}
    for name, data in stored.items():
        (folder / name).write_bytes(data)
    network = VirtualNetwork(home=tmp_path)
    assert enter(network, "p0", room="Friday").client.phase is Phase.LOBBY
    network.kill_relay()
    assert {name: (folder / name).read_bytes() for name in stored} == stored
    assert "format-1.journal is kept" in caplog.text
    assert "it is in journal format 1" in caplog.text
