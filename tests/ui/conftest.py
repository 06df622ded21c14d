from functools import partial

import pygame
import pytest

from game.client.io.discovery import LanSearch
from game.client.io.hosting import start_private_relay
from game.presentation.presenter import Presenter
from game.ui.app import App
from game.ui.navigator import Navigator
from tests.ui.player import Player


@pytest.fixture(autouse=True)
def no_devices(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    monkeypatch.setattr(pygame.system, "get_pref_locales", list)


@pytest.fixture
def lan(monkeypatch):
    """The routes that the Join screen asks along. With this, nothing leaves the loopback."""
    routes = []
    monkeypatch.setattr("game.ui.screens.join.LanSearch", partial(LanSearch, lambda: routes))
    monkeypatch.setattr("game.ui.navigator.start_lan_relay", start_private_relay)
    return routes


@pytest.fixture
def start_game(home, lan):
    """Starts the game at its main menu. Starting it again closes the earlier window."""
    players = []

    def close():
        for player in players:
            for udp_client in player.others:
                udp_client.close()
            player.app.close()
        players.clear()

    def start(size=(960, 540), rules=None):
        close()
        app = App(size)
        pygame.event.clear()
        Navigator(app, Presenter, rules).menu()
        players.append(Player(app))
        players[0].look()
        return players[0]

    yield start
    close()
