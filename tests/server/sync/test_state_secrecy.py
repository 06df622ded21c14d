"""Under state sync nothing hidden reaches a client by any path, whatever that client asks for."""

import pytest

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.protocol import messages as m
from game.protocol import wire
from game.protocol.codec import encode
from game.protocol.handshake import Refusal
from server.referee.client import RefereeMode
from tests.network import enter, relay_match, start_match, topics
from tools.simnet.map_hack import hidden_enemies
from tools.simnet.network import VirtualNetwork
from tools.simnet.view_oracle import ViewOracle


def bodies_sent_to(network, node):
    """A list that grows with the kind and the decrypted body of each datagram."""
    sent = []

    def tap(data, client, up):
        if client == node.address and not up:
            sent.append((data[0], network.body_of(data, client, up)))

    network.taps.append(tap)
    return sent


def second_window(network, name, player, **request):
    node = network.join(JoinRequest(name, **request), load_rules(), player=player)
    network.run(0.5)
    return node


@pytest.mark.parametrize(("sync", "found"), [("optimistic", 5), ("state", 0)])
def test_a_client_that_draws_all_it_has_finds_hidden_enemies_only_under_frame_sync(sync, found):
    network = VirtualNetwork()
    (cheat,) = start_match(network, 1, sync=sync)
    network.run(1)
    assert len(hidden_enemies(cheat.client)) == found


def test_what_a_hidden_enemy_does_and_says_changes_no_byte_that_a_player_is_sent():
    def sent_to_ann(bob_acts):
        network = VirtualNetwork(referee=RefereeMode.LIVE)
        ann, bob = start_match(network, 2, sync="state")
        sent = bodies_sent_to(network, ann)
        for step in range(8 * bob_acts):
            network.at(0.2 * step + 1, lambda step=step: act(bob.client, step))
        network.run(3)
        return sent, bytes(relay_match(network).frames.data)

    def act(client, step):
        client.issue(Command(CommandKind.MOVE, 100_000 + 1000 * step, 20_000))
        client.issue(Command(CommandKind.PING, 90_000, 30_000, slot=step % 5))
        client.send(m.Say("go top", team_only=True))

    (quiet, quiet_log), (busy, busy_log) = sent_to_ann(False), sent_to_ann(True)
    assert len(busy_log) > len(quiet_log)
    assert [body for kind, body in quiet if kind == wire.UPDATES and body]
    assert quiet == busy


def test_a_client_gets_no_seed_log_or_state_and_cannot_end_the_match_to_get_them():
    network = VirtualNetwork(referee=RefereeMode.ON)
    ann, cheat = start_match(network, 2, sync="state", seed=7)
    network.run(2.5)
    match, connection = relay_match(network), cheat.client.connection
    sent = bodies_sent_to(network, cheat)
    for node, claim in ((ann, b"a"), (cheat, b"b")):
        node.client.connection.send(m.StateHash(30, claim))
        node.client.connection.send(m.Finished(30, b"h", 1))
    for source in (wire.LOG_SOURCE, match.keyframes.offer.tick):
        wanted = wire.FETCH_BODY.pack(match.number, source) + wire.RANGE.pack(0, 1000)
        connection.send_datagram(wire.FETCH, wanted)
    network.run(5)
    assert [len(body) for kind, body in sent if kind == wire.FETCHED] == [
        wire.FETCHED_BODY.size
    ] * 2
    assert all(len(body) < 200 for kind, body in sent if kind == wire.SEGMENT)
    assert not match.over and not cheat.client.desyncs
    start = enter(network, "p1", returning=True).client.match.stream.start
    assert (start.header.seed, start.log_size, start.keyframe) == (0, 0, None)
    assert match.header.seed >= 2**32  # not the one that the room's owner asked for
    assert encode(match.header.seed) not in encode(start)


def test_a_spectator_is_held_back_by_the_owners_delay_which_a_pause_does_not_use_up():
    network = VirtualNetwork()
    ann = enter(network, "Ann", sync="state")
    ann.client.send(m.Configure("normal", True, spectator_delay_s=10))
    ann.client.send(m.Pick(0, "", True))
    network.run(1)
    early = second_window(network, "early", "Ann", spectate=True)
    assert (early.client.phase, early.client.match.tick) == (Phase.LIVE, 0)
    early.leave()
    network.run(11)
    ann.client.send(m.Configure("normal", True, spectator_delay_s=300))  # too late
    ann.client.send(m.Pause(True))
    spectator = second_window(network, "late", "Ann", spectate=True).client.match
    network.run(15)
    assert spectator.tick == relay_match(network).frames.tick - 10 * 15 > 0
    assert spectator.newest == ViewOracle(network, load_rules()).view(spectator.tick, None)


