"""A restart of the relay, in any phase of a room, changes nothing that a client can see.

Each phase is reached twice, and in one of the two the relay is then killed and started again.
Both rooms are shown to the same visitors and asked the same things, and must answer alike.
"""

import pytest
from msgspec.structs import replace

from game.client.client import Phase
from game.logic.model.commands import Command, CommandKind
from game.protocol import messages as m
from game.protocol.draft import DraftOptions
from tests.network import enter, relay_match, send, start_match
from tests.server.faults import false_hashes, tamper
from tools.simnet.network import VirtualNetwork

PHASES = []
PASSWORD = {"password": "sesame"}


def phase(reach):
    PHASES.append(reach)
    return reach


@phase
def lobby(network):
    ann, bob, cat = (
        enter(network, name, create=name == "p0", **PASSWORD) for name in ("p0", "p1", "Kicked")
    )
    eye = enter(network, "Eye", spectate=True, **PASSWORD)
    send(ann, m.Kick(cat.client.me.id))
    send(ann, m.Configure("hard", True, "strict"))
    send(ann, m.Pick(1, "wren", False))
    send(bob, m.Pick(1, "ursk", True))
    return [ann, bob, eye]


@phase
def playing(network):
    nodes = start_match(network, 3, **PASSWORD)
    nodes.append(enter(network, "Latecomer", **PASSWORD))
    send(nodes[0], m.Configure("normal", False))
    return nodes


@phase
def playing_turn_based(network):
    return start_match(network, 2, sync="committed", **PASSWORD)


@phase
def one_has_left(network):
    ann, *others = playing(network)
    ann.leave()
    return others


@phase
def all_have_left(network):
    for node in start_match(network, 2, **PASSWORD):
        node.leave()
    return []


@phase
def paused(network):
    nodes = playing(network)
    send(nodes[0], m.Pause(True), then_s=40)
    return nodes


@phase
def pauses_used_up(network):
    nodes = playing(network)
    for paused in (True, False) * 3:
        send(nodes[0], m.Pause(paused), then_s=0.5 if paused else 3.5)
    return nodes


@phase
def one_is_ejected(network):
    nodes = start_match(network, 3, **PASSWORD)
    tamper(nodes[2], false_hashes)
    assert network.run(60, until=lambda: nodes[2].client.failure)
    return nodes[:2]


@phase
def ended(network):
    nodes = start_match(network, 3, **PASSWORD)
    nodes[1].client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(5, until=lambda: relay_match(network).over)
    return nodes


@phase
def ended_during_an_outage(network):
    nodes = start_match(network, 3, **PASSWORD)
    nodes[2].unplugged = True
    nodes[1].client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(5, until=lambda: relay_match(network).over)
    return nodes


@phase
def rematch_waits_for_an_outage(network):
    nodes = ended_during_an_outage(network)
    send(nodes[0], m.Rematch())
    return nodes


@phase
def second_lobby(network):
    nodes = ended(network)
    send(nodes[0], m.Rematch(), then_s=3)
    send(nodes[2], m.Pick(1, "lumi", True))
    return nodes


@phase
def drafting(network):
    ann, bob, eye = lobby(network)
    send(ann, m.Shuffle())
    send(ann, m.Configure("hard", True, draft=DraftOptions(120, 1, 10)))
    send(ann, m.StartNow())
    send(ann, m.LockIn(0, "ursk"))
    assert len(eye.client.room.draft.done) == 1
    return [ann, bob, eye]


@phase
def latecomer_is_choosing(network):
    return [
        *start_match(network, 2, **PASSWORD),
        enter(network, "Late", choose_seat=True, **PASSWORD),
    ]


def seen_by(node):
    """Without the measurements of a link, and with a pause's timers rounded."""
    client, room = node.client, node.client.room
    if room:
        members = tuple(replace(member, rtt_ms=0, lagging=False) for member in room.members)
        pause = room.pause and (room.pause.by, room.pause.left_s // 20)
        draft = room.draft and replace(room.draft, left_s=room.draft.left_s // 60)
        room = replace(room, members=members, pause=pause, draft=draft)
    match = client.match and (client.match.seat, client.match.world.winner)
    news = client.take_notifications()
    return client.phase, client.failure, client.names, room, match, news


def all_that_shows(network, nodes):
    """What the members see, and then what happens when they and some visitors try things."""
    yield [room.listing() for room in network.relay.rooms.values() if not room.abandoned]
    yield [seen_by(node) for node in nodes]
    for node in nodes[:1]:
        send(node, m.Pause(True))
        send(node, m.Say("still here", False))
    visitors = [
        enter(network, "Kicked", **PASSWORD),
        enter(network, "p2", returning=True, **PASSWORD),
        enter(network, "Watcher", spectate=True, **PASSWORD),
        enter(network, "Guesser", password="wrong"),
        enter(network, "Newcomer", **PASSWORD),
    ]
    network.run(3)
    yield [seen_by(node) for node in nodes + visitors]


@pytest.mark.parametrize("reach", PHASES)
def test_a_restart_changes_nothing_that_a_client_can_see(reach, hasty, tmp_path):
    shown = []
    for restart in (False, True):
        network = VirtualNetwork(home=tmp_path / str(restart))
        nodes = reach(network)
        network.run(1)
        if restart:
            network.kill_relay()
        network.run(1)
        if restart:
            network.start_relay()
        for node in nodes:
            node.unplugged = False
        network.run(4)
        shown.append(list(all_that_shows(network, nodes)))
        network.kill_relay()
    assert shown[1] == shown[0]


def test_a_countdown_goes_on_from_where_it_was(network):
    ann, bob = start_match(network, 2)
    send(ann, m.Pause(True))
    send(ann, m.Pause(False), then_s=1.2)
    network.kill_relay()
    network.run(10)
    assert bob.client.room.pause.countdown_s == 2
    network.start_relay()
    network.run(4)
    assert (bob.client.paused, bob.client.phase) == (False, Phase.LIVE)


@pytest.mark.parametrize("sent_s", [-0.2, -0.0015, -0.0005, 1])
def test_a_line_of_chat_arrives_once_whenever_the_relay_dies(network, sent_s):
    ann, bob = start_match(network, 2)
    dies_at = network.now + 1
    network.at(dies_at + sent_s, lambda: (ann.client.send(m.Say("gg", False)), ann.pump()))
    network.at(dies_at, network.kill_relay)
    network.run(4)
    network.start_relay()
    network.run(4)
    for node in (ann, bob):
        lines = [it.text for it in node.client.take_notifications() if isinstance(it, m.Said)]
        assert lines == ["gg"]
