"""The game as a process that crashes in a match, or that returns to the match and crashes again.

Given a relay's address it starts a match there. Without one it clicks "Return to match" in its
first frame, and prints the seconds until the match is on the screen and takes input.
"""

import os
import sys
import time

import pygame

from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.presentation.presenter import Presenter
from game.ui.app import App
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
        loaded = isinstance(screen, MatchScreen) and screen.preloader.loaded and screen.view
        if loaded and loaded.tick > _PLAYED_TICKS:
            os._exit(0)


class _Returning(App):
    _clicked_s = 0.0

    def frame(self) -> None:
        super().frame()
        screen = self.screens[-1]
        if isinstance(screen, MainMenu) and not self._clicked_s:
            self._clicked_s = time.perf_counter()
            click(self, screen.widgets.elements["return"].rect.center)
        elif isinstance(screen, MatchScreen) and screen.live:
            print(time.perf_counter() - self._clicked_s, flush=True)
            os._exit(0)


def main(address: str = "") -> None:
    app = (_Playing if address else _Returning)(_SIZE)
    navigator = Navigator(app, Presenter)
    if address:
        request = JoinRequest(app.settings.name, players=1)
        navigator.show_connection(connect(address, request, load_rules()), None)
    else:
        navigator.menu()
    app.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