def test_only_a_player_can_share_a_teams_view_and_it_follows_them_to_the_other_team():
    network = VirtualNetwork()
    ann, bob = enter(network, "Ann", sync="state"), enter(network, "Bob")
    coach = enter(network, "Coach", spectate=True).client
    spy = second_window(network, "Spy", "Bob", spectate=True).client
    coach.send(m.ShareView(spy.me.id))
    ann.client.send(m.ShareView(spy.me.id))
    bob.client.send(m.ShareView(coach.me.id))
    network.run(0.5)
    ann.client.send(m.ShareView(coach.me.id))
    network.run(0.5)
    assert (coach.me.view, spy.me.view) == (1, None)
    bob.client.send(m.Pick(0, "", True))
    ann.client.send(m.Pick(1, "", True))
    network.run(1)
    assert (coach.match.team, spy.match.team) == (0, None)
    assert coach.match.newest == bob.client.match.newest


def test_a_player_who_leaves_comes_back_only_to_the_same_team_whatever_their_name():
    network = VirtualNetwork()
    ann, _ = start_match(network, 2, sync="state")
    ann.leave()
    assert second_window(network, "Not Ann", "p0").client.match.team == 0
    assert second_window(network, "Nor this", "p0", spectate=True).client.match.team is None


def test_a_stranger_takes_a_bots_hero_unasked_only_on_a_team_of_bots():
    network = VirtualNetwork()
    (ann,) = start_match(network, 1, sync="state", seed=None)
    bob, cy = (second_window(network, name, name) for name in ("Bob", "Cy"))
    assert bob.client.match.seat == 5
    assert (cy.client.match.seat, cy.client.match.team, cy.client.me.wants_seat) == (None, None, 1)
    assert m.NoticeKind.WANTS_SEAT in topics(ann)
    bob.client.send(m.ShareView(cy.client.me.id))
    network.run(1)
    assert (cy.client.match.seat, cy.client.phase) == (6, Phase.LIVE)
    assert not cy.client.match.newest.heroes[6].bot
    assert cy.client.match.newest == bob.client.match.newest
    ann.client.send(m.Configure("normal", False))
    network.run(0.5)
    assert second_window(network, "Di", "Di").client.connection.refusal is Refusal.BEGUN


@pytest.mark.parametrize("choose_seat", [False, True])
def test_nobody_joins_against_a_player_who_chose_the_seed(choose_seat):
    network = VirtualNetwork()
    (ann,) = start_match(network, 1, sync="state", seed=7)
    bob = second_window(network, "Bob", "Bob", choose_seat=choose_seat).client
    assert relay_match(network).header.seed == 7
    assert bob.room.bot_seats == (1, 2, 3, 4)
    bob.send(m.TakeSeat(5))
    network.run(0.5)
    assert bob.me.seat is None
    ann.client.send(m.ShareView(bob.me.id))
    network.run(0.5)
    assert bob.me.seat == 1


def test_a_latecomer_whom_nobody_lets_in_has_a_seat_in_the_next_match(hasty):
    network = VirtualNetwork()
    ann, _ = start_match(network, 2, sync="state")
    cy = enter(network, "Cy")
    ann.client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(5, until=lambda: ann.client.phase is Phase.ENDED)
    ann.client.send(m.Rematch())
    assert network.run(2, until=lambda: cy.client.phase is Phase.LOBBY)
    assert cy.client.me.seat is not None


def test_a_shared_view_ends_when_the_player_who_shared_it_gives_up_the_seat():
    network = VirtualNetwork()
    ann, _ = start_match(network, 2, sync="state")
    coach = enter(network, "Coach", spectate=True).client
    ann.client.send(m.ShareView(coach.me.id))
    assert network.run(2, until=lambda: coach.match and coach.match.team == 0)
    (room,) = network.relay.rooms.values()
    ann.leave()
    network.run(0.1)
    room.roster.members.remove(room.roster.in_seat(0))  # as when a latecomer's seat is given away
    room.roster.changed = True
    assert network.run(2, until=lambda: coach.match.team is None)
