"""The game as a process that clicks its way through the screens, and prints how long each took.

A wait runs from the click to the end of the first frame in which the next screen can be used.
"""

import json
import random
import sys
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar
from unittest.mock import patch

from game.logic.rules import load_rules
from game.ui.app import App
from game.ui.launch import open_menu
from game.ui.match.preload import load_ahead
from game.ui.match.screen import MatchScreen
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.replay.browser import ReplayBrowser
from game.ui.replay.hero_choice import HeroChoice
from game.ui.replay.viewer import ViewerScreen
from game.ui.screens.failure import FailureScreen
from game.ui.screens.host import HostScreen
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.main_menu import MainMenu
from game.ui.screens.page import Page
from game.ui.screens.result import ResultScreen
from game.ui.screens.settings import SettingsScreen
from game.version import TICK_RATE
from tools.bench.support.returning_player import click
from tools.bench.support.stopwatch import Stopwatch, kill_descendants

S = TypeVar("S")
_SEEKS = 20


class _TimedApp(App):
    """Runs one step of its script after each frame."""

    script: Iterator[None]
    pause_s: float  # before each button is pressed

    def frame(self) -> None:
        super().frame()
        if next(self.script, True):
            self.quit()

    def wait(
        self, name: str, kind: type[S], usable: Callable[[S], object] = bool
    ) -> Generator[None, None, S]:
        """For a screen of that kind. A wait with no name is not reported."""
        stopwatch = Stopwatch()
        yield
        while not (isinstance(screen := self.screens[-1], kind) and usable(screen)):
            if isinstance(screen, FailureScreen):
                raise SystemExit(f"the game showed a failure in place of a {kind.__name__}")
            yield
        if name:
            print(json.dumps([name, *stopwatch.read()]))
        return screen

    def press(
        self, button: str, name: str, kind: type[S], usable: Callable[[S], object] = bool
    ) -> Generator[None, None, S]:
        page = self.screens[-1]
        assert isinstance(page, Page)
        until_s = self.now_s + self.pause_s
        while button not in page.widgets.elements or self.now_s < until_s:
            yield
        click(self, page.widgets.elements[button].rect.center)
        return (yield from self.wait(name, kind, usable))

    def press_in_match(self, screen: MatchScreen, kind: UiActionKind) -> Iterator[None]:
        canvas = screen.renderer.canvas
        while not (found := [it for it in canvas.regions if it.left == UiAction(kind)]):
            yield
        click(self, found[0].rect.center)


def _is_live(screen: MatchScreen) -> bool:
    return screen.live


def _first_match(app: _TimedApp) -> Iterator[None]:
    """It then fills the image cache, as a longer stay in the lobby would."""
    yield from app.press("play", "", LobbyScreen)
    yield from app.press("ready", "load a match, cold cache", MatchScreen, _is_live)
    app.end_session()
    for _ in load_ahead(app, load_rules):
        pass


def _menus(app: _TimedApp) -> Iterator[None]:
    yield from app.press("settings", "settings", SettingsScreen)
    yield from app.press("back", "back to the menu", MainMenu)
    yield from app.press("host", "host screen", HostScreen)
    yield from app.press("host", "hosting, to the lobby", LobbyScreen)
    yield from app.press("leave", "leave the lobby", MainMenu)
    yield from app.press("play", "play, to the lobby", LobbyScreen)
    yield from app.press("ready", "load a match, warm cache", MatchScreen, _is_live)


def _newest_replay(app: _TimedApp) -> Iterator[None]:
    yield from app.press("replays", "list of replays", ReplayBrowser)
    viewer = yield from app.press("watch", "open a replay", ViewerScreen, lambda it: it.view)
    bar, last_tick = viewer.transport_bar, viewer.playback.source.last_tick
    timeline = bar.canvas.rect(bar.timeline.box)
    for _ in range(_SEEKS):
        click(app, (random.randrange(timeline.left, timeline.right), timeline.centery))
        yield from app.wait("seek", ViewerScreen)

    viewer.playback.paused = True
    viewer.playback.seek(last_tick - TICK_RATE)  # the furthest from a stored state
    yield
    click(app, bar.buttons["take_over"].rect.center)
    yield from app.wait("", HeroChoice)
    match = yield from app.press("play", "take over at the end", MatchScreen, _is_live)

    yield from app.press_in_match(match, UiActionKind.PAUSE)
    yield from app.press_in_match(match, UiActionKind.RESULT)
    yield from app.wait("result screen", ResultScreen)
    yield from app.press("leave", "leave the result", MainMenu)


SCRIPTS = {"first_match": _first_match, "menus": _menus, "newest_replay": _newest_replay}


def main(script: str, height: str, pause_s: str) -> None:
    def open_app() -> App:
        app = _TimedApp((int(height) * 16 // 9, int(height)))
        app.script, app.pause_s = SCRIPTS[script](app), float(pause_s)
        return app

    try:
        with patch("game.ui.app.App", open_app):
            open_menu()
    finally:
        kill_descendants()


if __name__ == "__main__":
    main(*sys.argv[1:])
