"""Someone on the same Wi-Fi, who reads every datagram and can send any from any address."""

import random

import pytest

from game.client.client import Phase
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from game.protocol.datagram import pack_plain
from game.protocol.key_exchange import public_key
from game.protocol.messages import Said, Say
from tests.network import commands_in, enter, join, overhear, relay_match, settle, start_match
from tools.simnet.network import VirtualNetwork

STRANGER = "stranger", 666


def captured(network):
    capture = []
    network.taps.append(lambda *datagram: capture.append(datagram))
    return capture


def test_a_capture_of_a_match_holds_nothing_that_was_said_or_played_and_no_secret():
    network = VirtualNetwork()
    capture, plain = captured(network), overhear(network)
    room = {"room": "friday night", "password": "open sesame", "players": 2}
    nodes = [
        enter(network, "Annabelle", hero="brannoch", create=True, **room),
        enter(network, "Bartholomew", **room),
    ]
    network.run(1)
    for node in nodes:
        node.client.autoplay = True
        node.client.send(Say("meet at the river", False))
    network.run(5)
    said = [b"Annabelle", b"Bartholomew", b"friday night", b"brannoch", b"meet at the river"]
    played = commands_in(relay_match(network, "friday night").frames.data, 0)
    assert played
    assert all(any(it in body for _, body, _ in plain) for it in said + played)
    kept = [b"open sesame", network.relay.rooms["friday night"].verifier, network.relay_private_key]
    for node in nodes:
        connection = node.client.connection
        private_key, password_hash, _, relay_key = connection.credentials
        kept += [private_key, public_key(private_key), password_hash, relay_key]
        kept += [connection._join.seat_id, connection._join.process]
    traffic = b"".join(data for data, _, _ in capture)
    assert [it for it in said + played + kept if it in traffic] == []


def test_all_that_depends_on_the_password_is_sealed_so_a_capture_cannot_test_a_guess():
    def handshakes(password):
        network = VirtualNetwork()
        capture = captured(network)
        for create in (True, False):
            assert enter(network, f"{create}", password=password, create=create).client.room
        return [data for data, _, _ in capture if data[0] < wire.FIRST_IN_CONNECTION]

    pairs = list(zip(handshakes("a"), handshakes("a much longer one"), strict=True))
    assert all(len(one) == len(other) for one, other in pairs)
    differing = {one[0] for one, other in pairs if one != other}
    assert differing == {wire.JOIN, wire.PAKE_CHALLENGE, wire.PAKE_RESPONSE, wire.ANSWER}


def forgeries(rng, data):
    """What can be made from one datagram: a changed copy, and any other kind under its token."""
    at, token = rng.randrange(len(data)), data[1:9]
    yield data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
    yield data[: rng.randrange(len(data))]
    yield pack_plain(wire.RESET, token)
    yield pack_plain(wire.WRONG_PROTOCOL, token, b"\x09\0")
    yield pack_plain(wire.BYE, token, b"\xff\xff\xff\x7f" + rng.randbytes(16))
    yield pack_plain(rng.randrange(1, 32), token, rng.randbytes(rng.choice([8, 28, 96])))


def scripted_match(sync, attacked):
    """The commands and chat that come of it, and every connection that the relay ever opened."""
    network, rng, seen, opened = VirtualNetwork(), random.Random(sync), [], set()

    def inject(data, client):
        network.taps.remove(attack)
        for sender in (client, STRANGER):
            network.relay.receive(data, sender)
        network.nodes[client].client.receive(data)
        network.taps.append(attack)

    def attack(data, client, up):
        """Each forgery arrives before the true datagram, and at both ends."""
        opened.update(network.relay.sessions)
        if attacked and client != STRANGER and (data[0] > wire.JOIN or rng.random() < 0.5):
            old = [it for it, at in seen[-200:] if at < network.now - 0.05]
            for false in [*forgeries(rng, data), *rng.sample(old, min(len(old), 2))]:
                inject(false, client)
            seen.append((data, network.now))

    network.taps.append(attack)
    nodes = start_match(network, 2, password="sesame", sync=sync)
    addresses = set()
    for step in range(20):
        nodes[step % 2].client.issue(Command(CommandKind.BUY, target=step + 1))
        nodes[0].client.send(Say(f"line {step}", False)) if step < 5 else None
        network.run(0.15)
        addresses |= {session.peer.address for session in network.relay.sessions.values()}
    assert addresses == {node.address for node in nodes}
    assert len(settle(network, nodes)) == 1
    assert max(node.report.longest_wait_s for node in nodes) < 0.08
    commands = [[it[-1] for it in commands_in(relay_match(network).frames.data, s)] for s in (0, 5)]
    chat = [it.text for it in nodes[1].client.take_notifications() if isinstance(it, Said)]
    return commands, chat, len(opened)


@pytest.mark.parametrize("sync", ["optimistic", "committed"])
def test_datagrams_that_are_changed_replayed_reflected_or_forged_change_nothing(sync):
    commands = [list(range(1, 21, 2)), list(range(2, 21, 2))]
    expected = commands, [f"line {n}" for n in range(5)], 2
    assert scripted_match(sync, attacked=True) == scripted_match(sync, attacked=False) == expected


def test_a_forged_reset_renews_no_connection_even_if_the_relays_own_datagrams_are_held_back():
    network = VirtualNetwork()
    node = enter(network, "Ann")
    sessions, deliver = dict(network.relay.sessions), node.deliver
    node.deliver = lambda data: data[0] < wire.FIRST_IN_CONNECTION and deliver(data)
    node.deliver(pack_plain(wire.RESET, node.client.connection.codec.token))
    network.run(2)
    assert node.client.connection.handshake.codec  # its JOIN has left
    node.deliver = deliver
    network.run(2)
    assert (network.relay.sessions, node.client.connection.handshake) == (sessions, None)


def test_a_stranger_who_wins_every_race_and_passes_on_the_challenge_does_not_get_the_traffic():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, autoplay=True)
    to_relay, diverted = network.to_relay, []

    def pass_on(data, client, up):
        if client == STRANGER and not up:
            diverted.append(data[0])
            network.at(network.now + 0.005, lambda: node.deliver(data))

    network.taps.append(pass_on)
    network.to_relay = lambda data, sender: [to_relay(data, it) for it in (STRANGER, sender)]
    network.run(3)
    assert set(diverted) == {wire.PATH_CHALLENGE}
    assert node.report.longest_wait_s < 0.07


def test_a_whole_handshake_played_again_opens_nothing():
    network = VirtualNetwork()
    capture = captured(network)
    node = enter(network, "Ann")
    node.leave()
    sent = [data for data, _, up in capture if up]
    for wait_s in (0.1, 10, 15, 30):
        network.run(wait_s)
        for sender in (node.address, STRANGER):
            for data in sent:
                network.to_relay(data, sender)
                network.run(0.01)
                assert not network.relay.sessions


def test_a_stranger_who_sees_a_token_first_cannot_use_it_up():
    network = VirtualNetwork()
    node, capture = join(network, "Ann"), captured(network)
    token = node.client.connection.handshake.token
    network.to_relay(pack_plain(wire.INITIATION, token, bytes(104)), node.address)
    cookie = next(data[9:] for data, _, _ in capture if data[0] == wire.COOKIE)
    network.to_relay(pack_plain(wire.INITIATION, token, cookie + b"\x09" * 96), node.address)
    network.run(0.1)
    assert node.client.phase is Phase.LOBBY
