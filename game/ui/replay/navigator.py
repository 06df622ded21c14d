"""Which replay screen leads to which."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.client.io.take_over import take_over
from game.errors import LanestepError
from game.replay.format import Replay, load_replay
from game.replay.opened import OpenedReplay, open_for_viewing
from game.replay.store import ReplayStore
from game.ui.app import App
from game.ui.replay.browser import ReplayBrowser
from game.ui.replay.hero_choice import HeroChoice
from game.ui.replay.viewer import ViewerExits, ViewerScreen
from game.ui.room_session import JoinResult
from game.ui.screens.failure import FailureScreen
from game.ui.widgets import Action

StartMatch = Callable[[Callable[[], JoinResult], Action], None]  # how to reach it, and the way back


class ReplayNavigator:
    def __init__(self, app: App, menu: Action, start_match: StartMatch) -> None:
        self._app = app
        self._menu = menu
        self._start_match = start_match

    def shelf(self) -> None:
        self._app.end_session()
        self._app.show(ReplayBrowser(self._app, self._menu, ReplayStore(), self._open))

    def watch(self, opened: OpenedReplay, back: Action) -> None:
        app = self._app

        def choose_hero(tick: int) -> None:
            assert screen.view
            chosen = partial(self._take_over, opened.replay, tick)
            app.cover(HeroChoice(app, app.uncover, screen.renderer, screen.view, chosen))

        exits = ViewerExits(back, choose_hero, partial(self._fail, back))
        screen = ViewerScreen(app, opened, exits)
        app.show(screen)

    def _open(self, path: Path) -> None:
        try:
            self.watch(open_for_viewing(load_replay(path), path), self.shelf)
        except LanestepError as error:
            self._fail(self.shelf, str(error).removeprefix(f"{path}: "))

    def _take_over(self, replay: Replay, tick: int, seat: int) -> None:
        name = self._app.settings.name
        self._start_match(lambda: JoinResult(take_over(replay, tick, seat, name), None), self.shelf)

    def _fail(self, back: Action, cause: str) -> None:
        self._app.show(FailureScreen(self._app, back, self._app.text("replay.failed"), cause, None))
