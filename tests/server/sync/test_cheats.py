"""Players who lie about a turn, and a relay that lets them."""

import tracemalloc

import pytest

from game.client.client import Phase
from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from game.protocol.messages import NoticeKind
from game.protocol.turns.commit_reveal import CommitReveal, commitment
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import (
    MAX_DEPTH,
    TurnMessage,
    TurnMessageKind,
    unpack_turn_messages,
)
from tests.network import commands_in, enter, presence_in, relay_match, settle, start_match
from tests.server.faults import notices, rewrite_turn_messages, second_thoughts
from tools.simnet.network import VirtualNetwork

SEALED = pytest.mark.parametrize("sync", ["committed", "pipelined"])


def playing(sync, link="wifi", home=None):
    network = VirtualNetwork(home=home)
    nodes = start_match(network, 3, link, autoplay=True, sync=sync)
    network.run(1)
    return network, nodes


def test_a_hash_is_bound_to_its_match_seat_turn_and_salt():
    def hashed(match=b"match", seat=1, turn=2, salt=b"saltsalt"):
        return commitment(Turn(match, turn, set()), seat, salt)

    others = hashed(match=b"other"), hashed(seat=2), hashed(turn=258), hashed(salt=b"pepper!!")
    assert len({hashed(), *others}) == 5


@SEALED
def test_nobody_reveals_before_every_hash_is_in_and_empty_inputs_hash_differently(sync):
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, "mobile", sync=sync)
    sent = []

    def overhear(data, client, up):
        if up and client == ann.address and data[0] == wire.TURN_MESSAGES:
            body = network.body_of(data, client, up)
            sent.extend(unpack_turn_messages(body, wire.TURN_MESSAGES_BODY.size)[0])

    network.taps.append(overhear)
    network.run(3)
    rewrite_turn_messages(bob, TurnMessageKind.HASH, lambda message: None)
    network.run(3)
    unbound = {turn.slot for turn in ann.client.match.sync.verifier.turns.values()}
    hashes = {
        message.slot: message.payload for message in sent if message.kind == TurnMessageKind.HASH
    }
    assert {
        message.slot for message in sent if message.kind == TurnMessageKind.REVEAL
    } == hashes.keys() - unbound
    assert len(set(hashes.values())) == len(hashes) > 10


@SEALED
def test_every_client_catches_a_false_reveal_and_the_seat_is_a_bots_for_good(sync, tmp_path):
    network, (*honest, liar) = playing(sync, home=tmp_path)
    honest.append(enter(network, "Eye", spectate=True))
    network.run(1)
    seat = liar.client.match.seat
    rewrite_turn_messages(liar, TurnMessageKind.REVEAL, second_thoughts)
    network.run(1)
    for node in honest:
        assert node.client.match.sync.verifier.cheaters == {seat}
        assert (NoticeKind.FALSE_REVEAL, "p2") in notices(node)
        assert node.report.longest_wait_s < 0.3
    assert not liar.client.issue(Command(CommandKind.STOP))

    network.kill_relay()
    network.start_relay()
    liar.dead = True
    again = enter(network, "p2")
    network.run(3)
    assert {node.client.match.sync.forfeited for node in (*honest, again)} == {(seat,)}
    assert len(settle(network, [*honest, again])) == 1
    log = relay_match(network).frames.data
    assert [here for _, here in presence_in(log, seat)] == [False]
    assert b"new" not in commands_in(log, seat)
    network.kill_relay()


@SEALED
def test_a_withheld_reveal_is_named_and_forfeits_the_seat(sync):
    network, (ann, bob, coward) = playing(sync)
    seat = coward.client.match.seat
    rewrite_turn_messages(coward, TurnMessageKind.REVEAL, lambda message: None)
    network.run(3)
    assert ann.client.waiting_for == (seat,)
    network.run(4)
    assert (NoticeKind.WITHHELD_REVEAL, "p2") in notices(ann)
    assert (ann.client.match.sync.forfeited, ann.client.waiting_for) == ((seat,), ())
    assert len(settle(network, [ann, bob])) == 1


def test_an_outage_between_hash_and_reveal_is_named_too_but_the_player_may_return():
    network, (ann, _, unlucky) = playing("pipelined", "mobile")
    unlucky.unplugged = True
    network.run(7)
    assert (NoticeKind.WITHHELD_REVEAL, "p2") in notices(ann)
    unlucky.unplugged = False
    network.run(3)
    assert (NoticeKind.RETURNED, "p2") in notices(ann)
    assert ann.client.match.sync.forfeited == ()


