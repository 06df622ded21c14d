"""A latecomer chooses among the bots' seats."""

from typing import get_args

import pytest

from game.client.client import Phase
from game.logic.model.commands import Command, CommandKind
from game.protocol import messages as m
from game.protocol.limits import LockstepScheme
from game.protocol.match_options import MatchOptions, team_seats
from tests.network import commands_in, enter, relay_match, send, start_match, topics
from tools.simnet.network import VirtualNetwork


def arrive(players=2, **request):
    network = VirtualNetwork()
    nodes = start_match(network, players, **request)
    late = enter(network, "Late", choose_seat=True)
    network.run(0.5)
    return network, late, *nodes


@pytest.mark.parametrize("sync", get_args(LockstepScheme))
def test_the_bot_plays_on_until_the_latecomer_has_chosen(sync):
    network, late, ann, _ = arrive(sync=sync)
    assert (late.client.me.seat, late.client.room.bot_seats) == (None, (1, 2, 3, 4, 6, 7, 8, 9))
    send(late, m.TakeSeat(5))
    assert late.client.me.seat is None
    send(late, m.TakeSeat(8), then_s=2)
    assert late.client.match.seat == 8 and late.client.issue(Command(CommandKind.STOP))
    network.run(1)
    assert len(commands_in(relay_match(network).frames.data, 8)) == 1
    assert (ann.client.names[8], topics(ann)[-1]) == ("Late", m.NoticeKind.TOOK_OVER)
    send(late, m.TakeSeat(1))
    assert late.client.me.seat == 8


def test_a_closed_seat_is_not_on_offer_and_the_last_seat_needs_no_choice():
    _, late, *_ = arrive(options=MatchOptions(seats=team_seats(2)))
    send(late, m.TakeSeat(2))
    assert (late.client.me.seat, late.client.room.bot_seats) == (None, (1, 6))
    _, late, *_ = arrive(3, options=MatchOptions(seats=team_seats(2)))
    assert (late.client.phase, late.client.match.seat) == (Phase.LIVE, 6)


def test_under_state_sync_a_team_of_bots_is_open_to_anyone():
    _, late, _ = arrive(1, sync="state", seed=None)
    assert late.client.match.team is None
    send(late, m.TakeSeat(7))
    assert (late.client.match.seat, late.client.match.team) == (7, 1)


def test_under_state_sync_only_the_chosen_team_is_asked_and_can_agree():
    _, late, ann, bob = arrive(sync="state")
    send(late, m.TakeSeat(8))
    assert [m.NoticeKind.WANTS_SEAT in topics(it) for it in (ann, bob)] == [False, True]
    send(ann, m.ShareView(late.client.me.id))
    assert (late.client.me.asked_seat, late.client.match.team) == (8, None)
    send(bob, m.ShareView(late.client.me.id))
    assert (late.client.match.seat, late.client.match.team) == (8, 1)


@pytest.mark.parametrize("let_in", [False, True])
def test_a_latecomer_who_reports_other_rules_is_still_sent_the_chosen_seat(let_in):
    network, late, ann = arrive(1, sync="state", seed=None)
    send(late, m.HasRules(b"other"))
    if let_in:
        send(ann, m.ShareView(late.client.me.id))
    else:
        send(late, m.TakeSeat(7))
    seat = late.client.me.seat
    assert late.client.match.seat == seat and late.client.issue(Command(CommandKind.STOP))
    network.run(1)
    assert len(commands_in(relay_match(network).frames.data, seat)) == 1
