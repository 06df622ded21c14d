import pytest

from game.client.client import Phase
from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind, decode
from game.protocol.messages import NoticeKind, Pause, PauseInfo
from server.log.frame_log import COMMANDS_PER_FRAME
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
from tools.simnet.network import VirtualNetwork


@pytest.fixture
def network():
    return VirtualNetwork()


def test_frames_close_fifteen_times_a_second_without_drift_and_wait_for_nobody(network):
    healthy, silent = start_match(network, 2)
    healthy.runs_logic, silent.unplugged = False, True
    network.run(1)
    frames = relay_match(network).frames
    before = frames.tick
    network.run(600)
    assert frames.tick - before == 9000
    assert healthy.report.longest_wait_s == pytest.approx(1 / 15, abs=0.001)
    assert frames_of(frames.data)[-1] == ()


def test_commands_apply_exactly_once_and_in_order_on_a_link_that_does_everything_wrong(network):
    hostile = Conditions(60, 55, 15, burst_percent=3, duplicate_percent=20, reorder_percent=20)
    nodes = start_match(network, 3, hostile, autoplay=True)
    sent = [record_commands(node) for node in nodes]
    network.run(40)
    assert len(settle(network, nodes)) == 1
    for node, commands in zip(nodes, sent, strict=True):
        assert len(commands) > 100
        assert commands_in(relay_match(network).frames.data, node.client.match.seat) == commands


def test_a_burst_of_commands_is_spread_over_frames_and_none_is_lost(network):
    (node,) = start_match(network, 1)
    for item in range(1, 13):
        node.client.issue(Command(CommandKind.BUY, target=item))
    network.run(2)
    log = relay_match(network).frames.data
    assert [decode(data, 0)[0].target for data in commands_in(log, 0)] == list(range(1, 13))
    assert max(map(len, frames_of(log))) == COMMANDS_PER_FRAME


def test_five_hundred_clicks_in_a_stall_collapse_to_the_last(network):
    node, _ = start_match(network, 2)
    node.unplugged = True
    for click in range(1, 501):
        node.client.issue(Command(CommandKind.MOVE, click * 100, 50_000))
        network.run(0.006)
        node.pump()
    node.unplugged = False
    network.run(3)
    log = relay_match(network).frames.data
    moves = [decode(data, 0)[0].x for data in commands_in(log, 0)]
    assert len(moves) <= 17
    assert moves[-1] == 50_000
    assert max(map(len, frames_of(log))) <= COMMANDS_PER_FRAME


def test_a_bot_takes_a_silent_players_hero_on_one_tick_for_all_and_hands_it_back(network):
    nodes = start_match(network, 3, "awful", autoplay=True)
    gone, seat = nodes[1], nodes[1].client.match.seat
    flips = [[] for _ in nodes]
    for node, seen in zip(nodes, flips, strict=True):
        node.client.after_tick.append(
            lambda match, seen=seen: seen.append(match.world.heroes[seat].bot)
        )
    network.run(3)
    left_at, gone.unplugged = relay_match(network).frames.tick, True
    network.run(8)
    gone.unplugged = False
    network.run(5)
    assert len(settle(network, nodes)) == 1
    (left, first), (returned, second) = presence_in(relay_match(network).frames.data, seat)
    assert (first, second) == (False, True)
    assert left - left_at == pytest.approx(75, abs=4)
    assert {sum(seen) for seen in flips} == {returned - left}
    assert topics(nodes[0])[-2:] == [NoticeKind.ABSENT, NoticeKind.RETURNED]


def test_with_everyone_gone_a_match_stands_still_for_ten_minutes_and_is_then_closed(network):
    (node,) = start_match(network, 1)
    node.dead = True
    network.run(590)
    assert relay_match(network).frames.tick < 80
    back = enter(network, "p0")
    network.run(2)
    assert back.client.phase is Phase.LIVE
    assert back.client.match.world.tick > 90
    back.dead = True
    network.run(640)
    assert not network.relay.rooms
    assert enter(network, "p0", returning=True).client.failure == "that match is over"


def test_a_relay_that_wakes_two_hours_later_sends_no_burst_and_drops_nobody(network):
    nodes = start_match(network, 2)
    frames = relay_match(network).frames
    before = frames.tick
    network.relay_clock_jump_s += 7200
    network.run(2)
    assert frames.tick - before < 40
    assert presence_in(frames.data, 0) == presence_in(frames.data, 5) == []
    assert {node.client.phase for node in nodes} == {Phase.LIVE}


def test_a_desync_is_told_to_the_room_with_the_desynced_players_name(network):
    nodes = start_match(network, 3)
    network.run(2)
    assert [node.client.desyncs for node in nodes] == [0, 0, 0]
    nodes[2].client.match.world.heroes[0].gold += 1
    network.run(4)
    for node in nodes:
        notices = [
            news for news in node.client.take_notifications() if news.kind is NoticeKind.DESYNC
        ]
        assert [notice.name for notice in notices] == ["p2"]


class TestPauses:
    def test_a_pause_stops_the_frames_and_discards_input(self, network):
        ann, bob = start_match(network, 2)
        ann.client.send(Pause(True))
        network.run(1)
        tick = bob.client.match.world.tick
        network.run(20)
        assert (bob.client.room.pause.by, bob.client.match.world.tick) == ("p0", tick)
        assert not bob.client.issue(Command(CommandKind.STOP))
        assert not bob.client.reconnecting
        ann.client.send(Pause(False))
        network.run(5)
        assert bob.client.match.world.tick > tick + 20
        assert presence_in(relay_match(network).frames.data, 5) == []

    def test_others_may_resume_only_after_five_seconds_and_are_told_so(self, network):
        ann, bob = start_match(network, 2)
        ann.client.send(Pause(True))
        for wait_s, told in ((1, NoticeKind.TOO_SOON_TO_RESUME), (4, NoticeKind.RESUMED)):
            network.run(wait_s)
            bob.client.send(Pause(False))
            network.run(0.5)
            assert topics(bob)[-1] is told

    def test_a_pause_shows_its_timers_and_ends_with_a_countdown(self, network):
        ann, bob = start_match(network, 2)
        ann.client.send(Pause(True))
        network.run(2.5)
        assert bob.client.room.pause == PauseInfo("p0", 118, 3, 0)
        tick = bob.client.match.world.tick
        ann.client.send(Pause(False))
        network.run(0.5)
        for countdown_s in (3, 2, 1):
            assert bob.client.room.pause.countdown_s == countdown_s
            assert bob.client.match.world.tick == tick
            network.run(1)
        assert (bob.client.paused, bob.client.match.world.tick > tick) == (False, True)

    def test_each_player_has_three_pauses_of_two_minutes(self, network):
        ann, _ = start_match(network, 2)
        for allowed in (True, True, True, False):
            ann.client.send(Pause(True))
            network.run(119 if allowed else 1)
            assert ann.client.paused is allowed
            network.run(2)
            assert not ann.client.paused
        assert topics(ann)[-1] is NoticeKind.NO_PAUSES_LEFT

    def test_someone_alone_with_bots_pauses_freely(self, network):
        (ann,) = start_match(network, 1)
        ann.client.send(Pause(True))
        network.run(900)
        assert ann.client.paused
