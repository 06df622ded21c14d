import json
import time

import pytest

from game.client.client import Phase
from game.client.io.headless import play_headless
from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.logic.state.snapshot import world_hash
from game.protocol.messages import Pick, Remake, Rematch, Say
from game.replay.format import LIVE_CHUNK_TICKS, load_replay
from game.replay.indexer import finish_all
from game.replay.opened import open_for_viewing
from game.replay.resimulate import verify
from game.replay.store import ReplayStore
from game.version import TICK_RATE
from server.rejoin.keyframes import EVERY_TICKS
from tests.disk import FaultyDisk
from tests.network import enter, join, relay_match, send, settle, start_match
from tests.replay.recording import InlineTrack, command, record
from tools.simnet.network import VirtualNetwork


def check_whole(replay_writer, node):
    replay_writer.close()
    replay, match = load_replay(replay_writer.path), node.client.match
    verification = verify(replay)
    assert not replay.cut
    assert (verification.tick, verification.hash, verification.first_bad_tick) == (
        match.world.tick,
        world_hash(match.world),
        None,
    )
    return replay


def go_live(network, node):
    assert network.run(10, until=lambda: node.client.phase is Phase.LIVE)


def test_a_crash_loses_at_most_the_last_second_and_the_return_leaves_one_whole_replay(home):
    network = VirtualNetwork()
    crashing, _ = start_match(network, 2, "wifi", autoplay=True)
    replay_writer = record(crashing, home)
    network.run(6.4)
    crashing.dead = True
    network.run(EVERY_TICKS / TICK_RATE)
    left = load_replay(replay_writer.path)
    assert left.cut
    assert left.last_tick > crashing.client.match.world.tick - TICK_RATE

    finish_all(ReplayStore(home))  # as the menu does before "Return to match" is clicked
    returned = join(network, "p0", "wifi")
    replay_writer = record(returned, home)
    go_live(network, returned)
    assert returned.client.match.stream.start.keyframe
    network.run(3)
    replay = check_whole(replay_writer, returned)
    assert list((home / "replays").iterdir()) == [replay_writer.path]
    assert left.tick_hashes.items() <= replay.tick_hashes.items()
    assert (replay.summary, replay.track_ticks) == (None, left.last_tick + 1)


def test_a_remake_ends_the_recording(home):
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    replay_writer = record(node, home)
    network.run(2)
    node.client.send(Remake())
    network.run(1)
    assert not load_replay(replay_writer.path).cut


def test_a_recording_stops_before_it_is_past_a_readers_limits(home, monkeypatch):
    monkeypatch.setattr("game.client.io.recording_file.MAX_RECORDS", 1010)
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    replay_writer = record(node, home)
    network.run(4)
    replay = load_replay(replay_writer.path)
    assert (replay.cut, 0 < replay.last_tick < 3 * TICK_RATE) == (False, True)


def test_one_who_joins_from_a_keyframe_and_leaves_at_once_has_the_whole_match(home, monkeypatch):
    network = VirtualNetwork()
    start_match(network, 3, autoplay=True)
    network.run(EVERY_TICKS / TICK_RATE + 5)
    viewer = join(network, "watcher", "mobile", spectate=True)
    replay_writer = record(viewer, home, InlineTrack)
    viewer.client.last_tick = relay_match(network).keyframes.offer.tick + 1
    assert network.run(5, until=lambda: viewer.client.finished)
    network.run(1)
    assert replay_writer.lacks_history
    viewer.client.match.stream.wants_whole_log = True
    assert network.run(2, until=lambda: not replay_writer.lacks_history)
    network.run(0.6)
    crashed = load_replay(replay_writer.path)
    replay = check_whole(replay_writer, viewer)
    assert replay.last_tick == viewer.client.last_tick

    monkeypatch.setattr("game.replay.resimulate.LOGIC_VERSION", 999)
    source = open_for_viewing(crashed, replay_writer.path).source
    assert source.last_tick >= replay.last_tick - LIVE_CHUNK_TICKS
    assert [source.scene(tick).tick for tick in (0, source.last_tick)] == [0, source.last_tick]


