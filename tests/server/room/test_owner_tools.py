"""Shuffling, starting without a guest, remaking, and the evening's tally."""

from typing import get_args

import pytest

from game.client.client import Phase
from game.logic.model.commands import Command, CommandKind
from game.protocol import messages as m
from game.protocol.limits import SyncScheme
from game.protocol.match_options import MatchOptions, team_seats
from server.room.tally import MAX_ROWS, Tally
from tests.network import enter, relay_match, send, start_match, topics
from tools.simnet.network import VirtualNetwork


def teams(node):
    members = node.client.room.members
    return {frozenset(it.name for it in members if it.seat // 5 == team) for team in (0, 1)}


@pytest.mark.parametrize(
    ("people", "sizes", "split"), [(4, (2, 2), [2, 2]), (7, (5, 5), [3, 4]), (4, (1, 4), [1, 3])]
)
def test_each_shuffle_gives_other_teams_as_even_as_the_seats_allow(people, sizes, split):
    network, options = VirtualNetwork(), MatchOptions(seats=team_seats(*sizes))
    owner, *_ = (enter(network, f"p{n}", options=options) for n in range(people))
    network.run(0.5)
    for _ in range(5):
        before = teams(owner)
        send(owner, m.Shuffle())
        assert teams(owner) != before
        assert sorted(map(len, teams(owner))) == split
        seats = {it.seat for it in owner.client.room.members}
        assert len(seats) == people and seats <= set(options.open_seats())


def test_a_pick_that_crosses_a_shuffle_keeps_its_hero_but_not_its_team_or_ready_mark():
    network = VirtualNetwork()
    ann, bob, _ = (enter(network, name) for name in ("Ann", "Bob", "Cat"))
    send(ann, m.Shuffle())
    seat = bob.client.me.seat
    bob.client.connection.send(m.Pick(1 - seat // 5, "wren", True, revision=0))
    network.run(0.5)
    assert (bob.client.me.seat, bob.client.me.hero, bob.client.me.ready) == (seat, "wren", False)


def test_a_guest_has_none_of_the_owners_tools():
    network = VirtualNetwork()
    ann, bob = enter(network, "Ann"), enter(network, "Bob")
    for message in (m.Shuffle(), m.StartNow()):
        send(bob, message)
    assert (ann.client.phase, ann.client.room.revision) == (Phase.LOBBY, 0)
    send(ann, m.StartNow())
    send(bob, m.Remake())
    assert ann.client.phase is Phase.LIVE


def test_the_owner_starts_without_a_guest_who_keeps_the_seat():
    network = VirtualNetwork()
    ann, bob, cat = (enter(network, name) for name in ("Ann", "Bob", "Cat"))
    send(bob, m.Pick(1, "ursk", True))
    send(ann, m.StartNow(), then_s=1)
    assert {node.client.phase for node in (ann, bob, cat)} == {Phase.LIVE}
    assert [it.name for it in relay_match(network).header.seats if it.idle] == ["Cat"]
    assert topics(bob).count(m.NoticeKind.STARTED_WITHOUT) == 1
    heroes = ann.client.match.world.by_seat
    assert [heroes[node.client.me.seat].bot for node in (ann, bob, cat)] == [False, False, True]
    cat.client.issue(Command(CommandKind.STOP))
    network.run(0.5)
    assert not heroes[cat.client.me.seat].bot


@pytest.mark.parametrize("sync", get_args(SyncScheme))
def test_a_remake_leads_to_the_lobby_counts_for_nobody_and_the_next_match_runs(sync):
    network = VirtualNetwork()
    ann, bob = start_match(network, 2, sync=sync)
    first = ann.client.match.header.match_id
    send(bob, m.Pause(True))
    send(ann, m.Remake())
    assert ann.client.phase is bob.client.phase is Phase.LOBBY
    assert (topics(bob)[-1], bob.client.room.tally) == (m.NoticeKind.REMADE, ())
    for team, node in enumerate((ann, bob)):
        send(node, m.Pick(team, "", True), then_s=1)
    assert bob.client.match.header.match_id != first
    assert bob.client.phase is Phase.LIVE and bob.client.match.tick > 5


def test_the_tally_follows_people_across_teams_and_a_restart_of_the_relay(hasty, tmp_path):
    network = VirtualNetwork(home=tmp_path)
    ann, bob = start_match(network, 2)

    def lose(node):
        node.client.issue(Command(CommandKind.SURRENDER, slot=1))
        assert network.run(5, until=lambda: ann.client.room.phase is m.RoomPhase.ENDED)
        return sorted((it.name, it.wins, it.losses) for it in ann.client.room.tally)

    assert lose(bob) == [("p0", 1, 0), ("p1", 0, 1)]
    network.kill_relay()
    network.start_relay()
    send(ann, m.Rematch(), then_s=4)
    send(ann, m.Pick(1, "", True))
    send(bob, m.Pick(0, "", True), then_s=1)
    assert lose(bob) == [("p0", 2, 0), ("p1", 0, 2)]
    network.kill_relay()


def test_the_tally_forgets_those_who_played_longest_ago():
    tally = Tally()
    for match in range(1, 2 * MAX_ROWS):
        tally.count(match, ["Host", f"guest {match}"], winner=0)
    assert len(tally.rows) == MAX_ROWS
    assert m.TallyRow("Host", 2 * MAX_ROWS - 1, 0) in tally.rows
