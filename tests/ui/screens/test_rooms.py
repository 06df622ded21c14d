"""The Host, Join and lobby screens, against a real relay on the loopback."""

import pytest
from msgspec.structs import replace

from game.client.client import Phase
from game.client.io.discovery import Route
from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.io.udp import listen
from game.logic.rules import load_rules
from game.protocol.address import HostPort
from game.protocol.messages import Kick, Pick, Say
from game.ui.screens.failure import FailureScreen
from game.ui.screens.join import JoinScreen
from game.ui.screens.lobby import LobbyScreen


def seat_friend(player, address, name, **wishes):
    friend = connect(address, JoinRequest(name, **wishes), load_rules())
    player.others.append(friend)
    player.wait_until(lambda: friend.client.phase != Phase.CONNECTING)
    return friend


@pytest.fixture
def anns_game(start_game, lan):
    """The player at the Join screen, and Ann hosting with a password."""
    player, relay = start_game(), start_private_relay()
    ann = seat_friend(player, relay.own_address, "Ann", password="芝麻", create=True)
    lan.append(Route("127.0.0.1", HostPort("127.0.0.1", relay.port)))
    player.click("join")
    player.wait_until(lambda: "game.0" in player.widgets)
    return player, ann


def test_a_listed_game_is_joined_with_its_password(anns_game):
    player, ann = anns_game
    player.click("game.0")
    player.click("join")
    assert isinstance(player.screen, JoinScreen)
    player.type("sesame")
    player.press("RETURN")
    player.wait_for(JoinScreen)
    assert player.screen.error == "The password is wrong."
    player.type("芝麻")
    player.press("RETURN")
    player.wait_for(LobbyScreen)
    assert not any(key.startswith("kick") for key in player.widgets)
    assert "bots.hard" not in player.widgets

    ann.close()
    player.others.clear()
    player.wait_until(lambda: "bots.hard" in player.widgets)


def test_typing_replaces_an_address_that_discovery_filled_in(anns_game):
    player, _ = anns_game
    (game,) = player.screen.search.games()
    player.screen._choose(game._replace(room=replace(game.room, locked=False)))
    player.run_frames()
    player.type("10.0.0.7")
    assert player.screen.typed["address"] == "10.0.0.7"


def test_everyone_can_read_about_the_sync_schemes_and_the_owner_chooses(anns_game):
    player, ann = anns_game
    player.click("password")
    player.type("芝麻")
    player.click("join")
    player.wait_for(LobbyScreen)
    player.click("options")
    player.click("syncs")
    assert "heroes" in player.widgets
    assert "sync.pipelined" not in player.widgets
    ann.close()
    player.others.clear()
    player.wait_until(lambda: "sync.pipelined" in player.widgets)
    player.click("sync.pipelined")
    player.wait_until(lambda: player.client.room.sync == "pipelined")
    player.click("lag.175")
    player.wait_until(lambda: player.client.room.lag_compensation_ms == 175)
    player.click("heroes")
    assert "sync.strict" not in player.widgets


def test_a_spectator_has_no_ready_button_and_is_told_of_a_kick(anns_game):
    player, ann = anns_game
    player.click("password")
    player.type("芝麻")
    player.click("watch")
    player.wait_for(LobbyScreen)
    assert "ready" not in player.widgets
    ann.client.send(Kick(player.client.me.id))
    player.wait_for(FailureScreen)
    assert player.screen.cause == "The room's owner removed you."


def test_the_owner_runs_the_lobby(start_game):
    player = start_game()
    player.click("host")
    player.press("TAB")
    player.type("secret")
    player.press("RETURN")
    player.wait_for(LobbyScreen)
    address = player.screen.invite[0]
    assert seat_friend(player, address, "Eve").client.phase == Phase.FAILED
    friend = seat_friend(player, address, "<b>小明", password="secret").client

    player.click("chat")
    player.type("你好 <i>")
    friend.send(Pick(1, "bolt", ready=True))
    friend.send(Say("\x1b[31m<b>hi</b>", team_only=False))
    player.wait_until(lambda: "<b>小明: [31m<b>hi</b>" in dict(player.screen.chat.messages))
    player.app.window.size = (1280, 800)
    player.run_frames()
    player.type("!")  # neither the message nor the new size took the field's text or focus
    player.press("RETURN")
    player.wait_until(lambda: "Player: 你好 <i>!" in dict(player.screen.chat.messages))
    assert player.screen.typed["chat"] == ""  # though Enter's release came in the same frame

    player.click("options")
    player.click("watch.0")
    player.wait_until(lambda: not friend.room.spectators)
    player.click(f"kick.{friend.me.id}")
    player.wait_until(lambda: friend.phase == Phase.FAILED)
    assert friend.connection.refusal == "kicked"


def test_a_typed_address_that_needs_a_password_asks_for_it(start_game):
    player, relay = start_game(), start_private_relay()
    seat_friend(player, relay.own_address, "Ann", password="open", create=True)
    player.click("join")
    player.type(relay.own_address)
    player.press("RETURN")
    player.wait_for(JoinScreen)
    assert player.screen.error == "This game needs a password."
    player.type("open")
    player.press("RETURN")
    player.wait_for(LobbyScreen)


def test_typing_replaces_the_name_that_is_offered(start_game):
    player = start_game()
    player.click("host")
    player.type("A")
    player.type("nn")
    assert player.app.settings.name == "Ann"


def test_a_mistyped_address_is_refused_at_once(start_game):
    player = start_game()
    player.click("join")
    player.type("192.168.1.5:port")
    player.press("RETURN")
    assert "not an address" in player.screen.error


def test_silence_names_the_address_the_port_and_the_firewall(start_game, monkeypatch):
    monkeypatch.setattr("game.client.connection.GIVE_UP_S", 0.6)  # over one step of its clock
    player = start_game()
    with listen(("127.0.0.1", 0)) as deaf:
        port = deaf.getsockname()[1]
        player.click("join")
        player.type(f" 127.0.0.1：{port} ")
        player.press("RETURN")
        player.wait_for(FailureScreen)
        assert f"127.0.0.1 on UDP port {port}" in player.screen.cause
        assert "firewall" in player.screen.cause
        assert "retry" in player.widgets
        failure = player.screen
        player.press("RETURN")
        assert player.screen is not failure  # on a slow machine the retry has failed already


@pytest.mark.parametrize("size", [(1280, 720), (1280, 1024), (3440, 1440), (3840, 2160)])
def test_at_any_size_the_widgets_fit_and_clicks_hit_them(start_game, size):
    player = start_game(size)
    player.click("settings")
    rects = [widget.rect for widget in player.widgets.values()]
    assert all(player.app.window.get_surface().get_rect().contains(rect) for rect in rects)
    assert all(len(rect.collidelistall(rects)) == 1 for rect in rects)
    player.click("frame_cap.144")
    assert player.app.settings.frame_cap == 144


def test_drawing_a_page_again_sends_nothing_and_gives_the_same_pixels(
    anns_game, assert_draws_twice_alike
):
    player, _ = anns_game
    player.click("password")
    player.type("芝麻")
    assert_draws_twice_alike(player.app)
    player.click("join")
    player.wait_for(LobbyScreen)
    player.click("hero.wren")
    player.run_frames(5)  # pygame_gui paints one state of a new button in each frame
    assert_draws_twice_alike(player.app)
