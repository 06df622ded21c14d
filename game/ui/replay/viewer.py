"""Watches a replay: the match's own picture above, and a deck of controls below."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from game.errors import LanestepError
from game.logic.model.scene import NEUTRAL
from game.presentation.replay_player import ReplayPlayer
from game.presentation.view import View
from game.render import palette
from game.render.overlays import Overlays
from game.replay.opened import OpenedReplay
from game.replay.resimulate import same_logic
from game.ui.app import App
from game.ui.keys import Control
from game.ui.match.camera_controller import CameraController
from game.ui.match.hud.loading_screen import draw_line_up
from game.ui.match.input.controls import Controls
from game.ui.match.panels.scoreboard import draw_scoreboard
from game.ui.match.preload import Preloader
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.match.toolkit.tooltip import draw_hover
from game.ui.match.toolkit.view_queries import clock_text
from game.ui.replay.transport_bar import TransportActions, TransportBar, TransportState
from game.ui.widgets import Action
from game.version import TICK_RATE

SKIP_TICKS = 10 * TICK_RATE
FASTEST_HEARD = 2  # at a higher speed a fight's sounds are only noise


class ViewerExits(NamedTuple):
    back: Action
    take_over: Callable[[int], None]  # from that tick
    fail: Callable[[str], None]


class ViewerScreen:
    def __init__(self, app: App, opened: OpenedReplay, exits: ViewerExits) -> None:
        self._app = app
        self._opened = opened
        self._exits = exits
        self.playback = playback = ReplayPlayer(opened.source)
        self.view: View | None = None  # the last one drawn
        actions = TransportActions(exits.back, self._take_over, self._toggle_camera)
        self.transport_bar = TransportBar(app, playback, actions)
        about = opened.replay.about
        self.renderer = MatchRenderer(
            opened.rules, self.transport_bar.above.size, app.settings.language
        )
        self.renderer.players = [seat.name for seat in about.header.seats]
        self.renderer.followed = self._last_followed = about.seat or 0
        self._controls = Controls(app, self.renderer, self._perform, lambda mark: None)
        self._camera_controller = CameraController(self.renderer, self._controls)
        self._loading = Preloader(self.renderer, live=False)
        self._keys: dict[int, Action] = {
            pygame.KSCAN_SPACE: playback.toggle,
            pygame.KSCAN_COMMA: partial(playback.step, -1),
            pygame.KSCAN_PERIOD: partial(playback.step, 1),
            pygame.KSCAN_MINUS: partial(playback.change_speed, -1),
            pygame.KSCAN_EQUALS: partial(playback.change_speed, 1),
            pygame.KSCAN_J: lambda: playback.seek(playback.tick - SKIP_TICKS),
            pygame.KSCAN_L: lambda: playback.seek(playback.tick + SKIP_TICKS),
            pygame.KSCAN_HOME: partial(playback.seek, 0),
            pygame.KSCAN_V: self._next_vision,
        }

    def layout(self, size: tuple[int, int]) -> None:
        self.transport_bar.lay_out(size)
        self.renderer.lay_out(self.transport_bar.above.size, self._app.settings.language)
        self._controls.focused = True

    def handle(self, event: pygame.Event) -> None:
        controls = self._controls
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
            controls.focused = event.type == pygame.WINDOWFOCUSGAINED
            controls.release()
            self.transport_bar.let_go()
        elif event.type == pygame.KEYDOWN and event.scancode in self._keys:
            self._keys[event.scancode]()
        elif controls.drag or not self.transport_bar.handle(event):
            controls.handle(event)
        else:
            controls.handle(pygame.Event(pygame.WINDOWLEAVE))  # or the deck would scroll the map

    def draw(self, surface: pygame.Surface, now_s: float) -> None:
        presenter = surface.subsurface(self.transport_bar.above)
        try:
            self._opened.source.check()
            view = self.playback.view(now_s)
        except LanestepError as error:
            self._exits.fail(str(error))
            return
        progress = self._loading.advance(view, now_s)
        if view and progress >= 1:
            self._draw_match(presenter, view, now_s)
        else:
            self._draw_wait(presenter, view, progress)
        following, on_top = self.renderer.followed is not None, self._app.screens[-1] is self
        self.transport_bar.draw(
            surface, TransportState(following, self._obstacle(), self._remark())
        )
        if on_top:
            self.transport_bar.draw_hint()

    def close(self) -> None:
        self._opened.source.close()
        self._app.sounds.leave_match()

    def _draw_wait(self, presenter: pygame.Surface, view: View | None, progress: float) -> None:
        renderer = self.renderer
        renderer.canvas.begin(presenter)
        presenter.fill(palette.BACKDROP)
        if view:
            self.playback.seek(view.tick)  # nothing passes unseen
            draw_line_up(renderer.canvas, renderer.rules, view, renderer.names(view), progress)

    def _draw_match(self, presenter: pygame.Surface, view: View, now_s: float) -> None:
        app, renderer, controls = self._app, self.renderer, self._controls
        self.view = view
        self._camera_controller.update(view, controls.focused, True, now_s)
        if renderer.followed is not None:
            self._last_followed = renderer.followed
        on_stage = app.screens[-1] is self and self.transport_bar.above.collidepoint(app.mouse)
        hovered = controls.pointer().unit if on_stage else None
        renderer.draw(presenter, view, Overlays(hovered=hovered.id if hovered else 0))
        if Control.SCOREBOARD in controls.held:
            draw_scoreboard(renderer.canvas, renderer.rules, view, renderer.names(view), ())
        if on_stage and self._opened.exact_rules:
            draw_hover(renderer.canvas, app.mouse, renderer.rules, renderer.shown_hero(view))
        heard = view if self.playback.speed <= FASTEST_HEARD else view._replace(events=())
        app.sounds.play(heard, (round(renderer.camera.x), round(renderer.camera.y)))

    def _perform(self, press: UiAction) -> None:
        if press.act in (UiActionKind.BACK, UiActionKind.LEAVE):
            self._exits.back()
        elif press.act == UiActionKind.FOLLOW:
            self.renderer.followed = press.number
        elif press.act == UiActionKind.CAMERA_LOCK:
            self._toggle_camera()

    def _toggle_camera(self) -> None:
        self.renderer.followed = self._last_followed if self.renderer.followed is None else None

    def _next_vision(self) -> None:
        team = 0 if self.playback.vision is None else self.playback.vision + 1
        self.playback.vision = None if team == NEUTRAL else team

    def _take_over(self) -> None:
        if not self._obstacle():
            self.playback.paused = True
            self._exits.take_over(int(self.playback.tick))

    def _obstacle(self) -> str:
        """Why the match cannot be taken over here, as a key of the texts."""
        if not same_logic(self._opened.replay):
            return "replay.needs_same_logic"
        if self.view is None:
            return "replay.loading"
        return "" if self.view.winner is None else "replay.already_over"

    def _remark(self) -> str:
        text, replay, source = self._app.text, self._opened.replay, self._opened.source
        if source.indexing:
            return text(
                "replay.indexing", share=max(source.ready_tick, 0) / max(source.last_tick, 1)
            )
        if self.view and self.view.winner is not None:
            return text("hud.wins", team=text(f"common.team_{self.view.winner}"))
        if replay.cut:
            return text("replay.cut", time=clock_text(source.last_tick))
        if source.summary and source.summary.first_bad_tick is not None:
            return text("replay.desynced", time=clock_text(source.summary.first_bad_tick))
        return "" if same_logic(replay) else text("replay.other_version")
