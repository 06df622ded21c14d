"""How a match ends when its players disagree, and what the referee adds."""

import logging

import pytest

from game.client.client import Phase
from game.logic.model.commands import Command, CommandKind
from game.protocol.messages import Finished, NoticeKind, Rematch, RoomPhase
from server.referee.client import RefereeMode
from tests.network import relay_match, settle
from tests.server.faults import alter, notices, playing, surrender, tamper, until_resynced, win


def false_winner(message):
    if isinstance(message, Finished):
        return Finished(message.tick, b"lie", 1 - message.winner)
    return message


@pytest.mark.parametrize("players", [2, 3])
def test_a_client_that_alone_sees_a_victory_is_resynced_and_plays_on(players):
    network, nodes = playing(players)
    alter(nodes[0], win(0))
    assert network.run(1, until=lambda: nodes[0].client.phase is Phase.ENDED)
    assert until_resynced(network, nodes[0]) < 2
    network.run(3)
    assert {node.client.phase for node in nodes} == {Phase.LIVE}
    assert len(settle(network, nodes)) == 1
    assert "world, winner" in network.referee.reports[0].text


@pytest.mark.parametrize("players", [2, 3])
def test_a_client_that_misses_the_end_is_given_the_final_state(hasty, players):
    network, nodes = playing(players)
    network.run(1, until=lambda: nodes[1].client.match.world.tick % 15 == 1)
    alter(nodes[1], lambda world: setattr(world.teams[0], "next_vote_tick", 10**6))
    surrender(network, nodes)
    network.run(5)
    assert {s.client.match.final_hash for s in nodes} == {relay_match(network).result.hash}


def test_the_referee_settles_one_against_one_on_the_result(hasty):
    network, nodes = playing(2)
    tamper(nodes[0], false_winner)
    surrender(network, nodes)
    network.run(4)
    result = relay_match(network).result
    assert (result.winner, result.hash) == (1, nodes[1].client.match.final_hash)


@pytest.mark.parametrize("referee", [RefereeMode.OFF, RefereeMode.ON], ids=["none", "frozen"])
def test_without_a_ruling_one_against_one_ends_with_no_result_and_a_rematch_works(hasty, referee):
    network, nodes = playing(2, referee)
    if network.referee:
        network.referee.step_s = 10**6
    tamper(nodes[0], false_winner)
    surrender(network, nodes)
    assert network.run(40, until=lambda: nodes[1].client.room.phase is RoomPhase.ENDED)
    assert relay_match(network).result is None
    assert (NoticeKind.NO_RESULT, "") in notices(nodes[1])
    nodes[1].client.send(Rematch())
    network.run(1)
    assert nodes[0].client.phase is Phase.LOBBY


@pytest.mark.parametrize("referee", [RefereeMode.ON, RefereeMode.LIVE])
def test_each_result_is_checked_and_each_seats_illegal_commands_counted(hasty, caplog, referee):
    caplog.set_level(logging.INFO)
    network, nodes = playing(2, referee, seconds=0)
    for node in nodes:
        node.client.autoplay = False
    for command in (
        Command(CommandKind.ATTACK, target=9999),
        Command(CommandKind.SELL),
        Command(CommandKind.LEARN),
    ):
        nodes[1].client.issue(command)
    surrender(network, nodes)
    network.run(4)
    assert "the referee confirms that team 1 won" in caplog.text
    assert "illegal commands: seat 0: 0 of 1, seat 5: 2 of 3" in caplog.text
    assert not network.referee.reports


def test_a_live_referee_sees_the_end_though_everyone_leaves_at_once(hasty):
    network, nodes = playing(2, RefereeMode.LIVE, seconds=3)
    match = relay_match(network)
    nodes[0].client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(1, until=lambda: len(match.result_vote.votes) == 2)
    for node in nodes:
        node.leave()
    network.run(2)
    assert match.result == match.result_vote.ruled == match.result_vote.votes[0]


def test_a_result_that_a_majority_made_up_is_found_out():
    network, nodes = playing(1)
    alter(nodes[0], win(0))
    network.run(3)
    (report,) = network.referee.reports
    assert "The room ended because team 0 won" in report.text
    assert "The referee finds that nobody had won" in report.text


def test_a_room_with_other_rules_is_not_judged_and_that_is_said(hasty_players, caplog):
    network, nodes = playing(2)
    alter(nodes[0])
    network.run(3)
    assert caplog.text.count("has other rules than the server") == 1
    assert notices(nodes[0]) == [(NoticeKind.UNSETTLED, "")]


def test_a_room_with_other_rules_still_gets_its_reports(hasty_players):
    network, nodes = playing(3)
    alter(nodes[0])
    network.run(4)
    assert ", gold: " in network.referee.reports[0].text


class TestLive:
    @pytest.mark.parametrize("colluders", [2, 3])
    def test_it_outranks_a_colluding_majority(self, colluders):
        network, nodes = playing(3, RefereeMode.LIVE)
        honest = nodes[2].client.match.world
        for node in nodes[:colluders]:
            alter(node)
        assert until_resynced(network, nodes[0]) < 2
        network.run(3)
        named = {name for topic, name in notices(nodes[2]) if topic is NoticeKind.DESYNC}
        assert named == {f"p{n}" for n in range(colluders)}
        assert (nodes[2].client.match.world is honest) == (colluders == 2)
        assert len(settle(network, nodes)) == 1
        assert all("gold: the referee has" in report.text for report in network.referee.reports)

    def test_a_colluding_majority_cannot_end_the_match(self):
        network, nodes = playing(3, RefereeMode.LIVE)
        for node in nodes[:2]:
            alter(node, win(0))
        network.run(5)
        assert not relay_match(network).over
        assert {node.client.phase for node in nodes} == {Phase.LIVE}

    def test_a_colluding_majority_cannot_change_the_result_afterwards(self, hasty):
        network, nodes = playing(3, RefereeMode.LIVE)
        honest = nodes[2].client.match.world
        surrender(network, nodes)
        assert network.run(3, until=lambda: relay_match(network).over)
        for node in nodes[:2]:
            node.client.send(Finished(honest.tick, b"lie", 0))
        network.run(3)
        assert relay_match(network).result.winner == 1
        assert (NoticeKind.DESYNC, "p2") not in notices(nodes[2])

    @pytest.mark.parametrize("dead", [True, False], ids=["dead", "frozen"])
    def test_without_it_the_majority_resyncs_and_ends_the_match(self, hasty, dead):
        network, nodes = playing(3, RefereeMode.LIVE)
        network.referee.step_s = 10**6
        if dead:
            network.referee.kill()
        alter(nodes[0])
        assert until_resynced(network, nodes[0]) < 3
        surrender(network, nodes)
        network.run(1)
        assert relay_match(network).result.winner == 1

    def test_a_new_referee_catches_up_and_outranks_again(self):
        network, nodes = playing(1, RefereeMode.LIVE)
        network.referee.kill()
        network.run(5)
        network.referee.start()
        network.run(2)
        alter(nodes[0])
        assert until_resynced(network, nodes[0]) < 2


def test_a_dispute_that_a_referee_died_with_goes_to_the_next():
    network, nodes = playing(2)
    network.referee.step_s = 10**6
    alter(nodes[0])
    network.run(3)
    network.referee.kill()
    network.referee.step_s = 0.005
    network.referee.start()
    until_resynced(network, nodes[0], seconds=15)
    assert len(settle(network, nodes)) == 1
