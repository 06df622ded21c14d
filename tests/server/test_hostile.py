"""What a stranger, or one bad player, can do to a relay: nothing that anyone else notices."""

import dataclasses
import random
import socket
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.protocol import discovery, wire
from game.protocol.datagram import HEADER_SIZE, pack_plain
from game.protocol.handshake import Refusal
from game.protocol.messages import Finished, Keyframe, Pick, RoomPhase, Said, Say
from game.version import PROTOCOL_VERSION
from server.admission import Limits
from tests.network import (
    commands_in,
    enter,
    from_host,
    join,
    relay_match,
    sealed,
    settle,
    start_match,
)
from tests.processes import Processes, report_of, wait_for_log
from tools.simnet.network import VirtualNetwork

STRANGER = "stranger", 666


@pytest.fixture
def network():
    return VirtualNetwork()


def overheard(network, node=None):
    """A list that grows with every datagram that is sent to the relay."""
    sent = []
    network.taps.append(
        lambda data, client, up: (
            up and client == (node.address if node else client) and sent.append(data)
        )
    )
    return sent


def answers_to(network, address):
    sent = []
    network.taps.append(lambda data, client, up: not up and client == address and sent.append(data))
    return sent


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 4, 2000])] = rng.randbytes(rng.choice([0, 1, 4]))
    return bytes(data)


def hello(token):
    return pack_plain(wire.HELLO, token, wire.HELLO_BODY.pack(wire.MAGIC, PROTOCOL_VERSION))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers())
def test_an_unproven_address_is_never_sent_more_than_it_sent_even_with_a_stolen_token(seed):
    network, rng = VirtualNetwork(), random.Random(seed)
    samples = overheard(network)
    start_match(network, 1, autoplay=True)
    network.run(2)
    samples = [*samples, discovery.pack_query(bytes(8))]
    answers = answers_to(network, STRANGER)
    for _ in range(200):
        data = rng.choice(samples)
        data = mutated(rng, data) if rng.random() < 0.8 else data
        answers.clear()
        network.to_relay(data, STRANGER)
        network.run(0.01)
        assert sum(map(len, answers)) <= len(data)


def test_a_flood_of_greetings_from_forged_addresses_leaves_nothing_behind(network):
    tracemalloc.start()
    for number in range(5000):
        network.to_relay(hello(number.to_bytes(8)), (f"forged-{number}", 1))
    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert grown < 20_000


def test_a_cookie_is_good_only_at_its_address_and_only_for_a_while(network):
    node = join(network, "Ann")
    sent = overheard(network, node)
    network.run(1)
    node.leave()
    (join_datagram,) = (data for data in sent if data[0] == wire.JOIN)
    network.to_relay(join_datagram, STRANGER)
    for _ in range(8):
        network.run(10)
        network.to_relay(join_datagram, node.address)
        assert not network.relay.sessions


def test_replayed_datagrams_change_nothing(network):
    sent = overheard(network)
    ann, bob = start_match(network, 2, autoplay=True)
    ann.client.send(Say("once", False))
    network.run(3)
    settle(network, [ann, bob])
    log, sessions = relay_match(network).frames.data, dict(network.relay.sessions)
    commands = commands_in(log, 0)
    for data in list(sent):
        for sender in (ann.address, STRANGER):
            network.to_relay(data, sender)
    network.run(2)
    assert (commands_in(log, 0), network.relay.sessions) == (commands, sessions)
    assert {session.peer.address for session in sessions.values()} == {ann.address, bob.address}
    assert [news.text for news in bob.client.take_notifications() if isinstance(news, Said)] == [
        "once"
    ]


def test_without_the_token_nobody_acts_for_a_seat_and_without_the_secret_nobody_takes_it(network):
    (ann,) = start_match(network, 1)
    forged = sealed(
        wire.INPUT, bytes(8), 10**6, wire.INPUT_BODY.pack(1, 0, 1, True, 0) + b"\x03bad"
    )
    network.to_relay(forged, ann.address)
    namesake = network.join(JoinRequest("p0"), load_rules(), secret=bytes(16))
    network.run(2)
    assert commands_in(relay_match(network).frames.data, 0) == []
    assert (ann.client.phase, namesake.client.match.seat) == (Phase.LIVE, 5)


def test_a_seat_taken_over_with_its_secret_is_not_fought_over(network):
    (old,) = start_match(network, 1)
    new = enter(network, "p0")
    network.run(3)
    assert (old.client.connection.refusal, new.client.phase) == (Refusal.REPLACED, Phase.LIVE)


def test_password_guesses_are_rate_limited_for_the_guesser_alone(network):
    enter(network, "Ann", password="sesame")

    def guess(password, host="guesser"):
        node = from_host(network, join(network, f"g{network.now:.2f}", password=password), host)
        network.run(0.2)
        return node.client.failure

    assert [guess("x").startswith("wrong password") for _ in range(6)] == [True] * 5 + [False]
    assert "too many" in guess("sesame")
    assert guess("sesame", host="friend") == ""
    network.run(5)
    assert guess("sesame") == ""


