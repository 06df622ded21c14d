from functools import partial

import pygame
import pytest

from game.client.io.discovery import LanSearch
from game.client.io.hosting import start_private_relay
from game.presentation.presenter import Presenter
from game.ui.app import App
from game.ui.navigator import Navigator
from tests.ui.player import Player

_NOT_WHILE_DRAWING = (
    "audio.soundscape.Soundscape.cue",
    "audio.soundscape.Soundscape.play",
    "client.client.Client.issue",
    "client.client.Client.send",
    "client.client.Client.take_notifications",
    "client.io.discovery.LanSearch.games",
    "presentation.presenter.Presenter.view",
    "presentation.replay_player.ReplayPlayer.view",
    "render.effects.transient.TransientEffects.update",
    "render.terrain.fog.Fog.update",
    "ui.app.App.apply",
    "ui.app.App.cover",
    "ui.app.App.uncover",
    "ui.match.hud.camp_timers.CampTimers.update",
    "ui.match.hud.death_recap.DeathRecap.update",
    "ui.match.hud.kill_feed.KillFeed.update",
)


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
        players[0].run_frames()
        return players[0]

    yield start
    close()


@pytest.fixture
def assert_draws_twice_alike(monkeypatch):
    """Draws the current frame again, with all that drawing must not do made to fail."""

    def forbidden(*_, **__):
        raise AssertionError("drawing must not do this")

    def check(app):
        surface = app.window.get_surface()
        with monkeypatch.context() as patch:
            for target in _NOT_WHILE_DRAWING:
                patch.setattr(f"game.{target}", forbidden)
            if app.session:
                patch.setattr(app.session, "pump", forbidden)
            first = pygame.image.tobytes(surface, "RGB")
            surface.fill("magenta")
            app.draw()
            same = pygame.image.tobytes(surface, "RGB") == first
        assert same

    return check
