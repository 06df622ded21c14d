"""From the menu to a rematch. Run as a module, it does so in a real window."""

import shutil
from functools import cache

import pygame
from msgspec.structs import replace

from game.client.client import Phase
from game.logic.rules import Rules, load_rules
from game.presentation.presenter import Presenter
from game.ui.app import App
from game.ui.match.screen import MatchScreen
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.navigator import Navigator
from game.ui.replay.viewer import ViewerScreen
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.main_menu import MainMenu
from game.ui.screens.result import ResultScreen
from tests.ui.player import Player, XPlayer


@cache
def impatient_rules():
    """A team may surrender from the first tick."""
    files = load_rules().files
    surrender = replace(files.match.surrender, earliest_ms=0)
    return Rules(replace(files, match=replace(files.match, surrender=surrender)))


def wait_for_match(player):
    player.wait_until(lambda: isinstance(player.screen, MatchScreen) and player.screen.view)
    player.wait_until(lambda: player.client.phase == Phase.LIVE)


def click_in_match(player, kind):
    def offered():
        regions = player.screen.renderer.canvas.regions
        return [region for region in regions if region.left and region.left.kind == kind]

    player.wait_until(offered)
    player.click_at(offered()[0].rect.center)


def surrender(player):
    player.press("ESCAPE")
    click_in_match(player, UiActionKind.VOTE)
    read_result(player)


def read_result(player):
    click_in_match(player, UiActionKind.RESULT)
    player.wait_for(ResultScreen)


def play_and_play_again(player):
    player.click("settings")
    player.click("name")
    player.type(" One")
    player.click("back")
    player.click("play")
    player.wait_for(LobbyScreen)
    player.click("hero.wren")
    player.click("bots.easy")
    player.click("ready")
    wait_for_match(player)
    first = player.client.match.header
    assert (player.screen.view.heroes[0].hero, first.bot_level) == ("wren", "easy")
    assert first.seats[0].name == "Player One"
    assert player.app.text_input.field is None

    surrender(player)
    assert player.screen.outcome.view.winner == 1
    assert [(row.wins, row.losses) for row in player.client.room.tally] == [(0, 1)]
    player.click("replay")
    player.wait_until(lambda: isinstance(player.screen, ViewerScreen) and player.screen.view)
    player.click_at(player.screen.transport_bar.buttons["director"].rect.center)
    assert player.screen.renderer.directed
    player.press("ESCAPE")
    player.click("rematch")
    player.wait_for(LobbyScreen)
    player.click("team.1")
    player.click("hero.ursk")
    player.click("ready")
    wait_for_match(player)
    view = player.screen.view
    assert (view.seat, view.heroes[0].hero, view.winner) == (0, "ursk", None)
    assert player.client.me.seat == 5
    assert player.client.match.header.match_id != first.match_id

    player.press("ESCAPE")
    click_in_match(player, UiActionKind.ASK_TO_LEAVE)
    click_in_match(player, UiActionKind.LEAVE)
    player.wait_for(MainMenu)
    assert "return" not in player.widgets


def start_player(kind=Player):
    app = App((960, 540))
    Navigator(app, Presenter, impatient_rules()).menu()
    player = kind(app)
    player.run_frames()
    return player


if __name__ == "__main__":
    player = start_player(XPlayer if shutil.which("xdotool") else Player)
    try:
        assert pygame.display.get_driver() == "x11"
        player.app.window.focus()
        play_and_play_again(player)
    finally:
        player.app.close()
