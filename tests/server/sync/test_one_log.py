"""Whatever the scheme, there is one log, and all that is built on it works."""

import pytest

from game.client.client import Phase
from game.client.link_model import Conditions
from game.logic.rules import load_rules
from game.logic.state.snapshot import world_hash
from game.logic.tick import step
from game.match_setup import first_world
from game.protocol.messages import Configure, NoticeKind, Pause, Pick, Rematch, RoomPhase
from server.referee.client import RefereeMode
from server.rejoin import keyframes
from tests.network import (
    commands_in,
    enter,
    frames_of,
    presence_in,
    record_commands,
    relay_match,
    settle,
    start_match,
    topics,
)
from tests.replay.recording import command, record
from tests.server.faults import alter, surrender, until_resynced
from tools.simnet.network import VirtualNetwork

each_scheme = pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])


@each_scheme
def test_each_command_runs_once_and_in_order_through_loss_outages_and_restarts(sync, tmp_path):
    network = VirtualNetwork(home=tmp_path)
    link = Conditions(30, 25, loss_percent=15, duplicate_percent=10, reorder_percent=10)
    nodes = start_match(network, 3, link, sync=sync)
    sent = {node: record_commands(node) for node in nodes}
    for node in nodes:
        node.client.autoplay = True
    for node, outage_s in zip(nodes, (1, 7, 5), strict=True):
        network.run(3)
        node.unplugged = True
        network.run(outage_s)
        node.unplugged = False
    for down_s in (0.1, 4):
        network.run(3.03)
        network.kill_relay()
        network.run(down_s)
        network.start_relay()
    network.run(3)
    (agreed,) = settle(network, nodes)
    match = relay_match(network)
    for node in nodes:
        assert len(sent[node]) > 20
        assert commands_in(match.frames.data, node.client.match.seat) == sent[node]
        assert (node.client.desyncs, node.client.match.sync.forfeited) == (0, ())
    assert [here for _, here in presence_in(match.frames.data, 5)] == [False, True]
    world = first_world(match.header, load_rules())
    for frame in frames_of(match.frames.data)[: nodes[0].client.last_tick]:
        step(world, frame)
    assert (match.header.sync, world_hash(world)) == (sync, agreed)
    network.kill_relay()


@each_scheme
def test_a_crashed_player_a_latecomer_and_a_spectator_join_from_a_keyframe(sync, monkeypatch):
    monkeypatch.setattr(keyframes, "EVERY_TICKS", 60)
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, "wifi", autoplay=True, sync=sync)
    assert network.run(15, until=lambda: relay_match(network).keyframes.offer)
    bob.dead = True
    network.run(1)
    joiners = [enter(network, "p1", "wifi"), enter(network, "Cy", "wifi")]
    eye = enter(network, "Eye", "mobile", spectate=True)
    network.run(3)
    assert all(node.client.match.stream.start.keyframe for node in (*joiners, eye))
    for node in joiners:
        node.client.autoplay = True
    network.run(3)
    assert [node.client.match.seat for node in joiners] == [5, 1]
    assert all(len(node.report.latencies_s) > 3 for node in joiners)
    assert len(settle(network, [ann, *joiners, eye])) == 1
    assert ann.client.match.sync.forfeited == ()


@each_scheme
def test_a_spectator_is_never_waited_for_and_catches_up_after_an_outage(sync):
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, autoplay=True, sync=sync)
    eye = enter(network, "Eye", "awful", spectate=True)
    network.run(2)
    eye.unplugged = True
    network.run(20)
    eye.unplugged = False
    network.run(3)
    assert eye.client.phase is Phase.LIVE
    assert ann.report.longest_wait_s < 0.07
    assert len(settle(network, [ann, bob, eye])) == 1


@each_scheme
def test_a_recording_verifies(sync, tmp_path):
    network = VirtualNetwork()
    nodes = start_match(network, 2, "wifi", autoplay=True, sync=sync)
    replay_writer = record(nodes[0], tmp_path)
    network.run(3)
    (agreed,) = settle(network, nodes)
    replay_writer.close()
    (path,) = (path for path in tmp_path.rglob("*.*") if path.suffix != ".lock")
    assert agreed.hex() in command("verify", path, "--json").stdout


@each_scheme
def test_a_desync_is_resynced(sync):
    network = VirtualNetwork(referee=RefereeMode.ON)
    nodes = start_match(network, 3, "wifi", autoplay=True, sync=sync)
    network.run(2)
    alter(nodes[1])
    until_resynced(network, nodes[1])
    assert len(settle(network, nodes)) == 1


@each_scheme
def test_a_long_pause_times_nobody_out(sync):
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, "mobile", autoplay=True, sync=sync)
    network.run(1)
    ann.client.send(Pause(True))
    network.run(1)
    tick = bob.client.match.world.tick
    network.run(10)
    assert (bob.client.match.world.tick, bob.client.waiting_for) == (tick, ())
    ann.client.send(Pause(False))
    network.run(4)  # with the countdown
    assert tick < bob.client.match.world.tick < tick + 18
    assert not {NoticeKind.ABSENT, NoticeKind.WITHHELD_REVEAL} & set(topics(bob))
    assert len(settle(network, [ann, bob])) == 1


@each_scheme
def test_leaving_stalls_nobody_and_a_room_that_all_have_left_waits(sync):
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, sync=sync)
    network.run(1)
    bob.leave()
    network.run(1)
    assert ann.report.longest_wait_s < 0.15
    ann.leave()
    network.run(1)
    tick = relay_match(network).frames.tick
    network.run(5)
    assert relay_match(network).frames.tick == tick
    back = enter(network, "p0")
    network.run(2)
    assert back.client.me.present
    assert back.client.match.world.tick > tick + 20


@each_scheme
def test_a_match_ends_and_the_owner_alone_chooses_the_next_ones_scheme(sync, hasty):
    network = VirtualNetwork()
    ann, bob = nodes = start_match(network, 2, "wifi", sync=sync)
    ann.client.send(Configure("normal", True, "optimistic"))
    surrender(network, nodes)
    assert network.run(10, until=lambda: bob.client.room.phase is RoomPhase.ENDED)
    network.run(8)
    assert (bob.client.room.sync, bob.client.waiting_for) == (sync, ())
    ann.client.send(Rematch())
    network.run(1)
    ann.client.send(Configure("normal", True, "optimistic"))
    network.run(1)
    bob.client.send(Configure("normal", True, "committed"))
    for team, node in enumerate(nodes):
        node.client.send(Pick(team, "", ready=True))
    network.run(2)
    assert (bob.client.phase, bob.client.match.header.sync) == (Phase.LIVE, "optimistic")


def test_whoever_opens_a_room_chooses_its_scheme_and_later_wishes_do_not_count():
    network = VirtualNetwork()
    enter(network, "Ann", sync="strict")
    bob = enter(network, "Bob", sync="pipelined")
    other = enter(network, "Cy", room="other")
    network.run(1)
    assert (bob.client.room.sync, other.client.room.sync) == ("strict", "optimistic")
