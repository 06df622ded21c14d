"""An unexpected error in a frame: the message, the report, and the way back."""

from functools import partial

import pytest

from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.presentation.presenter import Presenter
from game.replay.format import load_replay
from game.ui.app import App
from game.ui.error_handler import ErrorScreen, handle_error
from game.ui.error_report import REPORTS_KEPT, write_error_report
from game.ui.match.screen import MatchScreen
from game.ui.navigator import Navigator
from game.ui.screens.main_menu import MainMenu

PASSWORD = "open sesame"


class BrokenScreen(MainMenu):
    def compose(self, canvas, widgets):
        try:
            {}[PASSWORD]
        except KeyError as error:
            raise ValueError(PASSWORD) from error

    def close(self):
        raise RuntimeError


def broken_app():
    app = App((640, 360))
    app.show(BrokenScreen(app, {}))
    return app


def test_an_error_shows_a_message_that_names_a_report_with_no_values_in_it(home, monkeypatch):
    app, shown = broken_app(), []
    monkeypatch.setattr(ErrorScreen, "update", lambda screen: (shown.append(screen), screen.back()))
    app.run(partial(handle_error, app, app.quit))
    (report,) = (home / "errors").iterdir()
    assert str(report) in shown[0].cause
    text = report.read_text("utf-8")
    assert all(word in text for word in ("ValueError", "{}[PASSWORD]", "BrokenScreen"))
    assert PASSWORD not in text


def test_an_error_in_showing_the_message_ends_the_game_with_its_cause(home, monkeypatch):
    (home / "errors").write_text("not a folder")
    app = broken_app()
    monkeypatch.setattr(ErrorScreen, "compose", BrokenScreen.compose)
    with pytest.raises(LanestepError, match="No report could be written"):
        app.run(partial(handle_error, app, app.quit))


def test_after_an_error_a_lone_player_returns_to_the_same_match_and_replay(start_game, home):
    def play_on(past_tick):
        player.wait_for(MatchScreen)
        player.wait_until(lambda: player.client.match.world.tick > past_tick)
        return player.client.match, player.app.session.udp_client.replay_writer.path

    player = start_game((640, 360))
    navigator = Navigator(player.app, Presenter)
    navigator.play(JoinRequest("Ann", players=1))
    before, path = play_on(3)
    handle_error(player.app, navigator.menu, ValueError())
    player.click("back")
    player.click("return")
    after, same_path = play_on(before.world.tick)
    assert (after.header, after.seat, same_path) == (before.header, before.seat, path)
    assert load_replay(path).about.header == before.header


def test_only_the_newest_reports_are_kept(home):
    (home / "errors").mkdir()
    old = [home / "errors" / f"error-2001{day:04}.txt" for day in range(REPORTS_KEPT + 3)]
    for path in old:
        path.touch()
    newest = write_error_report(ValueError(), [])
    assert sorted(newest.parent.iterdir()) == [*old[1 - REPORTS_KEPT :], newest]
