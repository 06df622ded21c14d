import msgspec
import pytest

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.protocol.handshake import Refusal
from game.protocol.messages import Configure, Kick, NoticeKind, Pick, Said, Say
from server.admission import Limits
from tests.network import enter, join, overhear, presence_in, relay_match, start_match, topics
from tools.simnet.network import VirtualNetwork


@pytest.fixture
def network():
    return VirtualNetwork()


def said_to(node):
    return [news.text for news in node.client.take_notifications() if isinstance(news, Said)]


def test_people_alternate_teams_and_the_match_starts_when_all_are_ready(network):
    ann, bob, cat = (enter(network, name) for name in ("Ann", "Bob", "Cat"))
    assert [node.client.me.seat for node in (ann, bob, cat)] == [0, 5, 1]
    ann.client.send(Pick(1, "wren", True))
    bob.client.send(Pick(1, "ursk", True))
    network.run(1)
    assert ann.client.phase is Phase.LOBBY
    cat.client.send(Pick(0, "", True))
    network.run(1)
    assert {node.client.phase for node in (ann, bob, cat)} == {Phase.LIVE}
    seats = cat.client.match.header.seats
    assert {n: (s.name, s.hero) for n, s in enumerate(seats) if s.name} == {
        1: ("Cat", ""),
        5: ("Bob", "ursk"),
        6: ("Ann", "wren"),
    }


def test_rooms_are_apart_and_their_names_ignore_case_and_spaces(network):
    ann = enter(network, "Ann", room="Friday Night")
    enter(network, "Bob", room=" friday  night")
    enter(network, "Cat", room="other")
    network.run(1)
    assert [member.name for member in ann.client.room.members] == ["Ann", "Bob"]


def test_two_people_with_one_name_are_told_apart(network):
    first = enter(network, "Ann")
    network.join(first.request, first.client.rules, seat_id=bytes(16))
    network.run(1)
    assert [member.name for member in first.client.room.members] == ["Ann", "Ann 2"]


def test_an_eleventh_player_is_refused(network):
    *_, eleventh = [enter(network, f"p{n}") for n in range(11)]
    assert eleventh.client.failure == "room 'main' is full: all 10 seats are taken"


def test_a_room_past_the_limit_is_refused_and_running_ones_go_on():
    network = VirtualNetwork(limits=Limits(max_rooms=1))
    (player,) = start_match(network, 1)
    assert enter(network, "Bob", room="b").client.failure == "the server is at its limit of 1 rooms"
    network.run(2)
    assert player.client.match.world.tick >= 29


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"logic_version": 999}, "logic versions differ: yours is 999, the server's is {logic}"),
        ({"rules_digest": b"\xab" * 16}, "rules differ: yours are abababab, the room's {rules}"),
    ],
)
def test_another_logic_or_other_rules_are_refused_with_both_named(network, change, cause):
    ours = enter(network, "Ann").client.connection._join
    other = join(network, "Bob")
    handshake = other.client.connection.handshake
    handshake._join = msgspec.structs.replace(handshake._join, **change)
    network.run(1)
    versions = {"logic": ours.logic_version, "rules": ours.rules_digest[:4].hex()}
    assert cause.format(**versions) in other.client.failure


def test_a_silent_relay_is_reported_within_five_seconds_with_port_and_firewall(network):
    network.kill_relay()
    failure = enter(network, "Ann").client.failure
    assert network.now < 5
    assert all(part in failure for part in ("relay:15151", "UDP port 15151", "firewall"))


def test_a_password_keeps_strangers_out(network):
    enter(network, "Ann", password="open sesame", create=True)
    assert "needs a password" in enter(network, "Bob").client.failure
    assert "wrong password" in enter(network, "Cat", password="x", spectate=True).client.failure
    assert enter(network, "Dan", password="open sesame").client.phase is Phase.LOBBY


def test_a_locked_room_is_opened_only_on_purpose_and_a_password_never_enters_an_open_one(network):
    early = enter(network, "Bob", password="sesame")
    assert (early.client.connection.refusal, network.relay.rooms) == (Refusal.NOT_LOCKED, {})
    assert "--create" in early.client.failure
    enter(network, "Ann", room="open")
    for create in (False, True):
        misled = enter(network, "Cat", room="open", password="sesame", create=create)
        assert "has no password" in misled.client.failure


