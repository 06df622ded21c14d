import pytest
from msgspec.structs import replace

from game.ui.app import App
from game.ui.match.hud.hints import HINTS
from tests.network import start_match
from tests.ui.match.driver import MatchDriver
from tools.simnet.network import VirtualNetwork


@pytest.fixture
def network():
    return VirtualNetwork()


@pytest.fixture
def open_window(home, network, monkeypatch):
    """Opens the game's window on the virtual clock."""
    # Images are then made as they are met, and these tests meet few.
    monkeypatch.setattr("game.ui.match.preload.match_images", lambda *_: ())
    apps = []

    def open_(size=(960, 540), **settings):
        apps.append(App(size, clock=lambda: network.now))
        settings.setdefault("hints_seen", frozenset(HINTS))
        apps[-1].apply(replace(apps[-1].settings, **settings))
        return apps[-1]

    yield open_
    for app in apps:
        app.close()


@pytest.fixture
def start_playing(network, open_window):
    """A driver for a player in a live match; `.others` are the other players' clients."""

    def sit_(hero="ignis", players=1, link="lan", sync=None, **window):
        nodes = start_match(network, players, link, hero=hero if players == 1 else "", sync=sync)
        driver = MatchDriver(open_window(**window), network, nodes[0])
        driver.others = nodes[1:]
        driver.wait_until_live()
        return driver

    return sit_


@pytest.fixture
def start_in_lane(start_playing):
    """Alone in the middle of the map, with every ability learned."""

    def laner_(hero="ignis", **settings):
        driver = start_playing(hero, **settings)
        driver.stand_in_mid_lane()
        driver.learn_everything()
        return driver

    return laner_
