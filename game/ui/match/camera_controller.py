"""Camera control: it follows a hero or the director, or scrolls freely."""

import math

from pygame import Vector2

from game.logic.model.scene import Action, Point, UnitKind
from game.presentation.director import Director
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
_DIRECTED_GLIDE_S = 0.5
_CUT_MM = 24_000  # a pan over more than this would only be a blur


class CameraController:
    def __init__(self, renderer: MatchRenderer, controls: Controls) -> None:
        self._renderer = renderer
        self._camera = renderer.camera
        self._controls = controls
        self._subject: Point | None = None
        self._lag = (0.0, 0.0)
        self._last_s = -math.inf
        self._was_alive = False
        self._director = Director()
        self._aim: Vector2 | None = None  # the director's, smoothed

    def update(self, view: View, scrollable: bool, locked: bool, now_s: float) -> None:
        """`locked` is a player's choice. A spectator follows a hero until they move the camera.

        A player's camera is free while the hero is dead, and returns to it when it respawns.
        The director ignores scrolling, so a mouse that is left at the window's edge does no harm.
        """
        renderer, controls = self._renderer, self._controls
        scroll = controls.scrolling(view) if scrollable and not renderer.directed else (0, 0)
        if view.seat is None and scroll != (0, 0):
            renderer.followed = None
        locked = view.seat is None or (locked and not controls.drag)
        hero, first = renderer.shown_hero(view), self._last_s == -math.inf
        elapsed_s, self._last_s = min(now_s - self._last_s, _LONGEST_FRAME_S), now_s
        # A spectator's free camera stays where it is.
        if (hero or renderer.directed) and view.winner is not None:
            self._pan_to_lost_core(view, elapsed_s)
            return
        if renderer.directed:
            self._direct(view, elapsed_s)
            return

        self._aim = None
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
        self._camera.look_at(subject[0] + lag_x, subject[1] + lag_y + self._above_mm)

    @property
    def _above_mm(self) -> float:
        return _ABOVE_BAR * self._camera.size[1] / self._camera.px_per_mm

    def _direct(self, view: View, elapsed_s: float) -> None:
        """Smoothed twice, so that a pan starts as gently as it ends."""
        if (shot := self._director.shot(view)) is None:
            return
        camera, self._renderer.followed, self._subject = self._camera, shot.seat, None
        here, aim = Vector2(camera.x, camera.y), Vector2(shot.x, shot.y + self._above_mm)
        if view.jumped or here.distance_to(aim) > _CUT_MM:
            here = self._aim = aim
        share = 1 - math.exp(-2 * elapsed_s / _DIRECTED_GLIDE_S)
        self._aim = (here if self._aim is None else self._aim).lerp(aim, share)
        camera.look_at(*here.lerp(self._aim, share))

    def _pan_to_lost_core(self, view: View, elapsed_s: float) -> None:
        camera, share = self._camera, 1 - math.exp(-elapsed_s / _FINALE_S)
        for unit in view.units:
            if unit.kind == UnitKind.CORE and unit.team != view.winner:
                camera.pan((unit.x - camera.x) * share, (unit.y - 4000 - camera.y) * share)
