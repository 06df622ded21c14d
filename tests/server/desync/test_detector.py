"""A client goes wrong, is named and is resynced."""

import re
import zlib

import pytest

from game.client.client import Phase
from game.protocol.handshake import Refusal
from game.protocol.limits import MAX_HISTORY
from game.protocol.messages import (
    NoticeKind,
    Pause,
    ResyncDone,
    Snapshot,
    SnapshotHistory,
    StateHash,
)
from server.desync.detector import MAX_RESYNCS
from server.desync.report_collector import MAX_REPORTS
from server.referee.client import RefereeMode
from tests.network import enter, presence_in, relay_match, settle
from tests.server.faults import (
    add_gold,
    alter,
    false_hashes,
    notices,
    playing,
    surrender,
    tamper,
    until_resynced,
)


def move(world):
    world.structures[5].x += 7


def move_hero(world):
    world.heroes[3].x += 300


def roll(world):
    world.rng ^= 1


@pytest.mark.parametrize("players", [2, 3, 10])
@pytest.mark.parametrize(
    ("change", "field"),
    [(add_gold, r"hero 4 \(\w+\), gold"), (move_hero, r"hero 4 \(\w+\), x"), (roll, "world, rng")],
)
def test_the_desynced_client_is_named_with_tick_and_field_and_the_match_ends_on_equal_hashes(
    hasty, players, change, field
):
    network, nodes = playing(players)
    odd = nodes[players // 2]
    name, bad_tick = odd.request.name, alter(odd, change)
    assert until_resynced(network, odd) < 2
    network.run(3)

    for node in nodes:
        assert notices(node) == [(NoticeKind.DESYNC, name), (NoticeKind.RESYNCED, name)]
    (report,) = network.referee.reports
    who = re.escape(f"{name} (seat {odd.client.match.seat})")
    assert re.search(f"Out of step: {who}, with hash .*\nFirst bad tick: {bad_tick}\n", report.text)
    judge = "the referee" if players == 2 else "the majority"
    right, wrong = re.search(f"{field}: {judge} has (\\d+), {who} has (\\d+)", report.text).groups()
    assert right != wrong
    assert change is not add_gold or int(wrong) - int(right) == 1000

    surrender(network, nodes)
    network.run(3)
    assert {s.client.match.final_hash for s in nodes} == {relay_match(network).result.hash}
    assert len(network.referee.reports) == 1


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_on_a_mobile_link_healing_takes_under_two_seconds_and_loses_no_command(players, seed):
    network, nodes = playing(players, link="mobile", seconds=4, seed=seed)
    odd, ticks = nodes[0], []
    odd.client.after_tick.append(lambda match: ticks.append(match.world.tick))
    network.run(1, until=lambda: odd.client.match.world.tick % 15 == 14)
    alter(odd)
    assert until_resynced(network, odd) < 2
    assert len(settle(network, nodes)) == 1
    assert ticks == list(range(ticks[0], ticks[-1] + 1))
    assert not odd.client.match.stream.commands.in_flight
    assert presence_in(relay_match(network).frames.data, 0) == []


def test_the_majority_resyncs_without_a_referee_and_gathers_no_evidence():
    network, nodes = playing(3, RefereeMode.OFF)
    sent = []
    tamper(nodes[0], lambda message: sent.append(type(message)) or message)
    alter(nodes[0])
    assert until_resynced(network, nodes[0]) < 2
    assert len(settle(network, nodes)) == 1
    assert ResyncDone in sent
    assert SnapshotHistory not in sent


def test_a_majority_does_not_wait_for_a_silent_player_and_still_checks_a_late_one():
    network, nodes = playing(5)
    late = nodes[4]
    late.runs_logic = False
    alter(late, move)
    alter(nodes[0])
    assert until_resynced(network, nodes[0]) < 2
    late.runs_logic = True
    until_resynced(network, late)
    assert len(settle(network, nodes)) == 1
    assert len(network.referee.reports) == 2


def test_two_clients_that_go_wrong_in_different_ways_share_a_report():
    network, nodes = playing(5)
    alter(nodes[1])
    alter(nodes[2], move)
    network.run(5)
    assert len(settle(network, nodes)) == 1
    text = "".join(report.text for report in network.referee.reports)
    assert re.search(r"gold: the majority has \d+, p1 ", text)
    assert re.search(r"structure .*, x: the majority has \d+, p2 ", text)


def test_when_both_of_two_are_wrong_both_get_the_referees_state():
    network, nodes = playing(2)
    viewer = enter(network, "Eye", spectate=True)
    alter(nodes[0])
    alter(nodes[1], roll)
    network.run(4)
    assert len(settle(network, [*nodes, viewer])) == 1
    assert "In step: only the referee" in network.referee.reports[0].text


def test_a_late_dispute_starts_from_the_keyframe_so_that_it_is_settled_in_time():
    network, nodes = playing(2, seconds=65)
    network.referee.step_s = 0.1  # from the first frame it would take over six seconds
    alter(nodes[1])
    assert until_resynced(network, nodes[1]) < 2


def test_a_pause_does_not_hold_up_a_resync():
    network, nodes = playing(3)
    alter(nodes[0])
    network.run(2, until=lambda: relay_match(network).desyncs.mismatches)
    nodes[1].client.send(Pause(True))
    assert until_resynced(network, nodes[0]) < 1


def test_one_against_one_without_a_referee_is_announced_once_and_nobody_is_overwritten():
    network, nodes = playing(2, RefereeMode.OFF)
    worlds = [node.client.match.world for node in nodes]
    alter(nodes[0])
    network.run(25)
    for node, world in zip(nodes, worlds, strict=True):
        assert notices(node) == [(NoticeKind.UNSETTLED, "")]
        assert node.client.match.world is world
        assert (node.client.phase, node.client.desyncs) == (Phase.LIVE, 1)


@pytest.mark.parametrize("players", [2, 3])
def test_a_client_that_keeps_diverging_is_replaced_by_a_bot_and_told_why(players):
    network, (odd, *others) = playing(players)
    odd.client.after_tick.append(lambda match: move(match.world))
    network.run(15)
    assert (odd.client.phase, odd.client.connection.refusal) == (Phase.FAILED, Refusal.EJECTED)
    assert "out of step" in odd.client.failure
    heard = notices(others[0])
    assert heard.count((NoticeKind.RESYNCED, "p0")) == MAX_RESYNCS
    assert (NoticeKind.EJECTED, "p0") in heard
    assert others[0].client.match.world.heroes[0].bot
    assert enter(network, "p0").client.connection.refusal is Refusal.EJECTED
    assert len(settle(network, others)) == 1


def test_desyncs_that_are_far_apart_bench_nobody_and_write_only_so_many_reports(monkeypatch):
    monkeypatch.setattr("server.desync.detector.MAX_RESYNCS_WINDOW_TICKS", 8 * 15)
    network, nodes = playing(3)
    for _ in range(MAX_REPORTS + 1):
        alter(nodes[0])
        network.run(4)
    assert notices(nodes[0]).count((NoticeKind.RESYNCED, "p0")) == MAX_REPORTS + 1
    assert len(network.referee.reports) == MAX_REPORTS


class TestLiars:
    @pytest.mark.parametrize("players", [2, 3])
    @pytest.mark.parametrize("admits_cure", [True, False])
    def test_false_hashes_cost_only_the_liar(self, players, admits_cure):
        network, (liar, *others) = playing(players)
        worlds = [node.client.match.world for node in others]
        tamper(
            liar, lambda m: false_hashes(m) if admits_cure or type(m) is not ResyncDone else None
        )
        network.run(45)
        assert liar.client.connection.refusal is Refusal.EJECTED
        for node, world in zip(others, worlds, strict=True):
            assert node.client.match.world is world
            assert {name for _, name in notices(node)} == {"p0"}
        assert "its hash was false" in network.referee.reports[0].text

    @pytest.mark.parametrize(
        "forged", [None, b"junk", zlib.compress(bytes(20 << 20))], ids=["none", "junk", "bomb"]
    )
    def test_donors_who_withhold_or_forge_the_state_are_passed_over(self, forged):
        def forge(message):
            if isinstance(message, Snapshot):
                return forged and Snapshot(message.tick, forged)
            return message

        network, nodes = playing(4, RefereeMode.OFF)
        for node in nodes[:2]:
            tamper(node, forge)
        alter(nodes[3])
        until_resynced(network, nodes[3])
        assert len(settle(network, nodes)) == 1

    def test_nobody_is_ejected_for_resyncs_that_never_came(self):
        network, nodes = playing(3, RefereeMode.OFF)
        for node in nodes[:2]:
            tamper(node, lambda message: None if isinstance(message, Snapshot) else message)
        alter(nodes[2])
        network.run(60)
        assert nodes[2].client.phase is Phase.LIVE

    def test_healing_does_not_wait_for_evidence_and_the_report_says_what_is_missing(self):
        network, nodes = playing(3)
        for node in nodes[:2]:
            tamper(node, lambda message: None if isinstance(message, SnapshotHistory) else message)
        alter(nodes[2])
        assert until_resynced(network, nodes[2]) < 2
        network.run(12)
        assert "in step sent no snapshots" in network.referee.reports[0].text

    def test_evidence_and_hashes_that_nobody_asked_for_are_not_kept(self):
        network, nodes = playing(3)
        for tick in range(0, 3000, 15):
            nodes[0].client.send(StateHash(tick + 3000, b"soon"))
            nodes[0].client.send(Snapshot(tick, b"x"))
            nodes[0].client.send(ResyncDone(tick))
        nodes[0].client.send(SnapshotHistory(45, bytes(MAX_HISTORY)))
        network.run(10)
        desyncs = relay_match(network).desyncs
        assert len(desyncs.votes.rounds) == 5
        assert not desyncs.mismatches
        assert not network.referee.reports
        assert notices(nodes[1]) == []
