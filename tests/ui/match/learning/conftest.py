import pytest

from game.protocol.match_options import MatchOptions, team_seats
from game.render.terrain.ground import ground_of
from tests.network import start_match
from tests.ui.match.driver import MatchDriver

_PAINTING = (
    "render.battlefield.Battlefield._draw_bases",
    "render.battlefield.Battlefield._draw_ground_effects",
    "render.battlefield.Battlefield._draw_standing",
    "render.terrain.fog.Fog.update",
    "render.terrain.ground.Ground.draw",
    "render.terrain.ground.Ground.update",
    "ui.window.Display.draw",
    "ui.window.Display.present",
)


@pytest.fixture
def start_alone(network, open_window, monkeypatch):
    """A driver in Practice or the tutorial. Clicks find their targets, but nothing is painted."""

    def start(mode, hero="wren", sync=None, link="lan", painted=False, **settings):
        options = MatchOptions(mode, seats=team_seats(1))
        (node,) = start_match(network, 1, link, hero=hero, sync=sync, options=options)
        me = MatchDriver(open_window(**settings), network, node)
        list(ground_of(me.renderer.rules.terrain).preparing)
        if not painted:
            for target in _PAINTING:
                monkeypatch.setattr(f"game.{target}", lambda *_: ())
        me.wait_until_live()
        return me

    return start