def test_one_address_flooding_joins_cannot_fill_the_server():
    network = VirtualNetwork(limits=Limits(max_rooms=20, max_per_address=8))
    for number in range(100):
        from_host(network, join(network, "x", room=f"r{number}"), "flooder")
    network.run(3)
    assert len(network.relay.rooms) == 8
    assert enter(network, "Ann").client.phase is Phase.LOBBY


def test_one_player_flooding_everything_costs_the_others_no_time_and_little_traffic(network):
    flooder, *others = start_match(network, 3)
    received = others[0].client.stats.bytes_down
    for _ in range(200):
        link = flooder.client.connection
        for _ in range(20):
            flooder.client.issue(Command(CommandKind.BUY, target=1))
            link.send(Say("spam", False))
            link.send(Pick(1, "wren", True))
            link.send(Finished(1, b"lie", 0))
        link.send(Keyframe(450, bytes(900)))
        others[1].client.issue(Command(CommandKind.STOP))
        network.run(0.1)
    assert others[0].client.room.phase is RoomPhase.PLAYING
    assert relay_match(network).keyframes.offer is None
    assert others[0].client.stats.bytes_down - received < 20 * 2500
    assert others[0].report.longest_wait_s < 0.07
    assert max(others[1].report.latencies_s) < 0.35
    assert len(settle(network, others)) == 1


@pytest.mark.parametrize("name", ["a\nFORGED", "\x1b[2J", "a\u2028b", " "])
def test_a_name_that_could_forge_a_log_line_is_refused(network, name, caplog):
    for field in ("name", "room"):
        request = dataclasses.replace(JoinRequest("Ann"))
        setattr(request, field, name)
        node = network.join(request, load_rules())
        network.run(1)
        assert node.client.connection.refusal is Refusal.BAD_NAME
    assert caplog.text == ""


def test_no_file_is_named_after_a_room_or_a_player(tmp_path):
    network = VirtualNetwork(home=tmp_path / "journals")
    enter(network, "../../Ann", room="../../CON", players=1)
    network.run(1)
    network.kill_relay()
    files = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.*")]
    assert [path.parent.as_posix() for path in files] == ["journals/port-15151"]
    assert not any(word in str(files) for word in ("Ann", "CON"))


@pytest.mark.parametrize(
    ("seed", "sync"), list(enumerate(["optimistic"] * 8 + ["strict", "committed", "pipelined"] * 3))
)
def test_mutated_datagrams_with_a_true_token_crash_neither_end_and_leave_other_rooms_alone(
    seed, sync
):
    network, rng = VirtualNetwork(seed), random.Random(seed)
    (bystander,) = start_match(network, 1, room="other")
    samples = []
    network.taps.append(
        lambda data, client, up: client != bystander.address and samples.append((data, up))
    )
    victim, _ = start_match(network, 2, autoplay=True, sync=sync)
    network.run(3)
    enter(network, "Eye", spectate=True)
    network.run(1)
    network.taps.clear()
    for number in range(10_000, 11_500):
        data, up = rng.choice(samples)
        if data[0] >= wire.FIRST_SEALED:
            data = sealed(data[0], data[1:9], number, data[HEADER_SIZE:])
        if up:
            network.to_relay(mutated(rng, data), victim.address)
        else:
            victim.deliver(mutated(rng, data))
        network.run(0.003)
    assert bystander.client.phase is Phase.LIVE
    assert bystander.report.longest_wait_s < 0.07


@pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])
@pytest.mark.parametrize("kind", [wire.TURN_MESSAGES, wire.TURN_STREAM])
def test_turn_datagrams_mutated_in_flight_harm_only_the_player_on_that_link(kind, sync):
    network, rng = VirtualNetwork(), random.Random(sync)
    victim, *others = start_match(network, 3, "wifi", autoplay=True, sync=sync)

    def garbled(data):
        head, body = data[:HEADER_SIZE], data[HEADER_SIZE:]
        return head + mutated(rng, body) if data[0] == kind and rng.random() < 0.3 else data

    deliver, to_relay = victim.deliver, network.to_relay
    victim.deliver = lambda data: deliver(garbled(data))
    network.to_relay = lambda data, sender: to_relay(
        garbled(data) if sender == victim.address else data, sender
    )
    network.run(12)
    assert len(settle(network, others)) == 1
    assert set(others[0].client.match.sync.forfeited) <= {victim.client.match.seat}
    assert [node.client.failure for node in others] == ["", ""]


def test_a_real_relay_plays_on_through_garbage_and_logs_no_secret(tmp_path):
    rng = random.Random(1)
    with Processes(tmp_path) as processes, socket.socket(type=socket.SOCK_DGRAM) as stranger:
        server, port = processes.server()
        joined = processes.join(port, "Ann", "--ticks", 30, "--password", "sesame")
        wait_for_log(server, "begins")
        for _ in range(3000):
            size = rng.choice([0, 1, 12, 13, 32, 100, 1200, 9000])
            garbage = bytes([rng.randrange(30)]) + rng.randbytes(size)
            stranger.sendto(garbage[:size], ("127.0.0.1", port))
        assert report_of(joined)["tick"] == 30
        assert server.poll() is None
        server.kill()
        log = server.stderr.read()
    assert "Traceback" not in log
    assert "sesame" not in log
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
