"""The tutorial's offer at the first start, and the ways in and out of it."""

import json

import pytest
import typer

from game.logic.rules import load_rules
from game.ui import launch
from game.ui.app import App
from game.ui.match.screen import MatchScreen
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.tutorial_end import TutorialEnd
from tests.ui.player import Player
from tools.mode_options import match_options


@pytest.fixture
def open_game(home, lan, monkeypatch):
    """Starts as `lanestep` does, and gives the window to a function until that returns."""

    def open_(play):
        results = []

        def run(app, _):
            player = Player(app)
            try:
                player.run_frames()
                results.append(play(player))
            finally:
                app.close()

        monkeypatch.setattr(App, "run", run)
        monkeypatch.setattr(launch.gc, "freeze", lambda: None)
        launch.open_menu()
        return results[0]

    return open_


def is_offered(player):
    return "start_tutorial" in player.widgets


def test_it_is_offered_at_the_first_start_only_and_until_declined(open_game):
    def first(player):
        player.click("host")
        player.click("back")
        before = is_offered(player)
        player.click("decline_tutorial")
        return before, is_offered(player)

    assert open_game(first) == (True, False)
    assert not open_game(is_offered)


def test_a_released_settings_file_is_left_as_it_is(open_game, home):
    written = json.dumps({"version": 1, "name": "Ann", "hints_seen": ["move"]})
    (home / "settings.json").write_text(written)
    assert not open_game(is_offered)
    assert (home / "settings.json").read_text() == written


def test_the_offer_leads_through_the_tutorial_to_a_lobby_of_easy_bots(open_game, monkeypatch):
    def play(player):
        player.click("start_tutorial")
        player.wait_until(lambda: isinstance(player.screen, MatchScreen) and player.screen.live)
        assert player.screen.view.hero(0).hero == "wren"
        skip = UiAction(UiActionKind.SKIP_TUTORIAL)
        regions = player.screen.renderer.canvas.regions
        player.click_at(next(it.rect.center for it in regions if it.left == skip))
        assert isinstance(player.screen, TutorialEnd)
        assert not player.screen.finished
        player.click("play")
        player.wait_for(LobbyScreen)
        return player.client.room.bot_level, player.client.room.options.mode

    monkeypatch.setattr("game.ui.match.preload.match_images", lambda *_: ())
    assert open_game(play) == ("easy", "classic")


@pytest.mark.parametrize("mode", ["practice", " Tutorial"])
def test_only_play_takes_the_modes_for_one_person(mode):
    assert match_options(load_rules(), mode, 5, alone=True).open_seats() == [0, 5]
    with pytest.raises(typer.BadParameter):
        match_options(load_rules(), mode, 5)
