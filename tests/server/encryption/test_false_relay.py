"""A relay of the attacker's own answers at the true one's address, and welcomes anyone."""

import pytest

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.protocol import wire
from game.protocol.handshake import Refusal, Welcome
from game.protocol.key_exchange import public_key
from game.protocol.password import hash_password, verifier_for
from server.admission import Limits
from server.relay import Relay
from server.room.room import RelayDeps
from tests.network import enter, join, settle, start_match
from tools.simnet.network import VirtualNetwork

FALSE_KEY = bytes(range(32))


class FalseRelay(Relay):
    def __init__(self, network, guess=""):
        super().__init__(network.now, RelayDeps(network.random.randbytes), Limits(), FALSE_KEY)
        self.guess, self.applicants = guess, []

    def verifier_of(self, room):
        return self.guess and verifier_for(public_key(FALSE_KEY), hash_password(room, self.guess))

    def admit(self, applicant):
        self.applicants.append(applicant)
        return Welcome(1)


@pytest.mark.parametrize("guess", ["", "wrong"], ids=["says the room is open", "guesses"])
def test_it_cannot_pose_as_a_locked_room(guess):
    network = VirtualNetwork()
    false = network.relay = FalseRelay(network, guess)
    node = enter(network, "Ann", password="sesame")
    assert node.client.connection.refusal is Refusal.UNPROVEN
    assert [(it.join.verifier, it.verifier) for it in false.applicants] == [(b"", b"")]


def test_it_gets_one_guess_however_long_it_stalls():
    network, responses = VirtualNetwork(), set()
    false = network.relay = FalseRelay(network, "wrong")
    false.admit = lambda applicant: None
    network.taps.append(lambda data, *_: data[0] == wire.PAKE_RESPONSE and responses.add(data))
    node = join(network, "Ann", password="sesame")
    network.run(60)
    assert (len(responses), node.client.phase) == (1, Phase.FAILED)


def test_nothing_that_it_learns_from_a_visitor_works_on_the_true_relay(monkeypatch):
    network = VirtualNetwork()
    (ann,) = start_match(network, 1, password="sesame")
    elsewhere = VirtualNetwork(2)
    false = elsewhere.relay = FalseRelay(elsewhere)
    join(elsewhere, "p0", password="sesame", create=True)  # the most that a client ever gives away
    elsewhere.run(0.5)
    learned = false.applicants[0].join
    assert learned.seat_id == ann.client.connection._join.seat_id
    monkeypatch.setattr("game.client.handshake.verifier_for", lambda *_: learned.verifier)
    for password, create in (("", False), ("stolen", False), ("stolen", True)):
        request = JoinRequest("p0", password=password, create=create)
        thief = network.join(request, load_rules(), seat_id=learned.seat_id, player="thief")
        network.run(0.5)
        assert thief.client.connection.refusal is Refusal.PASSWORD
    assert ann.client.phase is Phase.LIVE


def test_a_player_who_is_cut_off_waits_it_out_and_goes_on_with_the_true_relay(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    nodes = start_match(network, 2, autoplay=True)
    network.kill_relay()
    false = network.relay = FalseRelay(network)
    network.run(20)
    assert [node.client.connection.handshake.hint.why for node in nodes] == ["other_relay"] * 2
    network.start_relay()
    network.run(3)
    assert (false.applicants, len(settle(network, nodes))) == ([], 1)
    network.kill_relay()


def test_a_player_who_returns_after_a_crash_is_told_and_shows_it_nothing():
    network = VirtualNetwork()
    (crashed,) = start_match(network, 1)
    crashed.dead, false = True, FalseRelay(network)
    network.relay, pinned = false, crashed.client.connection.credentials.relay_key
    node = network.join(crashed.request, load_rules(), relay_key=pinned)
    network.run(4.5)
    assert (node.client.connection.refusal, false.applicants) == (Refusal.OTHER_RELAY, [])
