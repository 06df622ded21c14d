"""How long the match screen waits for its images."""

import itertools

import pytest

from game.client.client import Phase
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.protocol.match_options import MatchOptions
from game.render.terrain.ground import ground_of
from game.ui.match.preload import LONGEST_WAIT_S, load_ahead
from tests.network import enter, start_match
from tests.ui.match.driver import MatchDriver


@pytest.fixture
def slow_window(open_window, monkeypatch):
    """The ground is ready, and the other images never are."""
    monkeypatch.setattr("game.ui.match.preload.match_images", lambda *_: itertools.repeat(None))
    app = open_window()
    list(ground_of(load_rules().terrain).preparing)
    return app


def test_a_new_match_waits_for_its_images_but_not_for_long(network, slow_window):
    me = MatchDriver(slow_window, network, start_match(network, 1)[0])
    me.wait(0.5)
    assert not me.screen.live
    me.skip(LONGEST_WAIT_S)
    assert me.screen.live


def test_a_match_in_progress_shows_in_the_first_frame_that_is_live(network, slow_window):
    first, _ = start_match(network, 2)
    network.run(10)
    first.dead = True
    me = MatchDriver(slow_window, network, enter(network, "p0"))
    assert network.run(10, until=lambda: me.client.phase is Phase.LIVE)
    me.frame()
    assert me.screen.live


def test_a_slow_ground_is_never_finished_in_one_long_frame(network, slow_window, monkeypatch):
    """That frame would starve the link, and a bot would take the hero again."""
    steps = iter(range(10))
    monkeypatch.setattr(ground_of(load_rules().terrain), "preparing", steps)
    monkeypatch.setattr("game.ui.match.preload._WAITING_S", 0)
    me = MatchDriver(slow_window, network, start_match(network, 1)[0])
    me.frame()
    me.skip(10 * LONGEST_WAIT_S)
    assert not me.screen.live
    me.wait(0.5)
    assert me.screen.live


def test_the_bar_moves_while_the_ground_is_painted(network, slow_window, monkeypatch):
    """With an empty image cache that is most of the wait, and a still bar looks like a hang."""
    shares = []
    monkeypatch.setattr(ground_of(load_rules().terrain), "preparing", itertools.repeat(None))
    monkeypatch.setattr("game.ui.match.preload._WAITING_S", 0)
    monkeypatch.setattr("game.ui.match.preload.draw_loading", lambda _, it: shares.append(it))
    me = MatchDriver(slow_window, network, start_match(network, 1)[0])
    me.wait(0.5)
    for _ in range(3):
        me.skip(LONGEST_WAIT_S)
    assert shares == sorted(shares)
    assert 0.7 < shares[-1] < 1


def test_broken_rules_do_not_crash_the_menu_that_loads_ahead(open_window):
    def broken():
        raise LanestepError("items.toml: cut short")

    assert list(load_ahead(open_window(), broken)) == []


def test_the_menus_paint_the_lobbys_map_first_and_follow_a_change(open_window, monkeypatch):
    painted, options, rules = [], [MatchOptions("brawl")], load_rules()

    def store_images(ground, *_):
        painted.append(ground)
        return itertools.repeat(None)

    monkeypatch.setattr("game.ui.match.preload.store_images", store_images)
    task = load_ahead(open_window(), load_rules, lambda: options[-1])
    next(task)
    options.append(MatchOptions())
    next(task)
    assert painted == [ground_of(rules.for_mode("brawl").terrain), ground_of(rules.terrain)]