def test_a_gap_that_was_never_filled_is_a_cut_before_and_after_finishing(home):
    network = VirtualNetwork()
    start_match(network, 1)
    network.run(EVERY_TICKS / TICK_RATE + 5)
    viewer = join(network, "watcher", spectate=True)
    replay_writer = record(viewer, home)
    viewer.client.last_tick = relay_match(network).keyframes.offer.tick + 1
    network.run(2)
    replay_writer.close()
    assert load_replay(replay_writer.path).cut
    finish_all(ReplayStore(home))
    finished = load_replay(replay_writer.path)
    assert (finished.cut, finished.last_tick, len(finished.track)) == (True, 0, 1)


def test_a_headless_client_records_and_its_track_is_made_after_it_has_gone(home):
    request = JoinRequest("Ada", players=1)
    udp_client = connect(start_private_relay().own_address, request, load_rules())
    udp_client.client.autoplay, udp_client.client.last_tick = True, 20
    play_headless(udp_client, get_ready=False)
    udp_client.close()
    path, deadline = udp_client.replay_writer.path, time.monotonic() + 60
    assert not load_replay(path).track
    while not load_replay(path).track and time.monotonic() < deadline:
        time.sleep(0.05)
    assert check_whole(udp_client.replay_writer, udp_client).summary.last_tick == 20


def test_frames_that_a_restarted_relay_lost_stay_in_a_replay_of_their_own(home):
    network = VirtualNetwork(home=home / "journals")
    nodes = start_match(network, 2, autoplay=True)
    replay_writer = record(nodes[0], home)
    network.run(6)
    first_match, journal = nodes[0].client.match, next(home.rglob("*.journal"))
    first_path, played = replay_writer.path, first_match.world.tick
    network.kill_relay()
    journal.write_bytes(journal.read_bytes()[:-600])
    network.start_relay()
    network.run(8)
    assert nodes[0].client.match is not first_match
    check_whole(replay_writer, nodes[0])
    kept = load_replay(first_path)
    assert (kept.last_tick >= played, verify(kept).first_bad_tick) == (True, None)
    assert len(ReplayStore(home).listings()) == 2
    nodes[0].dead, returned = True, join(network, "p0")
    again = record(returned, home)
    go_live(network, returned)
    assert again.path == replay_writer.path != first_path
    again.release()
    network.kill_relay()


def test_clients_with_one_home_get_their_own_files_whatever_they_are_called(home):
    network, room = VirtualNetwork(), "../../C:\\room"
    nodes = [enter(network, name, room=room, players=2) for name in ("../a", "/tmp/CON")]
    nodes += [enter(network, "same", room=room, spectate=True) for _ in range(2)]
    recorders = [record(node, home) for node in nodes]
    network.run(2)
    for replay_writer, node in zip(recorders, nodes, strict=True):
        assert check_whole(replay_writer, node).about.room == room
    assert set(home.rglob("*.replay")) == {it.path for it in recorders}
    assert [it.path.parent for it in recorders] == [home / "replays"] * 4
    assert len({it.path for it in recorders}) == 4


def test_no_secret_and_no_chat_is_in_a_replay(home):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, password="open sesame")
    replay_writer = record(node, home)
    node.client.send(Say("between us", team_only=True))
    network.run(2)
    replay, link = check_whole(replay_writer, node), node.client.connection
    everything = replay_writer.path.read_bytes() + replay.rules + replay.log
    private = (
        link._join.seat_id,
        link.credentials.private_key,
        link.credentials.password_hash,
        link.codec.token,
        b"open sesame",
        b"between us",
    )
    assert all(private)
    assert [secret for secret in private if secret in everything] == []


