"""`UdpClient`, against a relay in a thread of this process, on loopback."""

import contextlib
import secrets
import socket
import threading
import time
from types import SimpleNamespace

import pytest

from game.client.client import Phase
from game.client.io.headless import play_headless
from game.client.io.match_probe import probe_match
from game.client.io.stored_seats import UnfinishedMatch, claim_seat, unfinished_match
from game.client.io.track_process import TrackProcess
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.protocol.messages import Remake, Say
from game.replay.format import parse_replay
from server.admission import Limits
from server.io.loop import ServerLoop
from server.io.sockets import open_sockets
from server.io.supervisor import REFEREE, Supervisor
from server.relay import Relay
from server.room import member_requests
from server.room.room import RelayDeps, Room
from tests.replay.recording import InlineTrack, unfinished_bytes


@pytest.fixture
def port():
    (listening,) = open_sockets("127.0.0.1", 0)
    loop = ServerLoop(
        Relay(
            time.perf_counter(), RelayDeps(secrets.token_bytes), Limits(), secrets.token_bytes(32)
        ),
        [listening],
    )
    thread = threading.Thread(target=loop.run)
    thread.start()
    yield listening.getsockname()[1]
    loop.stop()
    thread.join()
    listening.close()


def pump_until(udp_client, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, udp_client.client.failure
        udp_client.wait()
        udp_client.pump()


@pytest.mark.parametrize("order", [1, -1])
def test_localhost_works_whichever_of_its_addresses_is_listed_first(port, monkeypatch, order):
    found = [(0, 0, 0, "", ("::1", port, 0, 0)), (0, 0, 0, "", ("127.0.0.1", port))][::order]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    udp_client = connect(f"localhost:{port}", JoinRequest("Ann"), load_rules())
    pump_until(udp_client, lambda: udp_client.client.phase is not Phase.CONNECTING)
    assert udp_client.client.phase is Phase.LOBBY
    udp_client.close()


def test_a_link_profile_can_be_switched_on_in_a_running_match(port):
    udp_client = connect(f"127.0.0.1:{port}", JoinRequest("Ann", players=1), load_rules())
    client = udp_client.client
    pump_until(udp_client, lambda: client.phase is Phase.LIVE)
    udp_client.impair("awful")
    pump_until(udp_client, lambda: client.stats.rtt_ms >= 100 and client.match.world.tick > 15)
    assert client.phase is Phase.LIVE
    udp_client.close()


def test_a_home_that_cannot_be_made_costs_no_match_and_no_return_to_it(port, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("LANESTEP_HOME", str(home / "file" / "home"))
    address, request = f"127.0.0.1:{port}", JoinRequest("Ann", players=2)
    clients = [connect(address, request, load_rules()) for _ in range(2)]

    def all_live():
        clients[0].pump()
        return all(it.client.phase is Phase.LIVE for it in clients)

    pump_until(clients[1], all_live)
    seat = clients[1].client.match.seat
    assert seat != clients[0].client.match.seat
    assert "replays" in clients[1].replay_writer.take_problem()
    clients[1].close()
    clients[1] = connect(*unfinished_match(), load_rules())
    pump_until(clients[1], all_live)
    assert clients[1].client.match.seat == seat
    for udp_client in clients:
        udp_client.close()


def test_a_match_is_over_unless_its_room_is_playing(port):
    address = f"127.0.0.1:{port}"
    requests = JoinRequest("Ann", "playing", players=1), JoinRequest("Bob", "lobby")
    clients = [connect(address, request, load_rules()) for request in requests]
    for udp_client, phase in zip(clients, (Phase.LIVE, Phase.LOBBY), strict=True):
        pump_until(udp_client, lambda it=udp_client.client, phase=phase: it.phase is phase)
    over = [
        probe_match(UnfinishedMatch(address, JoinRequest("Cy", room))).result(30)
        for room in ("Playing", "lobby", "gone")
    ]
    assert over == [False, True, True]
    for udp_client in clients:
        udp_client.close()


@pytest.mark.parametrize(("host", "over"), [("127.0.0.1", True), ("192.0.2.1", False)])
def test_a_silent_relays_match_is_over_only_on_this_machine(monkeypatch, host, over):
    monkeypatch.setattr("game.client.io.match_probe._query", lambda relay: None)
    assert probe_match(UnfinishedMatch(f"{host}:9", JoinRequest("Ann"))).result(30) is over


def test_the_child_process_makes_the_track_from_a_log_that_comes_in_pieces():
    replay = parse_replay(unfinished_bytes())
    first, *expected = InlineTrack(replay).exchange(replay.log[:200])
    replay.track = [first]
    process, deadline = TrackProcess(replay), time.monotonic() + 60
    chunks = process.exchange(replay.log[:70]) + process.exchange(replay.log[70:200])
    while len(chunks) < len(expected) and time.monotonic() < deadline:
        time.sleep(0.05)
        chunks += process.exchange(b"")
    process.close()
    assert (chunks, len(chunks)) == (expected, 2)


def test_a_match_is_offered_after_a_crash_but_not_while_its_client_runs():
    request = JoinRequest("Ann", "Friday", "wren")
    ticket = claim_seat("relay:1", request)
    ticket.update(in_match=True, relay_key=b"key")
    assert unfinished_match() is None
    ticket.release()
    assert unfinished_match() == ("relay:1", JoinRequest("Ann", "Friday", "wren", returning=True))
    elsewhere = claim_seat("another:2", JoinRequest(" ANN", "friday", "wren"))
    elsewhere.update(in_match=False, relay_key=b"key")
    elsewhere.stop_offering()
    elsewhere.release()
    assert unfinished_match().address == "relay:1"
    again = claim_seat("relay:1", request)
    assert again.id == elsewhere.id == ticket.id
    again.update(in_match=False, relay_key=b"key")
    again.release()
    assert unfinished_match() is None


def test_a_stored_seat_is_for_one_name_and_room_and_its_file_is_named_after_neither(tmp_path):
    first = claim_seat("relay:1", JoinRequest("../../Ann", "../room"))
    first.update(in_match=True, relay_key=b"key")
    first.release()
    (tmp_path / "seats" / "broken.json").write_text("{")
    assert claim_seat("relay:1", JoinRequest("Bob", "../room")).id != first.id
    assert {path.parent for path in tmp_path.rglob("*.json")} == {tmp_path / "seats"}


def test_a_stored_seat_whose_name_is_invisible_is_not_offered(home):
    seat = claim_seat("relay:1", JoinRequest("Ann"))
    seat.update(in_match=True, relay_key=b"key")
    seat.release()
    (path,) = home.glob("seats/*.json")
    path.write_bytes(path.read_bytes().replace(b"Ann", "\ufe0f".encode()))
    assert unfinished_match() is None


def test_a_seat_pins_its_relays_key_at_that_address_until_the_match_is_over():
    def pinned(address, in_match=None):
        seat = claim_seat(address, JoinRequest("Ann"))
        key = seat.pinned_key
        if in_match is not None:
            seat.update(in_match, b"key")
        seat.release()
        return key

    assert pinned("relay:1", in_match=True) == b""
    assert (pinned("another:2"), pinned("relay:1", in_match=False)) == (b"", b"key")
    assert pinned("relay:1") == b""


def test_an_error_in_one_room_stops_no_other(port, monkeypatch, caplog):
    def failing(method):
        def call(room, *arguments):
            assert room.name != "broken"
            return method(room, *arguments)

        return call

    with (
        contextlib.closing(
            connect(f"127.0.0.1:{port}", JoinRequest("Ann", "broken"), load_rules())
        ) as ann,
        contextlib.closing(
            connect(f"127.0.0.1:{port}", JoinRequest("Bob", players=1), load_rules())
        ) as bob,
    ):
        pump_until(ann, lambda: ann.client.phase is Phase.LOBBY)
        monkeypatch.setattr(member_requests, "on_message", failing(member_requests.on_message))
        ann.client.send(Say("hello", False))
        pump_until(ann, lambda: "is dropped" in caplog.text)
        monkeypatch.setattr(Room, "tick", failing(Room.tick))
        pump_until(bob, lambda: "'broken' met an error" in caplog.text)
        pump_until(bob, lambda: bob.client.match and bob.client.match.tick > 3)


def test_an_error_while_admitting_a_player_stops_no_room(port, monkeypatch, caplog):
    start_if_ready = Room.start_if_ready

    def failing(room, now):
        if room.name == "broken":
            room.disconnect(room.roster.members[0])  # a connection that the relay never listed
            raise ValueError
        start_if_ready(room, now)

    monkeypatch.setattr(Room, "start_if_ready", failing)
    address, rules = f"127.0.0.1:{port}", load_rules()
    with contextlib.closing(connect(address, JoinRequest("Ann", "broken"), rules)) as ann:
        pump_until(ann, lambda: "a handshake from 127.0.0.1 met an error" in caplog.text)
    with contextlib.closing(connect(address, JoinRequest("Bob"), rules)) as bob:
        pump_until(bob, lambda: bob.client.phase is Phase.LOBBY)


def test_an_error_in_a_childs_answer_loses_no_other_answer(caplog):
    def on_message(answer):
        if answer == "last":
            loop.stop()
        else:
            raise ValueError

    relay = Relay(time.perf_counter(), RelayDeps(secrets.token_bytes), Limits(), bytes(32))
    child = Supervisor(REFEREE, SimpleNamespace(on_message=on_message), None)
    child.answers.extendleft(["last", "bad"])
    with open_sockets("127.0.0.1", 0)[0] as opened:
        loop = ServerLoop(relay, [opened], children=[child])
        try:
            loop.run()
        finally:
            child.stop()
    assert "an answer from the referee met an error" in caplog.text


def test_a_headless_client_plays_the_match_that_follows_a_remake(port):
    def remake_once():
        client = udp_client.client
        if client.match and client.match.tick >= 1 and not remade:
            remade.append(client.match)
            client.send(Remake())
        if remade and client.match is not remade[0]:
            client.last_tick = 2

    request, remade = JoinRequest("Ann", players=1), []
    with contextlib.closing(connect(f"127.0.0.1:{port}", request, load_rules())) as udp_client:
        udp_client.client.after_pump.append(remake_once)
        play_headless(udp_client, get_ready=False)
        assert (udp_client.client.failure, udp_client.client.finished) == ("", True)
