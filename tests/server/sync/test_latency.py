"""The relay's bound on lag compensation, under every scheme."""

from typing import get_args

import pytest

from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind, decode
from game.protocol import wire
from game.protocol.limits import SyncScheme
from game.protocol.messages import Configure, Pick
from server.referee.client import RefereeMode
from tests.network import commands_in, enter, relay_match, settle, start_match
from tools.simnet.network import VirtualNetwork

FALSE_CLAIM = Command(CommandKind.CAST, view_delay_ms=1000, latency_ms=255)


def stamps(network, node):
    """The latencies that the relay writes into five casts."""
    network.run(2)
    for _ in range(5):
        node.client.issue(FALSE_CLAIM, network.now)
        node.pump()
        network.run(0.28)
    network.run(1)
    assert not node.client.failure
    commands = commands_in(relay_match(network).frames.data, node.client.match.seat)
    assert len(commands) == 5
    return [decode(command, 0)[0].latency_ms for command in commands]


def alone(sync, link="lan"):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, link, sync=sync, lag_compensation_ms=250)
    node.runs_logic = False
    return network, node


def test_the_bound_follows_the_measured_round_trip_and_not_the_reported_one():
    network, liar = alone("optimistic")
    liar.client.stats.add_round_trip = lambda rtt_ms: None
    liar.client.stats.rtt_ms = 400
    assert all(20 <= ms <= 90 for ms in stamps(network, liar))
    assert all(120 <= ms <= 190 for ms in stamps(*alone("optimistic", Conditions(delay_ms=50))))


@pytest.mark.parametrize("sync", get_args(SyncScheme))
def test_no_scheme_lets_a_client_write_its_own_latency(sync):
    network, node = alone(sync)
    network.run(1)
    waits_long = sync == "strict"  # for three turns, which is true latency
    assert all(ms == 255 if waits_long else 20 <= ms < 200 for ms in stamps(network, node))


def test_an_input_that_is_held_back_until_its_turn_is_due_loses_the_time_that_it_waited():
    network, cheat = alone("strict")
    sync = cheat.client.match.sync
    honest, oldest = sync._message_for, lambda: next(iter(sync.verifier.turns.values()))
    sync._message_for = lambda turn: honest(turn) if turn is oldest() else None
    assert all(ms < 160 for ms in stamps(network, cheat))


def test_the_owner_sets_it_in_the_lobby_and_the_next_match_has_it():
    network = VirtualNetwork()
    ann, bob = enter(network, "Ann"), enter(network, "Bob", lag_compensation_ms=100)
    bob.client.send(Configure("normal", True, lag_compensation_ms=200))
    network.run(0.5)
    assert bob.client.room.lag_compensation_ms == 0
    ann.client.send(Configure("normal", True, lag_compensation_ms=175))
    ann.client.send(Configure("hard", True))
    network.run(0.5)
    for node in (ann, bob):
        node.client.send(Pick(0, "", True))
    network.run(1)
    assert {node.client.match.world.lag_compensation_ms for node in (ann, bob)} == {175}


def test_the_referee_and_a_latecomer_run_the_same_match():
    network = VirtualNetwork(referee=RefereeMode.LIVE)
    (ann,) = start_match(network, 1, lag_compensation_ms=250)
    network.run(3)
    bob = enter(network, "Bob")
    network.run(3)
    assert len(settle(network, [ann, bob])) == 1
    assert bob.client.match.world.past_positions
    assert ann.client.desyncs == 0


def test_a_room_without_it_sends_no_probes():
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    kinds, send = [], node.client.connection.send_datagram
    node.client.connection.send_datagram = lambda kind, body: kinds.append(kind) or send(kind, body)
    network.run(1)
    assert wire.INPUT in kinds
    assert wire.ECHO not in kinds
