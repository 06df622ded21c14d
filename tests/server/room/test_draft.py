"""The draft: its order, what it forbids, its timer, and people who come and go."""

import random

import pytest

from game.client.client import Phase
from game.logic.rules import load_rules
from game.protocol import messages as m
from game.protocol.draft import DraftOptions, unavailable
from tests.network import enter, relay_match, send
from tools.simnet.network import VirtualNetwork

HEROES = list(load_rules().heroes)


def drafting(people, bans_each=1, turn_s=30, heroes=10):
    network = VirtualNetwork()
    nodes = [enter(network, f"p{n}") for n in range(people)]
    send(nodes[0], m.Configure("normal", True, draft=DraftOptions(turn_s, bans_each, heroes)))
    for node in nodes:
        node.client.send(m.Pick(node.client.me.seat // 5, "", True))
    network.run(0.5)
    return network, nodes


def lock_in(nodes, hero):
    draft = nodes[0].client.room.draft
    node = next(it for it in nodes if it.client.me.id == draft.ahead[0].member)
    send(node, m.LockIn(len(draft.done), hero), then_s=0.3)


def picks(network):
    return {seat.name: seat.hero for seat in relay_match(network).header.seats if seat.name}


def test_teams_ban_in_turn_and_pick_in_snake_order():
    network, nodes = drafting(5)
    turns = nodes[0].client.room.draft.ahead
    assert [(it.team, it.ban) for it in turns] == [
        *[(0, True), (1, True)],
        *[(team, False) for team in (0, 1, 1, 0, 0)],
    ]
    for hero in HEROES[:7]:
        lock_in(nodes, hero)
    assert relay_match(network).header.options.banned == tuple(HEROES[:2])
    assert picks(network) == dict(zip(("p0", "p1", "p3", "p2", "p4"), HEROES[2:7], strict=True))


def test_a_banned_or_taken_hero_a_stale_turn_and_a_turn_of_another_are_refused():
    network, (ann, bob) = drafting(2)
    send(bob, m.LockIn(0, "ursk"))
    for hero in ("wren", "wren", "", "wren", "ursk", "ursk"):
        lock_in([ann, bob], hero)
    send(bob, m.LockIn(2, "lumi"))
    send(ann, m.Pick(1, "wren", False))
    assert [turn.hero for turn in ann.client.room.draft.done] == ["wren", "", "ursk"]
    assert (ann.client.me.seat, ann.client.me.hero) == (0, "ursk")
    lock_in([ann, bob], "bolt")
    assert picks(network) == {"p0": "ursk", "p1": "bolt"}


def test_time_runs_out_on_no_ban_and_on_the_chosen_hero_if_it_is_still_free():
    network, (ann, bob) = drafting(2, turn_s=3)
    for node in (ann, bob):
        node.client.send(m.Pick(0, "wren", True))
    network.run(1)
    assert ann.client.room.draft.left_s == 2
    assert network.run(12, until=lambda: ann.client.phase is Phase.LIVE)
    assert picks(network) == {"p0": "wren", "p1": ""}
    assert relay_match(network).header.options.banned == ()


@pytest.mark.parametrize("seed", range(3))
def test_everyone_has_a_hero_to_pick_even_when_bans_leave_too_few(seed):
    rng, (network, nodes) = random.Random(seed), drafting(10, bans_each=2)
    while (room := nodes[0].client.room).draft:
        gone = unavailable(room.draft_options, room.draft.done, room.draft.ahead[0].team)
        lock_in(nodes, rng.choice([hero for hero in HEROES[:10] if hero not in gone]))
    header = relay_match(network).header
    for team in (header.seats[:5], header.seats[5:]):
        assert len({seat.hero for seat in team} - set(header.options.banned)) == 5


def test_someone_who_leaves_loses_their_turns_and_a_newcomer_picks_last():
    network, (ann, bob) = drafting(2)
    cat = enter(network, "Cat")
    lock_in([ann], "wren")
    bob.leave()
    network.run(1)
    assert [it.member for it in ann.client.room.draft.ahead] == [ann.client.me.id, cat.client.me.id]
    lock_in([ann, cat], "ursk")
    lock_in([ann, cat], "bolt")
    assert picks(network) == {"p0": "ursk", "Cat": "bolt"}


@pytest.mark.parametrize("message", [m.Remake(), m.Shuffle(), m.Configure("hard", True)])
def test_the_owner_calls_a_draft_off_and_nobody_is_ready(message):
    _, (ann, bob) = drafting(2)
    send(ann, message)
    assert bob.client.room.draft is None
    assert not any(member.ready for member in bob.client.room.members)


def test_no_bot_is_dealt_a_banned_hero():
    _, nodes = drafting(2, bans_each=2)
    for hero in [*HEROES[:4], "", ""]:
        lock_in(nodes, hero)
    assert not {hero.key for hero in nodes[0].client.match.world.heroes} & set(HEROES[:4])
