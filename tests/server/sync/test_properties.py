"""What sets each scheme apart."""

import pytest

from game.client.link_model import PROFILES, Conditions
from game.logic.model.commands import Command, CommandKind
from game.protocol.messages import NoticeKind
from game.protocol.turns.strict import INPUT_DELAY_TURNS
from tests.network import presence_in, relay_match, start_match, topics
from tools.simnet import lookahead_cheat
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import keep_clicking, seat_all

SLOW = Conditions(delay_ms=250)


def room(sync, links):
    network = VirtualNetwork()
    nodes = seat_all(network, [PROFILES.get(link, link) for link in links], sync=sync)
    for node in nodes:
        node.runs_logic = False
        keep_clicking(node)
    network.run(2)
    return network, nodes


def tick_hz(network, node, seconds=6):
    stream = node.client.match.stream
    before = stream.newest_tick
    network.run(seconds)
    return (stream.newest_tick - before) / seconds


def test_one_slow_player_stalls_everyone_under_strict_and_is_named():
    network, (*healthy, slow) = room("strict", ["lan", "lan", SLOW])
    assert tick_hz(network, healthy[0]) < 7
    for node in healthy:
        assert node.report.longest_wait_s > 0.3
        assert node.client.waiting_for == (slow.client.match.seat,)
        assert not node.client.reconnecting


def test_one_slow_player_stalls_nobody_under_optimistic():
    network, (*healthy, _) = room("optimistic", ["lan", "lan", SLOW])
    assert tick_hz(network, healthy[0]) == pytest.approx(15, abs=0.2)
    for node in healthy:
        assert node.report.longest_wait_s < 0.07
        assert node.client.waiting_for == ()


def test_strict_delays_every_command_by_its_set_turns_even_on_a_cable():
    network = VirtualNetwork()
    ann, _ = start_match(network, 2, sync="strict")
    network.run(1)
    stream = ann.client.match.stream
    issued_on = stream.newest_tick
    ann.client.issue(Command(CommandKind.STOP))
    assert network.run(1, until=lambda: ann.report.latencies_s)
    assert stream.newest_tick == issued_on + 1 + INPUT_DELAY_TURNS
    assert ann.client.waiting_for == ()


@pytest.mark.parametrize("sync", ["strict", "committed", "pipelined"])
def test_a_silent_player_stops_the_match_until_a_bot_takes_the_seat(sync):
    network, (ann, bob) = room(sync, ["lan", "lan"])
    bob.unplugged = True
    network.run(0.5)
    assert tick_hz(network, ann, 4) == 0
    assert ann.client.waiting_for == (5,)
    network.run(1.5)
    assert tick_hz(network, ann, 2) == pytest.approx(15, abs=0.5)
    assert (ann.client.waiting_for, ann.client.match.sync.forfeited) == ((), ())
    assert NoticeKind.ABSENT in topics(ann)
    assert [here for _, here in presence_in(relay_match(network).frames.data, 5)] == [False]


def test_a_cheat_that_waits_for_the_rivals_input_copies_it_under_strict_and_stalls_nobody():
    gain = lookahead_cheat.measure("strict", "wifi", reaction=0, seconds=5)
    assert (gain.copied_percent, gain.tick_hz) == (100, 15)


@pytest.mark.parametrize("sync", ["committed", "pipelined"])
def test_the_same_cheat_waits_in_vain_once_inputs_are_committed(sync):
    assert lookahead_cheat.measure(sync, "wifi", reaction=0, seconds=15).copied_percent == 0


def test_under_pipelined_a_late_commitment_still_answers_sooner_than_an_honest_one():
    gain = lookahead_cheat.measure("pipelined", "mobile", reaction=3, seconds=5)
    assert gain.copied_percent == 100
    assert gain.depth > 3


def test_pipelined_holds_15_hz_on_mobile_where_committed_cannot():
    rates = {}
    for sync in ("pipelined", "committed"):
        network, nodes = room(sync, ["mobile"] * 10)
        rates[sync] = tick_hz(network, nodes[0])
    assert rates["pipelined"] == pytest.approx(15, abs=0.2)
    assert rates["committed"] < 5


def test_repeats_stop_choking_a_narrow_link_once_its_queue_is_noticed():
    network, nodes = room("pipelined", ["lan"] * 9 + [Conditions(20, 5, rate_kbps=128)])
    assert network.run(15, until=lambda: nodes[-1].client.connection.congestion.congested)
    assert tick_hz(network, nodes[0], 12) > 10


def test_the_pipelines_depth_follows_the_round_trip_up_and_down():
    network, (ann, bob) = room("pipelined", ["lan", "lan"])
    depths = []
    for delay_ms in (0.5, 50, 100, 0.5):
        bob.up.conditions = bob.down.conditions = Conditions(delay_ms)
        network.run(25)
        depths.append(len(ann.client.match.sync.verifier.turns))
        assert tick_hz(network, ann, 2) == pytest.approx(15, abs=0.5)
    assert depths == [1, 5, 9, 1]
