"""A client is cut off, and its room moves on meanwhile."""

from unittest.mock import Mock

import pytest

from game.client.client import Phase
from game.client.io.headless import play_headless
from game.client.link_model import PROFILES, SimulatedLink
from game.logic.rules import load_rules
from game.protocol.messages import Pause, Pick, Remake, Rematch, StartNow
from game.protocol.wire import MAX_SEND_RATE
from server.room.room import PEER_TIMEOUT_S
from tests.network import enter, relay_match, send, sleep, start_match
from tests.server.faults import surrender
from tools.simnet.network import VirtualNetwork

FORGOTTEN_S = PEER_TIMEOUT_S + 3


def test_a_player_who_sleeps_through_a_rematch_is_back_in_the_lobby(hasty):
    network = VirtualNetwork()
    owner, sleeper = nodes = start_match(network, 2)
    surrender(network, nodes)
    network.run(1)
    assert sleeper.client.phase is Phase.ENDED
    sleep(sleeper, FORGOTTEN_S)
    send(owner, Rematch(), FORGOTTEN_S + 2)
    assert sleeper.client.phase is Phase.LOBBY
    assert [member.name for member in owner.client.room.members] == ["p0", "p1"]


def test_a_pause_that_was_asked_for_in_an_outage_does_not_stop_the_next_match():
    network = VirtualNetwork()
    owner, absent = start_match(network, 2)
    absent.unplugged = True
    send(absent, Pause(True), FORGOTTEN_S)
    send(owner, Remake())
    send(owner, StartNow())
    absent.unplugged = False
    network.run(3)
    assert absent.client.match.header == owner.client.match.header
    assert not owner.client.paused


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_a_latecomer_who_sleeps_before_choosing_a_seat_may_still_choose(sync):
    network = VirtualNetwork()
    start_match(network, 1, sync=sync)
    latecomer = enter(network, "Late", choose_seat=True)
    sleep(latecomer, FORGOTTEN_S)
    network.run(FORGOTTEN_S + 2)
    assert (latecomer.client.failure, latecomer.client.me.wants_seat) == ("", True)


@pytest.mark.parametrize("spectate", [False, True])
def test_whoever_sleeps_through_a_change_of_mod_is_offered_it(hasty_folder, spectate):
    network = VirtualNetwork()
    owner, sleeper = enter(network, "Ann"), enter(network, "Bob", spectate=spectate)
    send(owner, StartNow(), 1)
    sleep(sleeper, FORGOTTEN_S + 2)
    send(owner, Remake(), FORGOTTEN_S - 1)
    owner.client.mods.choose(load_rules(hasty_folder))
    network.run(1)
    send(owner, StartNow(), 4)
    assert sleeper.client.phase is Phase.LOBBY and sleeper.client.mods.offer
    sleeper.client.mods.accept()
    assert network.run(10, until=lambda: sleeper.client.phase is Phase.LIVE)
    assert sleeper.client.match.header == relay_match(network).header


@pytest.mark.parametrize("sync", ["optimistic", "strict"])
def test_a_client_that_goes_unheard_across_the_end_still_gets_the_result(hasty, monkeypatch, sync):
    network = VirtualNetwork()
    other, unheard = start_match(network, 2, sync=sync)
    with monkeypatch.context() as outage:
        outage.setattr(unheard, "_send", lambda _: None)
        network.run(7)
        surrender(network, [other])
        network.run(13)
    network.run(3)
    assert (unheard.client.failure, unheard.client.phase) == ("", Phase.ENDED)


def test_a_renewed_connection_forgets_the_old_links_congestion():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "narrow", autoplay=True, sync="state")
    network.run(5)
    node.up, node.down = (SimulatedLink(PROFILES["satellite"], seed) for seed in (1, 2))
    network.run(2)
    assert node.client.connection.congestion.send_rate < MAX_SEND_RATE / 10
    sleep(node, FORGOTTEN_S)
    node.move()
    node.up, node.down = (SimulatedLink(PROFILES["lan"], seed) for seed in (1, 2))
    network.run(FORGOTTEN_S + 3)
    assert node.client.connection.congestion.send_rate == MAX_SEND_RATE


def test_a_player_who_sleeps_while_the_mod_is_removed_gets_the_games_rules_again(hasty_folder):
    network = VirtualNetwork()
    owner, sleeper = enter(network, "Ann"), enter(network, "Bob", accept_mod=True)
    owner.client.mods.choose(load_rules(hasty_folder))
    network.run(2)
    assert sleeper.client.rules.mod
    sleep(sleeper, FORGOTTEN_S)
    owner.client.mods.choose(load_rules())
    network.run(FORGOTTEN_S + 2)
    assert (sleeper.client.phase, sleeper.client.rules.mod) == (Phase.LOBBY, None)


def miss_the_next_start(network, **request):
    """The sleeper wakes 6 s into a match that began without it."""
    owner, sleeper = start_match(network, 2, **request)
    sleep(sleeper, FORGOTTEN_S + 6)
    send(owner, Remake(), FORGOTTEN_S)
    send(owner, StartNow(), 2)
    return owner, sleeper


def test_a_sleeper_does_not_revive_a_match_that_everyone_has_left():
    network = VirtualNetwork()
    owner, sleeper = miss_the_next_start(network)
    owner.leave()
    network.run(6)
    assert sleeper.client.failure == "that match is over"
    assert enter(network, "Cy").client.phase is Phase.LOBBY


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_a_sleeper_is_not_shown_the_result_of_a_match_that_it_missed(hasty, sync):
    network = VirtualNetwork()
    owner, sleeper = miss_the_next_start(network, sync=sync)
    first = sleeper.client.match
    surrender(network, [owner])
    network.run(7)
    assert (sleeper.client.phase, sleeper.client.match) == (Phase.LOBBY, first)
    send(owner, Pick(0, "", ready=True), 1)
    assert owner.client.phase is Phase.LOBBY, "the sleeper is not ready"


def test_a_headless_client_does_not_take_the_next_match_for_its_own(monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    network = VirtualNetwork()
    _, sleeper = miss_the_next_start(network)
    sleeper.client.last_tick = 150
    udp_client = Mock(client=sleeper.client, wait=lambda: network.run(0.05))
    play_headless(udp_client, get_ready=False)
    assert "ended without us" in sleeper.client.failure
