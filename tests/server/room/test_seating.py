"""Seats and rooms around the edges of a match."""

import pytest

from game.client.client import Phase
from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from game.protocol.log import MAX_LOG_BYTES
from game.protocol.messages import Configure, NoticeKind, Pick, Rematch
from server.admission import Limits
from tests.disk import FaultyDisk
from tests.network import enter, from_host, join, relay_match, send_sealed, start_match, topics
from tests.server.faults import notices
from tools.simnet.network import VirtualNetwork


def surrender(network, node):
    node.client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(5, until=lambda: relay_match(network).over)


@pytest.mark.parametrize("impatient", ["rematch", "newcomer"])
def test_a_player_who_is_cut_off_over_the_last_tick_still_sees_the_end(hasty, impatient):
    network = VirtualNetwork()
    ann, bob, cat = start_match(network, 3)
    cat.unplugged = True
    surrender(network, bob)
    newcomer = join(network, "Dan", hero="wren") if impatient == "newcomer" else None
    if not newcomer:
        ann.client.send(Rematch())
    network.run(2)
    cat.unplugged = False
    network.run(2)
    assert (cat.client.match.world.winner, cat.client.phase) == (0, Phase.LOBBY)
    if newcomer:
        assert (newcomer.client.match, newcomer.client.me.hero) == (None, "wren")


def test_a_rematch_does_not_wait_for_ever(hasty):
    network = VirtualNetwork()
    ann, bob, cat = start_match(network, 3)
    cat.unplugged = True
    surrender(network, bob)
    ann.client.send(Rematch())
    network.run(11)
    assert ann.client.phase is Phase.LOBBY


def test_whoever_waits_for_a_number_of_players_is_ready_once_they_are_there():
    network = VirtualNetwork()
    ann = enter(network, "Ann")
    enter(network, "Script", players=2)
    network.run(1)
    assert ann.client.phase is Phase.LOBBY
    ann.client.send(Pick(0, "", True))
    network.run(1)
    assert ann.client.phase is Phase.LIVE


def test_leaving_before_the_welcome_has_come_frees_the_seat_at_once():
    network = VirtualNetwork()
    node = join(network, "Ann", Conditions(delay_ms=30))
    assert network.run(1, until=lambda: network.relay.sessions)
    node.leave()
    network.run(0.2)
    assert not network.relay.sessions


def test_a_late_join_from_a_crashed_process_does_not_cost_its_successor_the_seat():
    network = VirtualNetwork()
    start_match(network, 1)[0].dead = True
    crashed = join(network, "p0", Conditions(delay_ms=100))
    network.run(0.21)  # its JOIN is on the way
    crashed.dead = True
    successor = enter(network, "p0")
    network.run(3)
    assert successor.client.phase is Phase.LIVE


def test_visitors_to_a_running_match_do_not_use_up_its_seats():
    network = VirtualNetwork()
    first, _ = start_match(network, 2)
    first.leave()
    for number in range(12):
        visitor = enter(network, f"v{number}")
        assert visitor.client.match.seat != 0
        visitor.leave()
        network.run(0.1)
    assert enter(network, "p0").client.match.seat == 0


def test_one_address_that_opens_and_leaves_rooms_keeps_nobody_out():
    network = VirtualNetwork(limits=Limits(max_rooms=6, max_per_address=4))
    for number in range(20):
        node = from_host(network, join(network, "x", room=f"r{number}", players=1), "flooder")
        network.run(2.1)
        assert node.client.phase is Phase.LIVE
        node.leave()
    network.run(1)
    assert len(network.relay.rooms) == 4
    assert {enter(network, "Ann", room=f"a{n}").client.phase for n in range(6)} == {Phase.LOBBY}


def test_coming_and_going_does_not_multiply_the_allowance_of_chat():
    network = VirtualNetwork(limits=Limits(max_per_address=400))
    enter(network, "Ann")
    admitted = 0
    for _ in range(60):
        visitor = from_host(network, join(network, "Eye", spectate=True), "pest")
        network.run(0.05)
        admitted += visitor.client.phase is Phase.LOBBY
        visitor.leave()
    assert admitted <= 31


