"""The game as a process that crashes in a match, or that returns to the match and crashes again.

Given a relay's address it fills the image cache and starts a match there. Without one it clicks
"Return to match" in its first frame, and prints the wall seconds and its main thread's CPU seconds
until the match is on the screen and takes input.
"""

import os
import sys
import time

import pygame

from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.io.home import home_folder
from game.logic.rules import load_rules
from game.presentation.presenter import Presenter
from game.render.image_cache import IMAGE_CACHE
from game.ui.app import App
from game.ui.match.preload import load_ahead
from game.ui.match.screen import MatchScreen
from game.ui.navigator import Navigator
from game.ui.screens.main_menu import MainMenu
from game.version import TICK_RATE

_PLAYED_TICKS = 45 * TICK_RATE  # the first minions have met
_SIZE = (1920, 1080)


def click(app: App, pixel: tuple[int, int]) -> None:
    place = app.display.to_window_units(pixel)
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=place, rel=(0, 0)))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=place, button=pygame.BUTTON_LEFT))


class _Playing(App):
    def frame(self) -> None:
        super().frame()
        screen = self.screens[-1]
        if isinstance(screen, MatchScreen) and screen.view and screen.view.tick > _PLAYED_TICKS:
            os._exit(0)


class _Returning(App):
    _clicked_s = _clicked_cpu_s = 0.0

    def frame(self) -> None:
        super().frame()
        screen = self.screens[-1]
        if isinstance(screen, MainMenu) and not self._clicked_s:
            self._clicked_s, self._clicked_cpu_s = time.perf_counter(), time.thread_time()
            click(self, screen.widgets.elements["return"].rect.center)
        elif isinstance(screen, MatchScreen) and screen.live:
            cpu_s = time.thread_time() - self._clicked_cpu_s
            print(time.perf_counter() - self._clicked_s, cpu_s, flush=True)
            os._exit(0)


def main(address: str = "") -> None:
    app = (_Playing if address else _Returning)(_SIZE)
    navigator = Navigator(app, Presenter)
    if address:
        IMAGE_CACHE.open(home_folder() / "cache")
        for _ in load_ahead(app, load_rules):
            pass
        request = JoinRequest(app.settings.name, players=1)
        navigator.show_connection(connect(address, request, load_rules()), None)
    else:
        navigator.menu()
    app.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
