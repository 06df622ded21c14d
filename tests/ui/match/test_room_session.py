"""Which screen a room shows when it has moved on without this player."""

import pytest

from game.logic.rules import load_rules
from game.presentation.presenter import Presenter
from game.protocol.messages import Pick, Remake, StartNow
from game.render import mod_art
from game.ui.room_session import JoinResult, RoomSession
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.mod_offer import ModOfferScreen
from game.ui.screens.seat_choice import SeatChoice
from server.room.room import PEER_TIMEOUT_S
from tests.network import enter, send, sleep
from tests.ui.player import Player
from tools.mod import TEMPLATE
from tools.scenarios.window_player import VirtualUdpClient


@pytest.fixture
def open_room(open_window):
    def open_(node):
        app, joined = open_window(), JoinResult(VirtualUdpClient(node), ())
        app.session = RoomSession(app, joined, Presenter, pytest.fail, pytest.fail)
        app.session.pump()
        return Player(app)

    return open_


def start_a_match_with_a_mod_while_away(network, owner, node):
    sleep(node, PEER_TIMEOUT_S + 5.5)
    network.run(PEER_TIMEOUT_S + 3)
    send(owner, Remake())
    owner.client.mods.choose(load_rules(TEMPLATE))
    network.run(1)
    send(owner, Pick(0, "sleet", ready=True), 1)
    network.run(2)


def test_enter_does_nothing_until_the_room_has_said_who_we_are_now(network, open_room):
    player = open_room(enter(network, "Bob"))
    player.client.connection.member_id += 1  # the welcome has come, and the room's state has not
    player.run_frames()
    player.press("RETURN")
    assert isinstance(player.screen, LobbyScreen)


def test_the_mod_of_a_running_match_is_offered_over_an_old_result(network, open_room):
    owner = enter(network, "Ann")
    send(owner, StartNow(), 1)
    spectator = enter(network, "Eye", spectate=True)
    player = open_room(spectator)
    player.client.match.world.winner = 1
    network.run(0.2)
    assert player.client.match.over
    start_a_match_with_a_mod_while_away(network, owner, spectator)
    player.app.session.pump()
    assert isinstance(player.screen, ModOfferScreen)


def test_the_choice_of_a_seat_shows_the_art_of_the_rooms_new_mod(network, open_room):
    owner, node = enter(network, "Ann"), enter(network, "Bob", choose_seat=True, accept_mod=True)
    player = open_room(node)
    start_a_match_with_a_mod_while_away(network, owner, node)
    player.app.session.pump()
    assert isinstance(player.screen, SeatChoice)
    assert mod_art.shown().name == player.client.rules.mod.name
