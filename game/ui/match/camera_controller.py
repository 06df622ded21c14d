"""Camera control: it follows a hero, or scrolls freely."""

import math

from game.logic.model.scene import Action, Point, UnitKind
from game.presentation.view import View
from game.ui.match.input.controls import Controls
from game.ui.match.renderer import MatchRenderer
from game.ui.view_queries import find_unit

PAN_MM_S = 42_000
_ABOVE_BAR = (
    0.037  # of the window's height: puts the hero in the middle of what the HUD leaves free
)
_LEAP_MM = (1200, 14_000)  # a step between these is a blink: the camera glides after it
_GLIDE_S = 0.07
_FINALE_S = 0.25
_LONGEST_FRAME_S = 0.1


class CameraController:
    def __init__(self, renderer: MatchRenderer, controls: Controls) -> None:
        self._renderer = renderer
        self._camera = renderer.camera
        self._controls = controls
        self._subject: Point | None = None
        self._lag = (0.0, 0.0)
        self._last_s = -math.inf
        self._was_alive = False

    def update(self, view: View, scrollable: bool, locked: bool, now_s: float) -> None:
        """`locked` is a player's choice. A spectator follows a hero until they move the camera.

        A player's camera is free while the hero is dead, and returns to it when it respawns.
        """
        renderer, controls = self._renderer, self._controls
        scroll = controls.scrolling(view) if scrollable else (0, 0)
        if view.seat is None and scroll != (0, 0):
            renderer.followed = None
        locked = view.seat is None or (locked and not controls.drag)
        hero, first = renderer.shown_hero(view), self._last_s == -math.inf
        elapsed_s, self._last_s = min(now_s - self._last_s, _LONGEST_FRAME_S), now_s
        if hero and view.winner is not None:  # a spectator's free camera stays where it is
            self._pan_to_lost_core(view, elapsed_s)
            return

        unit = find_unit(view, hero.unit) if hero else None
        alive = unit is not None and (unit.action != Action.DEAD or view.seat is None)
        if unit and (first or (alive and (locked or not self._was_alive))):
            self._track((unit.x, unit.y), elapsed_s)
        else:
            self._subject, self._lag = None, (0, 0)
            reach_mm = PAN_MM_S * elapsed_s
            self._camera.pan(scroll[0] * reach_mm, scroll[1] * reach_mm)
        self._was_alive = alive

    def _track(self, subject: Point, elapsed_s: float) -> None:
        fade = math.exp(-elapsed_s / _GLIDE_S)
        lag_x, lag_y = self._lag[0] * fade, self._lag[1] * fade
        if self._subject and _LEAP_MM[0] < math.dist(subject, self._subject) < _LEAP_MM[1]:
            lag_x += self._subject[0] - subject[0]
            lag_y += self._subject[1] - subject[1]
        self._subject, self._lag = subject, (lag_x, lag_y)
        above_mm = _ABOVE_BAR * self._camera.size[1] / self._camera.px_per_mm
        self._camera.look_at(subject[0] + lag_x, subject[1] + lag_y + above_mm)

    def _pan_to_lost_core(self, view: View, elapsed_s: float) -> None:
        camera, share = self._camera, 1 - math.exp(-elapsed_s / _FINALE_S)
        for unit in view.units:
            if unit.kind == UnitKind.CORE and unit.team != view.winner:
                camera.pan((unit.x - camera.x) * share, (unit.y - 4000 - camera.y) * share)