def test_a_disk_that_is_full_until_after_the_end_gets_one_notice_and_the_whole_replay(
    home, monkeypatch, caplog
):
    network, disk = VirtualNetwork(), FaultyDisk(monkeypatch, home)
    (node,) = start_match(network, 1, autoplay=True)
    replay_writer = record(node, home)
    network.run(1)
    disk.fault = "full"
    settle(network, [node])
    replay_writer.close()
    assert "No space left" in replay_writer.take_problem()
    assert load_replay(replay_writer.path).cut
    disk.fault = None
    network.run(1.1)
    assert (replay_writer.take_problem(), caplog.text.count("No space left")) == ("", 1)
    assert not load_replay(replay_writer.path).cut
    check_whole(replay_writer, node)


def test_a_folder_over_its_limit_stops_recording_and_loses_no_replay(home, monkeypatch):
    monkeypatch.setattr("game.io.home.MAX_FOLDER_BYTES", 5)
    (home / "replays").mkdir()
    (home / "replays" / "old.replay").write_bytes(b"precious")
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    replay_writer = record(node, home)
    network.run(1)
    assert "so delete some" in replay_writer.take_problem()
    assert [path.read_bytes() for path in (home / "replays").iterdir()] == [b"precious"]


def test_a_match_that_is_not_recorded_does_not_offer_the_last_ones_replay(home, monkeypatch):
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    replay_writer = record(node, home)
    network.run(1)
    assert replay_writer.path
    monkeypatch.setattr("game.io.home.MAX_FOLDER_BYTES", 5)
    send(node, Remake())
    send(node, Pick(0, "wren", ready=True), 1)
    assert (node.client.phase, replay_writer.path) == (Phase.LIVE, None)


def test_a_home_that_cannot_be_written_costs_only_the_replay(home):
    (home / "replays").write_text("a file is in the way")
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    replay_writer = record(node, home)
    network.run(2)
    assert node.client.phase is Phase.LIVE
    assert "replays" in replay_writer.take_problem()


def test_a_match_that_ends_is_closed_by_itself_and_a_rematch_gets_a_new_file(home):
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    replay_writer = record(node, home)
    network.run(1)
    node.client.match.world.winner = 1
    network.run(7)
    first = replay_writer.path
    assert replay_writer.unfinished
    assert (load_replay(first).end.winner, load_replay(first).cut) == (1, False)
    node.client.send(Rematch())
    network.run(1)
    node.client.send(Pick(0, "wren", ready=True))
    go_live(network, node)
    network.run(1)
    assert check_whole(replay_writer, node).about.heroes[0] == "wren"
    assert replay_writer.path != first


@pytest.mark.parametrize(
    ("field", "unit"), [("gold", "hero 2"), ("kills", "hero 2"), ("rng", "world")]
)
def test_a_desynced_clients_recording_names_tick_unit_and_field(home, field, unit):
    def corrupt(match):
        if match.world.tick == 46:
            holder = match.world if unit == "world" else match.world.heroes[1]
            setattr(holder, field, getattr(holder, field) + 1)

    network = VirtualNetwork()
    nodes = start_match(network, 3, "wifi", autoplay=True)
    sound, odd = (record(node, home) for node in nodes[:2])
    nodes[1].client.after_tick.append(corrupt)
    network.run(8)
    assert len(settle(network, nodes)) == 1, "it was resynced"
    check_whole(sound, nodes[0])
    odd.close()
    finish_all(ReplayStore(home))
    assert (bool(load_replay(odd.path).states), load_replay(sound.path).states) == (True, {})

    verified = command("verify", odd.path)
    assert "the first bad tick is 47" in str(verified.exception)
    compared = command("diff", sound.path, odd.path, "--json")
    report = json.loads(compared.stdout)
    assert (compared.exit_code, report["first_bad_tick"], report["state_tick"]) == (1, 47, 47)
    (found,) = [it for it in report["differences"] if it["field"] == field]
    assert found["unit"].startswith(unit)
    assert f"{field}: A has {found['first']}, B has {found['second']}" in (
        command("diff", sound.path, odd.path).stdout
    )
    assert command("diff", sound.path, sound.path).exit_code == 0