def test_with_create_an_existing_locked_room_still_wants_its_own_password(network):
    enter(network, "Ann", password="caf\u00e9", create=True)
    assert "wrong password" in enter(network, "Bob", password="x", create=True).client.failure
    assert enter(network, "Cat", password="cafe\u0301", create=True).client.phase is Phase.LOBBY


@pytest.mark.parametrize("spectate", [False, True])
def test_a_kicked_player_stays_out_under_another_name(network, spectate):
    ann, bob = enter(network, "Ann"), enter(network, "Bob")
    ann.client.send(Kick(bob.client.me.id))
    network.run(2)
    again = network.join(JoinRequest("Robert", spectate=spectate), load_rules(), player="Bob")
    network.run(1)
    assert again.client.connection.refusal is Refusal.KICKED
    assert enter(network, "Cat", spectate=spectate).client.phase is Phase.LOBBY


def test_only_the_owner_kicks_and_configures_and_the_role_passes_on(network):
    ann, bob, cat = (enter(network, name) for name in ("Ann", "Bob", "Cat"))
    bob.client.send(Kick(cat.client.me.id))
    bob.client.send(Configure("hard", False))
    network.run(1)
    assert (len(bob.client.room.members), bob.client.room.bot_level) == (3, "normal")
    ann.leave()
    network.run(1)
    assert bob.client.room.owner == bob.client.me.id
    bob.client.send(Kick(cat.client.me.id))
    bob.client.send(Configure("hard", False))
    network.run(3)
    assert (len(bob.client.room.members), bob.client.room.bot_level) == (1, "hard")
    assert cat.client.connection.refusal is Refusal.KICKED


def test_team_chat_never_reaches_the_other_team_or_a_spectator(network):
    ann, bob, cat = start_match(network, 3)
    viewer = enter(network, "Eye", spectate=True)
    leaked = overhear(network, lambda _, client, up: client in (bob.address, viewer.address))
    ann.client.send(Say("baron now", team_only=True))
    ann.client.send(Say("good\x1b luck", team_only=False))
    viewer.client.send(Say("he is in the bush", team_only=False))
    network.run(1)
    news = [item for item in cat.client.take_notifications() if isinstance(item, Said)]
    assert news == [
        Said("p0", 0, "baron now", True),
        Said("p0", 0, "good luck", False),
    ]
    assert said_to(bob) == ["good luck"]
    assert not any(b"baron" in data for data in leaked)


def test_a_flood_of_chat_is_cut_and_others_are_still_heard(network):
    ann, bob = (enter(network, name) for name in ("Ann", "Bob"))
    for _ in range(500):
        ann.client.send(Say("spam", False))
    network.run(1)
    bob.client.send(Say("hello", False))
    network.run(1)
    heard = said_to(bob)
    assert heard[-1] == "hello"
    assert len(heard) <= 10


def test_the_owner_can_forbid_spectators_and_those_present_must_go(network):
    (owner,) = start_match(network, 1)
    viewer = enter(network, "Eye", spectate=True)
    owner.client.send(Configure("normal", spectators=False))
    network.run(3)
    assert viewer.client.connection.refusal is Refusal.NO_SPECTATORS
    assert enter(network, "Eye2", spectate=True).client.connection.refusal is Refusal.NO_SPECTATORS


def test_a_latecomer_takes_over_a_bot(network):
    (first,) = start_match(network, 1)
    network.run(5)
    late = enter(network, "Late")
    network.run(2)
    assert (late.client.phase, late.client.match.seat) == (Phase.LIVE, 5)
    assert [present for _, present in presence_in(relay_match(network).frames.data, 5)] == [True]
    assert NoticeKind.JOINED in topics(first)


def test_an_empty_lobby_is_freed_and_a_match_left_on_purpose_makes_way(network):
    enter(network, "Ann", room="lobby").leave()
    (player,) = start_match(network, 1)
    player.leave()
    network.run(2)
    assert list(network.relay.rooms) == ["main"]
    assert enter(network, "Bob").client.phase is Phase.LOBBY
