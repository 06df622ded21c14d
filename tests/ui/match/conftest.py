import pytest
from msgspec.structs import replace

from game.ui.app import App
from game.ui.match.hud.hints import HINTS
from tests.network import start_match
from tests.ui.match.sitting import Sitting
from tools.simnet.network import VirtualNetwork


@pytest.fixture
def network():
    return VirtualNetwork()


@pytest.fixture
def open_window(home, network, monkeypatch):
    """Opens the game's window on the virtual clock."""
    # Pictures are then made as they are met, and these tests meet few.
    monkeypatch.setattr("game.ui.match.renderer.MatchRenderer.load", lambda *_: 1.0)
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
def sit(network, open_window):
    """Seats a person in a live match; `.others` are the other people's stations."""

    def sit_(hero="ignis", players=1, link="lan", sync=None, **window):
        nodes = start_match(network, players, link, hero=hero if players == 1 else "", sync=sync)
        sitting = Sitting(open_window(**window), network, nodes[0])
        sitting.others = nodes[1:]
        sitting.wait_until_live()
        return sitting

    return sit_


@pytest.fixture
def laner(sit):
    """Alone in the middle of the map, with every ability learned."""

    def laner_(hero="ignis", **settings):
        sitting = sit(hero, **settings)
        sitting.stand_in_mid_lane()
        sitting.learn_everything()
        return sitting

    return laner_