def test_a_locked_match_that_everyone_has_left_does_not_block_its_name():
    network = VirtualNetwork()
    start_match(network, 1, password="sesame")[0].leave()
    assert enter(network, "Bob").client.phase is Phase.LOBBY


def test_forbidding_spectators_outlives_the_relay(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    (owner,) = start_match(network, 1)
    owner.client.send(Configure("normal", spectators=False))
    network.run(1)
    network.kill_relay()
    network.start_relay()
    assert "no spectators" in enter(network, "Eye", spectate=True).client.failure
    network.kill_relay()


def test_a_room_that_closed_while_its_disk_was_read_only_leaves_no_journal(tmp_path, monkeypatch):
    network, disk = VirtualNetwork(home=tmp_path), FaultyDisk(monkeypatch, tmp_path)
    ann = enter(network, "Ann")
    disk.fault = "read-only"
    ann.leave()
    network.run(2)
    disk.fault = None
    network.run(1)
    assert not list(tmp_path.rglob("*.journal"))
    network.kill_relay()


def test_a_flood_of_costly_datagrams_is_dropped_unread(monkeypatch):
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    read = []
    monkeypatch.setattr(network.relay._catch_up, "on_fetch", lambda *request: read.append(request))
    for _ in range(6000):
        send_sealed(network, node, True, wire.FETCH, bytes(1100))
        network.run(1 / 6000)
    assert 0 < len(read) < 80


@pytest.mark.parametrize("last_tick", [449, 450, 451])
def test_a_late_joiner_stops_on_its_last_tick_wherever_the_keyframe_is(last_tick):
    network = VirtualNetwork()
    start_match(network, 1)
    network.run(34)
    late = join(network, "Late")
    late.client.last_tick = last_tick
    network.run(2)
    assert late.client.match.world.tick == last_tick


def test_a_latecomer_is_announced_as_one_and_every_screen_gets_the_name(hasty):
    network = VirtualNetwork()
    ann, bob = start_match(network, 2)
    notices(ann)
    late = enter(network, "Late")
    network.run(1)
    assert notices(ann) == [(NoticeKind.JOINED, "Late"), (NoticeKind.TOOK_OVER, "Late")]
    surrender(network, bob)
    network.run(1)
    late.leave()
    network.run(1)
    assert ann.client.names == bob.client.names == late.client.names
    assert ann.client.names[late.client.match.seat] == "Late"


def test_returning_to_a_match_that_is_over_never_leads_to_another_lobby(hasty):
    network = VirtualNetwork()
    ann, bob, cat = start_match(network, 3)
    cat.dead = True
    surrender(network, bob)
    ann.client.send(Rematch())
    network.run(11)
    assert enter(network, "p2", returning=True).client.failure == "that match is over"


def test_a_change_of_options_takes_the_guests_ready_marks_away_and_says_so():
    network = VirtualNetwork()
    ann, bob = enter(network, "Ann"), enter(network, "Bob")
    bob.client.send(Pick(1, "wren", True))
    network.run(1)
    ann.client.send(Configure("hard", True))
    bob.client.send(Pick(1, "wren", True))  # it crosses the change on its way
    ann.pump()
    network.run(1)
    assert (bob.client.me.ready, topics(bob)[-1]) == (False, NoticeKind.OPTIONS_CHANGED)
    bob.client.send(Pick(1, "wren", True))
    network.run(1)
    assert bob.client.me.ready


def test_everyone_is_told_when_the_log_reaches_its_limit(monkeypatch):
    monkeypatch.setattr("server.match.match.LOG_RESERVE_BYTES", MAX_LOG_BYTES - 50)
    network = VirtualNetwork()
    nodes = start_match(network, 2)
    network.run(8)
    assert all("its log reached the limit" in node.client.failure for node in nodes)
