"""Fills the image caches ahead of a match, and limits how long the loading screen lasts."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator

import pygame

from game.errors import LanestepError
from game.logic.map.terrain import Terrain
from game.logic.rules import Rules
from game.presentation.view import View
from game.protocol.match_options import MatchOptions
from game.render import palette
from game.render.camera import Camera
from game.render.draw_list import DrawList
from game.render.terrain.ground import ground_of
from game.render.warming import Heroes, store_images, unpack_images
from game.ui.app import App
from game.ui.match.hud.loading_screen import draw_loading
from game.ui.match.panels.scoreboard import draw_scoreboard
from game.ui.match.panels.shop.window import ShopWindow
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.canvas import HudCanvas, HudFrame
from game.ui.view_queries import hero_figures, own_hero, team_of
from game.version import CLASSIC, TICK_RATE

LONGEST_WAIT_S = 2.0  # because the match waits for nobody
OPENING_TICKS = 5 * TICK_RATE  # everyone is still at home, so a wait costs nothing
# Of each frame: behind a menu, behind the progress bar, and beside the match.
_AHEAD_S, _WAITING_S, _SPARE_S = 0.004, 0.04, 0.002


def load_ahead(
    app: App, rules: Callable[[], Rules], options: Callable[[], MatchOptions] = MatchOptions
) -> Iterator[None]:
    """A background task for the menus: stores the images of any match in the image cache.

    The map of `options` comes first, and it starts again whenever that or the window changes.
    """
    with contextlib.suppress(LanestepError):  # broken rules are named when a match needs them
        loaded, begun = rules(), None
        heroes = [(art, team) for art in loaded.figures.values() for team in (0, 1)]

        def wanted() -> tuple[Terrain, tuple[int, int]]:
            return loaded.for_mode(options().mode, options().map).terrain, app.size

        while begun != wanted():
            begun = wanted()
            steps = _store_each_map(loaded, *begun, heroes)
            while begun == wanted() and not run_for(steps, _AHEAD_S):
                yield


def _store_each_map(
    rules: Rules, first: Terrain, size: tuple[int, int], heroes: Heroes
) -> Iterator[None]:
    yield from store_images(ground_of(first), Camera(size, first.size_mm), heroes)
    for key in rules.maps:
        if (terrain := rules.for_mode(CLASSIC, key).terrain) is not first:
            ground = ground_of(terrain)
            yield from (None for _ in ground.preparing)  # which must stay open
            yield from ground.warm(Camera(size, terrain.size_mm))


def match_images(
    renderer: MatchRenderer, view: View, shop: ShopWindow | None = None
) -> Iterator[pygame.Surface | None]:
    """The steps that load this match. Each image that is yielded should be uploaded."""
    heroes = [
        (art, team_of(hero.seat))
        for hero in view.heroes
        for art in hero_figures(renderer.rules, hero.hero)
    ]
    own = own_hero(view)
    arts = hero_figures(renderer.rules, own.hero) if own else ()
    own_figures = [(art, team) for art, team in heroes if art in arts and team == view.team]
    yield from unpack_images(renderer.camera, heroes, own_figures)
    yield from store_images(renderer.battlefield.ground, renderer.camera, heroes)
    yield from _panel_images(renderer.hud(view), shop)
    if renderer.rules.mode.practice:  # the player may change to any hero
        others = [(art, 0) for art in renderer.rules.figures.values()]
        yield from store_images(renderer.battlefield.ground, renderer.camera, others)


def _panel_images(hud: HudFrame, shop: ShopWindow | None) -> Iterator[pygame.Surface]:
    """Lists the large panels once, unseen. Their first opening would take several frames."""
    shown = hud.canvas
    canvas = HudCanvas(shown.frame.size, shown.scale, shown.language)
    if shop and (hero := own_hero(hud.view)):
        shop.draw(canvas, hud.view, hero)
        yield from canvas.frame.images()
    draw_scoreboard(hud._replace(canvas=canvas))
    yield from canvas.frame.images()


class Preloader:
    """Loads a little in each frame, and decides when the loading screen ends.

    Only the ground must be ready, or the first frame would stall the window and the connection. Any
    other image is made when it is first drawn, so a match in progress waits for none.
    """

    def __init__(self, renderer: MatchRenderer, live: bool, shop: ShopWindow | None = None) -> None:
        """`live` is false for a recording, which stands still meanwhile."""
        self._renderer = renderer
        self._live = live
        self._shop = shop
        self._view: View | None = None
        self._steps: Iterator[None] = iter(())
        self._steps_for: object = None  # a size and a line-up
        self._unpacked: list[pygame.Surface] = []  # by this frame's steps
        self._first_view_s = math.inf
        self._progress = 0.0
        self._done = False
        self.loaded = False

    def update(self, view: View | None, now_s: float) -> bool:
        """Call it every frame. Returns whether the wait is over and the view can be drawn."""
        self._view, self._progress, self._unpacked = view, 0.0, []
        if view:
            self._first_view_s = min(self._first_view_s, now_s)
        if not run_for(self._renderer.battlefield.ground.preparing, _WAITING_S) or view is None:
            # This part has no time limit, so the bar slows down and never fills.
            waited_s = max(0.0, now_s - self._first_view_s)
            self._progress = waited_s / (waited_s + LONGEST_WAIT_S)
            return False
        wanted = self._renderer.camera.size, [hero.hero for hero in view.heroes]
        if self._steps_for != wanted:
            self._steps_for, self._steps = wanted, self._load(view)
        self._progress = (now_s - self._first_view_s) / LONGEST_WAIT_S
        self._done |= self._progress >= 1 or (self._live and view.tick > OPENING_TICKS)
        self.loaded = run_for(self._steps, _SPARE_S if self._done else _WAITING_S)
        self._done |= self.loaded
        return self._done

    def upload(self, frame: DrawList) -> None:
        frame.upcoming += self._unpacked

    def draw(self, frame: DrawList) -> bool:
        """The loading screen. Without a view it is blank, and False is returned."""
        self.upload(frame)
        self._renderer.canvas.begin(frame)
        frame.fill((0, 0, *frame.size), palette.BACKDROP)
        if self._view:
            draw_loading(self._renderer.hud(self._view), self._progress)
        return self._view is not None

    def _load(self, view: View) -> Iterator[None]:
        for image in match_images(self._renderer, view, self._shop):
            if image:
                self._unpacked.append(image)
            yield


def in_frames(steps: Iterator[None], budget_s: float) -> Iterator[None]:
    """A background task that runs as many of the steps after each frame as the budget allows."""
    while not run_for(steps, budget_s):
        yield


def run_for(steps: Iterator[None], budget_s: float) -> bool:
    """Returns whether the steps have run out."""
    deadline_s = time.perf_counter() + budget_s
    return all(time.perf_counter() < deadline_s for _ in steps)
