"""What a handshake costs the one who joins, the relay, and everyone else."""

import pytest

from game.client.client import Phase
from game.client.link_model import Conditions
from game.protocol import wire
from game.protocol.handshake import Refusal
from server.session import handshakes
from tests.network import enter, from_host, join, start_match
from tools.simnet.network import VirtualNetwork

STEP_S = 0.0005  # of virtual time for each step of a handshake


@pytest.mark.parametrize(("password", "round_trips"), [("", 3), ("sesame", 4)])
def test_joining_takes_three_round_trips_and_one_more_for_a_password(password, round_trips):
    network = VirtualNetwork()
    enter(network, "Ann", password=password, create=True)
    node, began = join(network, "Bob", Conditions(delay_ms=100), password=password), network.now
    assert network.run(2, until=lambda: node.client.connection.open)
    assert network.now - began == pytest.approx(0.2 * round_trips, abs=0.001)


def test_no_reply_in_a_handshake_is_larger_than_its_request():
    network, sizes = VirtualNetwork(), []
    network.taps.append(lambda data, _, up: data[0] <= wire.ANSWER and sizes.append(len(data)))
    for room, password, create in ["a", "x", False], ["a", "x", True], ["a", "", False]:
        enter(network, "A", room=room, password=password, create=create)
    enter(network, "B", room="a", password="x")
    enter(network, "C", room="a", password="wrong")
    assert len(sizes) == 2 * (3 * 3 + 2 * 4)
    assert all(reply <= request for request, reply in zip(sizes[::2], sizes[1::2], strict=True))


def test_a_flood_of_handshakes_holds_a_frame_back_by_one_step_at_most(monkeypatch):
    network, run_one, steps = VirtualNetwork(), handshakes.Handshakes.run_one, []
    (player,) = start_match(network, 1, autoplay=True)

    def slow(self, now):
        steps.append(len(self.queue))
        network.relay_clock_jump_s += STEP_S
        run_one(self, now)

    monkeypatch.setattr(handshakes.Handshakes, "run_one", slow)
    network.to_relay = lambda data, sender: network.relay.receive(data, sender)  # as one batch
    flood = [from_host(network, join(network, "x", spectate=True), f"f{n}") for n in range(300)]
    network.relay.scheduler.late_ms.clear()
    for _ in range(100):
        network._serve()
        network.run(0.01)
    assert max(steps) > 250  # 125 ms of work was waiting
    assert max(network.relay.scheduler.late_ms) <= 1
    assert all(node.client.phase is not Phase.CONNECTING for node in flood)
    assert player.client.phase is Phase.LIVE


def test_handshakes_that_are_never_finished_take_bounded_room_and_are_forgotten(monkeypatch):
    monkeypatch.setattr(handshakes, "MAX_KEPT", 20)
    network = VirtualNetwork()
    for number in range(50):
        node = from_host(network, join(network, "x"), f"f{number}")
        network.run(1, until=lambda node=node: node.client.connection.handshake.codec)
        node.dead, node.address = True, ("elsewhere", 1)
    assert len(network.relay._handshakes._kept) == 20
    assert enter(network, "Ann").client.phase is Phase.LOBBY
    network.run(handshakes.KEPT_S + 2)
    assert not network.relay._handshakes._kept


def test_a_handshake_that_the_relay_lost_in_a_restart_begins_again():
    network = VirtualNetwork()
    node = join(network, "Ann", Conditions(delay_ms=20))
    network.run(1, until=lambda: node.client.connection.handshake.codec)
    network.start_relay()
    assert network.run(4, until=lambda: node.client.phase is Phase.LOBBY)


def test_the_hello_of_the_first_release_is_told_the_relays_version_in_words_that_it_knows():
    network, replies = VirtualNetwork(), []
    network.taps.append(lambda data, _, up: up or replies.append(data))
    network.to_relay(b"\x0112345678LANESTEP\x01\0" + bytes(13), ("old client", 1))
    assert replies == [b"\x0312345678\x02\0"]


def test_a_relay_of_another_version_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(handshakes, "PROTOCOL_VERSION", 1)
    node = enter(VirtualNetwork(), "Ann")
    assert node.client.connection.refusal is Refusal.VERSION
    assert "yours is 2, the server's is 1" in node.client.failure