def test_connecting_anew_to_escape_a_reveal_is_named():
    network, (ann, _, coward) = playing("committed")
    rewrite_turn_messages(coward, TurnMessageKind.REVEAL, lambda message: None)
    network.run(0.3)
    enter(network, "p2")
    network.run(1)
    assert (NoticeKind.WITHHELD_REVEAL, "p2") in notices(ann)


def test_a_player_who_stalls_the_room_again_and_again_is_left_out():
    network, (ann, _, idler) = playing("strict", "lan")
    for node in network.nodes.values():
        node.runs_logic = False
    rewrite_turn_messages(idler, TurnMessageKind.INPUT, lambda message: None)
    network.run(45)
    before = ann.client.match.stream.newest_tick
    network.run(20)
    assert ann.client.match.stream.newest_tick - before >= 299


def test_answering_just_inside_the_time_out_cannot_hold_the_room_for_ever():
    network, (ann, bob, dawdler) = playing("strict", "lan")
    ann.runs_logic = bob.runs_logic = dawdler.runs_logic = False
    rewrite_turn_messages(
        dawdler, TurnMessageKind.INPUT, lambda message: message if network.now % 4.5 < 0.1 else None
    )
    network.run(25)
    assert (NoticeKind.ABSENT, "p2") in notices(ann)
    before = ann.client.match.stream.newest_tick
    network.run(30)
    assert ann.client.match.stream.newest_tick - before > 20 * 15


@SEALED
def test_clients_refuse_a_false_reveal_that_the_relay_lets_pass(sync):
    class Lenient(CommitReveal):
        def read(self, turn, message):
            if not super().read(turn, message):
                turn.inputs[message.seat] = message.payload[8:]
            return True

    network, (ann, _, liar) = playing(sync)
    network.relay.rooms["main"].host._policy = Lenient()
    rewrite_turn_messages(liar, TurnMessageKind.REVEAL, second_thoughts)
    network.run(1)
    assert ann.client.phase is Phase.FAILED
    assert "no true input of seat 1" in ann.client.failure


@pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])
def test_no_client_runs_a_frame_that_differs_from_the_inputs(sync):
    network, nodes = playing(sync, "mobile")
    frames = relay_match(network).frames
    frames.append(0, b"forged")
    forged_tick = frames.tick + 1
    network.run(2)
    for node in nodes:
        assert f"tick {forged_tick} is not what the players gave" in node.client.failure
        assert node.client.match.world.tick == forged_tick - 1


def test_commands_outside_a_turn_and_turn_messages_for_another_seat_are_ignored():
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, sync="strict")
    send_input = bob.client.match.stream.send_input
    bob.client.match.stream.send_input = lambda now, _: send_input(now, [b"early"])
    rewrite_turn_messages(
        bob, TurnMessageKind.INPUT, lambda message: message._replace(seat=0, payload=b"\x05alien")
    )
    network.run(8)
    log = relay_match(network).frames.data
    assert commands_in(log, 0) == commands_in(log, 5) == []
    assert ann.client.phase is Phase.LIVE


def test_the_fullest_pipeline_keeps_to_the_datagram_limit():
    network = VirtualNetwork()
    nodes = start_match(network, 10, Conditions(delay_ms=140), sync="pipelined")
    sizes = []
    network.taps.append(lambda data, *_: sizes.append(len(data)))
    for node in nodes:
        node.runs_logic = False
        node.client.match.sync._next_commands = lambda turn: [bytes(16)] * 4
    network.run(6)
    assert len(nodes[0].client.match.sync.verifier.turns) == MAX_DEPTH
    assert len(commands_in(relay_match(network).frames.data, 9)) > 60
    assert wire.MAX_PAYLOAD < max(sizes) <= wire.MAX_DATAGRAM


def test_a_reader_that_floods_turn_messages_and_acknowledges_nothing_costs_no_memory():
    network = VirtualNetwork()
    ann, _ = nodes = start_match(network, 2, sync="pipelined")
    hostile = enter(network, "late")
    network.run(1)
    for node in (*nodes, hostile):
        node.runs_logic = False
    junk = b"".join(
        TurnMessage(TurnMessageKind.REVEAL, 1, slot, bytes(70)).pack() for slot in range(14)
    )
    sync, flood = hostile.client.match.sync, wire.TURN_MESSAGES_BODY.pack(1, 0) + junk
    send_datagram = hostile.client.connection.send_datagram
    sync._send_turn_messages = lambda now: send_datagram(wire.TURN_MESSAGES, flood)
    sync._send_at = float("inf")
    sync._on_turn_stream = lambda body, now: None
    network.run(10)
    tracemalloc.start()
    network.run(20)
    held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*server*")])
    tracemalloc.stop()
    assert sum(trace.size for trace in held.traces) < 20_000
    assert ann.client.match.stream.newest_tick > 24 * 15
