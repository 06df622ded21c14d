"""The replay viewer: the match above, and the transport bar below."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from game.errors import LanestepError
from game.logic.model.scene import NEUTRAL
from game.match_time import clock_text
from game.presentation.replay_player import ReplayPlayer
from game.presentation.view import View
from game.protocol.limits import plain_text
from game.render.camera import pixels_per_metre
from game.render.draw_list import DrawList
from game.render.overlays import Overlays
from game.replay.opened import OpenedReplay
from game.replay.resimulate import same_logic
from game.ui.app import App
from game.ui.keys import Control
from game.ui.match.camera_controller import CameraController
from game.ui.match.hud.spectator_bar import VISIONS
from game.ui.match.input.controls import FOCUS_EVENTS, Controls
from game.ui.match.panels.scoreboard import draw_scoreboard
from game.ui.match.preload import Preloader
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.match.toolkit.tooltip import draw_hover
from game.ui.replay.transport_bar import CameraMode, TransportBar
from game.ui.view_queries import result_headline
from game.ui.widgets import Action
from game.version import TICK_RATE

SKIP_TICKS = 10 * TICK_RATE
MAX_AUDIBLE_SPEED = 2  # at a higher speed a fight's sounds are only noise


class ViewerExits(NamedTuple):
    """Callbacks that leave or cover the viewer."""

    back: Action
    take_over: Callable[[int], None]  # from that tick
    fail: Callable[[str], None]


class ViewerScreen:
    """Takes its views from a `ReplayPlayer`, and draws them as a live match is drawn."""

    def __init__(self, app: App, opened: OpenedReplay, exits: ViewerExits) -> None:
        self._app = app
        self._opened = opened
        self._exits = exits
        self.playback = playback = ReplayPlayer(opened.source)
        self.view: View | None = None  # the last one drawn
        actions: dict[str, Action] = {
            "back": exits.back,
            "toggle": playback.toggle,
            "step_back": partial(playback.step, -1),
            "step_on": partial(playback.step, 1),
            "slower": partial(playback.change_speed, -1),
            "faster": partial(playback.change_speed, 1),
            "camera": self._toggle_camera,
            "director": self._toggle_director,
            "take_over": self._take_over,
            **{f"vision.{team}": partial(setattr, playback, "vision", team) for team in VISIONS},
        }
        self.transport_bar = TransportBar(app, playback, actions)
        about, size = opened.replay.about, self.transport_bar.above.size
        self.renderer = MatchRenderer(opened.rules, size, app.settings.language)
        self.renderer.players = [plain_text(seat.name) for seat in about.header.seats]
        first = about.header.options.open_seats(about.team)[0]
        self.renderer.followed = self._last_followed = first if about.seat is None else about.seat
        self._controls = Controls(app, self.renderer, self._perform, lambda ping: None)
        self._camera_controller = CameraController(self.renderer, self._controls)
        self._preloader = Preloader(self.renderer, live=False)
        self._overlays: Overlays | None = None  # None while loading
        self._keys: dict[int, Action] = {
            pygame.KSCAN_SPACE: actions["toggle"],
            pygame.KSCAN_COMMA: actions["step_back"],
            pygame.KSCAN_PERIOD: actions["step_on"],
            pygame.KSCAN_MINUS: actions["slower"],
            pygame.KSCAN_EQUALS: actions["faster"],
            pygame.KSCAN_J: lambda: playback.seek(playback.tick - SKIP_TICKS),
            pygame.KSCAN_L: lambda: playback.seek(playback.tick + SKIP_TICKS),
            pygame.KSCAN_HOME: partial(playback.seek, 0),
            pygame.KSCAN_V: self._next_vision,
        }

    def layout(self, size: tuple[int, int]) -> None:
        self.transport_bar.lay_out(size)
        scale = pixels_per_metre(size)  # a live match's, whose images are in the cache
        self.renderer.lay_out(self.transport_bar.above.size, self._app.settings, scale)
        self._controls.focused = True

    def handle(self, event: pygame.Event) -> None:
        controls = self._controls
        if event.type in FOCUS_EVENTS:
            controls.handle(event)
            self.playback.held = False
        elif event.type == pygame.KEYDOWN and event.scancode in self._keys:
            self._keys[event.scancode]()
        elif controls.drag or not self.transport_bar.handle(event):
            controls.handle(event)
        else:  # pointing at the bar must not scroll the map
            controls.handle(pygame.Event(pygame.WINDOWLEAVE))

    def update(self) -> None:
        """Nothing to do: a replay takes no commands, and events have moved its clock already."""

    def build_view(self) -> None:
        app, renderer, controls = self._app, self.renderer, self._controls
        try:
            self._opened.source.check()
            view = self.playback.view(app.now_s)
        except LanestepError as error:
            self._exits.fail(str(error))
            return
        if not self._preloader.update(view, app.now_s) or view is None:
            self._overlays = None
            if view:
                self.playback.seek(view.tick)  # so that the replay waits for the loading screen
            return
        self.view = view
        self._camera_controller.update(view, controls.focused, True, app.now_s)
        if renderer.followed is not None:
            self._last_followed = renderer.followed
        hovered = controls.pointer().unit if self._mouse_on_match else None
        self._overlays = Overlays(hovered=hovered.id if hovered else 0)
        renderer.update(view)
        audible = view if self.playback.speed <= MAX_AUDIBLE_SPEED else view._replace(events=())
        app.sounds.play(audible, (renderer.camera.x, renderer.camera.y))

    def draw(self, frame: DrawList) -> None:
        renderer, view, bar = self.renderer, self.view, self.transport_bar
        if view and self._overlays:
            renderer.draw(frame.viewport(bar.above), view, self._overlays)
            self._preloader.upload(frame)
            if Control.SCOREBOARD in self._controls.held:
                draw_scoreboard(renderer.hud(view))
            if self._mouse_on_match and self._opened.exact_rules:
                draw_hover(renderer.hud(view), self._app.mouse, renderer.shown_hero(view))
        else:
            self._preloader.draw(frame.viewport(bar.above))
        camera: CameraMode = "free" if renderer.followed is None else "following"
        camera = "directed" if renderer.directed else camera
        bar.draw(frame, camera, self._take_over_refusal(), self._status())
        if self._app.screens[-1] is self:
            bar.draw_hint()

    def close(self) -> None:
        self._opened.source.close()
        self._app.sounds.leave_match()

    @property
    def _mouse_on_match(self) -> bool:
        on_top = self._app.screens[-1] is self
        return on_top and self.transport_bar.above.collidepoint(self._app.mouse)

    def _perform(self, action: UiAction) -> None:
        if action.kind in (UiActionKind.BACK, UiActionKind.LEAVE):
            self._exits.back()
        elif action.kind == UiActionKind.FOLLOW:
            self.renderer.follow(action.number)
        elif action.kind == UiActionKind.CAMERA_LOCK:
            self._toggle_camera()

    def _toggle_camera(self) -> None:
        self.renderer.follow(self._last_followed if self.renderer.followed is None else None)

    def _toggle_director(self) -> None:
        self.renderer.directed = not self.renderer.directed

    def _next_vision(self) -> None:
        team = 0 if self.playback.vision is None else self.playback.vision + 1
        self.playback.vision = None if team == NEUTRAL else team

    def _take_over(self) -> None:
        if not self._take_over_refusal():
            self.playback.paused = True
            self._exits.take_over(int(self.playback.tick))

    def _take_over_refusal(self) -> str:
        """Why the match cannot be taken over here, as a key of the texts."""
        if not same_logic(self._opened.replay):
            return "replay.needs_same_logic"
        if self._opened.replay.about.view_only:
            return "replay.view_only"
        if self.view is None:
            return "replay.loading"
        return "" if self.view.winner is None else "replay.already_over"

    def _status(self) -> str:
        text, replay, source = self._app.text, self._opened.replay, self._opened.source
        if source.indexing:
            share = max(source.ready_tick, 0) / max(source.last_tick, 1)
            return text("replay.indexing", share=share)
        if self.view and self.view.winner is not None:
            return result_headline(text, None, self.view.winner)[0]
        if replay.cut:
            return text("replay.cut", time=clock_text(source.last_tick))
        if source.summary and source.summary.first_bad_tick is not None:
            return text("replay.desynced", time=clock_text(source.summary.first_bad_tick))
        return "" if same_logic(replay) else text("replay.other_version")
