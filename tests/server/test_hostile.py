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
from game.protocol.datagram import DatagramCodec, pack_plain
from game.protocol.handshake import Refusal
from game.protocol.messages import Finished, HasRules, Keyframe, Pick, RoomPhase, Say
from game.version import PROTOCOL_VERSION
from server.admission import Limits
from tests.network import (
    codec_of,
    enter,
    from_host,
    join,
    overhear,
    relay_match,
    send_sealed,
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
    (initiation,) = (data for data in sent if data[0] == wire.INITIATION)
    for sender, wait_s in ((STRANGER, 0), (node.address, 30)):
        network.run(wait_s)
        answers = answers_to(network, sender)
        network.to_relay(initiation, sender)
        assert [data[0] for data in answers] == [wire.COOKIE]


def test_a_seat_needs_both_its_players_key_and_its_id(network):
    (ann,) = start_match(network, 1)
    second_window = network.join(JoinRequest("p0"), load_rules(), seat_id=bytes(16))
    namesake = network.join(JoinRequest("p0"), load_rules(), player="another")
    network.run(2)
    assert {node.client.match.seat for node in (ann, second_window, namesake)} == {0, 1, 5}
    assert ann.client.phase is Phase.LIVE


def test_a_seat_taken_over_by_another_window_is_not_fought_over(network):
    (old,) = start_match(network, 1)
    new = enter(network, "p0")
    network.run(3)
    assert (old.client.connection.refusal, new.client.phase) == (Refusal.REPLACED, Phase.LIVE)


def test_password_guesses_are_rate_limited_for_the_guesser_alone(network):
    enter(network, "Ann", password="sesame", create=True)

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


def test_a_member_who_keeps_changing_the_room_grows_its_journal_slowly(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    start_match(network, 1)
    flooder, room = enter(network, "Eye", spectate=True), network.relay.rooms["main"]
    for number in range(2001):
        flooder.client.connection.send(HasRules(bytes([number % 3])))
    network.run(3)
    assert room.journal.room_records < 100
    network.kill_relay()
    network.start_relay()
    assert network.relay.rooms["main"].roster.members[1].rules_digest == bytes([2000 % 3])
    network.kill_relay()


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
def test_mutated_datagrams_under_a_true_key_crash_neither_end_and_leave_other_rooms_alone(
    seed, sync
):
    network, rng = VirtualNetwork(seed), random.Random(seed)
    (bystander,) = start_match(network, 1, room="other")
    samples = overhear(network, lambda _, client, up: client != bystander.address)
    victim, _ = start_match(network, 2, autoplay=True, sync=sync)
    network.run(3)
    enter(network, "Eye", spectate=True)
    network.run(1)
    network.taps.clear()
    for _ in range(1500):
        kind, body, up = rng.choice(samples)
        kind = rng.randrange(wire.FIRST_IN_CONNECTION, 32) if rng.random() < 0.05 else kind
        if victim.client.connection.codec.token in network.relay.sessions:
            send_sealed(network, victim, up, kind, mutated(rng, body))
        network.run(0.003)
    assert bystander.client.phase is Phase.LIVE
    assert bystander.report.longest_wait_s < 0.07


@pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])
@pytest.mark.parametrize("kind", [wire.TURN_MESSAGES, wire.TURN_STREAM])
def test_turn_datagrams_that_are_garbled_harm_only_the_player_on_that_link(kind, sync, monkeypatch):
    network, rng = VirtualNetwork(), random.Random(sync)
    victim, *others = start_match(network, 3, "wifi", autoplay=True, sync=sync)

    codec, seal = codec_of(network, victim, kind == wire.TURN_MESSAGES), DatagramCodec.seal

    def garbled(self, its_kind, body):
        chosen = self is codec and its_kind == kind and rng.random() < 0.3
        return seal(self, its_kind, mutated(rng, body) if chosen else body)

    monkeypatch.setattr(DatagramCodec, "seal", garbled)
    network.run(12)
    assert len(settle(network, others)) == 1
    assert set(others[0].client.match.sync.forfeited) <= {victim.client.match.seat}
    assert [node.client.failure for node in others] == ["", ""]


def test_a_real_relay_plays_on_through_garbage_and_logs_no_secret(tmp_path):
    rng = random.Random(1)
    with Processes(tmp_path) as processes, socket.socket(type=socket.SOCK_DGRAM) as stranger:
        server, port = processes.server()
        joined = processes.join(port, "Ann", "--ticks", 30, "--password", "sesame", "--create")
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
