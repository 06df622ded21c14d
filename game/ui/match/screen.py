"""The screen of a live match: input goes to the stage, and its views come back as pictures."""

import contextlib

import pygame

from game.client.io.udp_client import UdpClient
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.render.overlays import Overlays
from game.ui.app import App, MatchExits
from game.ui.keys import Control, key_label
from game.ui.match.camera_controller import CameraController
from game.ui.match.controller import MatchController
from game.ui.match.hud import banners
from game.ui.match.hud.loading_screen import draw_catching_up, draw_line_up
from game.ui.match.input import gamepad
from game.ui.match.input.cursors import Cursor, cursor_image
from game.ui.match.preload import Preloader
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.match.toolkit.tooltip import draw_hover

OUTCOME_S = 12.0  # then the result screen opens by itself
_MOUSE = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION, pygame.WINDOWLEAVE)


class MatchScreen:
    def __init__(
        self, app: App, udp_client: UdpClient, presenter: Presenter, exits: MatchExits
    ) -> None:
        self._app = app
        self._client = udp_client.client
        self._presenter = presenter
        self._exits = exits
        self.renderer = MatchRenderer(self._client.rules, app.window.size, app.settings.language)
        self.controller = MatchController(app, udp_client, presenter, exits, self.renderer)
        self.live = False  # until then all input is discarded
        self._controls = self.controller.controls
        if self._client.me and self._client.me.seat is None:
            self.renderer.followed = 0  # a spectator starts on a hero, not on an empty river
        self._camera_controller = CameraController(self.renderer, self._controls)
        self._loading = Preloader(self.renderer, live=True)
        self._cursor: Cursor | None = None
        self._key_labels: dict[Control, str] = {}

    @property
    def view(self) -> View | None:
        """The last one drawn."""
        return self.controller.view

    def layout(self, size: tuple[int, int]) -> None:
        settings = self._app.settings
        self.renderer.lay_out(size, settings.language)
        self._key_labels = {control: key_label(key) for control, key in settings.keys.items()}
        self._controls.focused = True

    def handle(self, event: pygame.Event) -> None:
        chat = self.controller.chat
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
            self._controls.focused = event.type == pygame.WINDOWFOCUSGAINED
            self._controls.release()
            chat.let_go()
        elif not self.live:
            spot = self.renderer.canvas.spot_at(self._app.mouse)
            if (
                event.type == pygame.MOUSEBUTTONDOWN
                and spot
                and spot.left == UiAction(UiActionKind.LEAVE)
            ):
                self._exits.leave()
        elif chat.typing and event.type not in _MOUSE:
            said = chat.handle(event, self._app.now_s)
            if said and said.text.lower() in ("/ff", "/surrender"):
                self.controller.perform(UiAction(UiActionKind.VOTE, 1))
            elif said:
                self._client.send(said)
        else:
            self._controls.handle(event)

    def draw(self, surface: pygame.Surface, now_s: float) -> None:
        app, controller, renderer = self._app, self.controller, self.renderer
        if self.live:
            controller.give_held_orders(
                now_s
            )  # before the view, so that the hero answers in this frame
        view = self._presenter.view(now_s)
        if view is None and self.view and self.view.winner is not None:
            view = self.view._replace(events=())  # the room has gone on to its rematch
        renderer.players = self._presenter.names
        progress = self._loading.advance(view, now_s)
        self.live = view is not None and progress >= 1
        if view is None or not self.live:
            self._draw_wait(surface, view, progress if view else self._client.progress)
            return
        if self.view is None:
            app.sounds.cue("match_start")
        controller.take_in(view, now_s)
        self._move_camera(view, now_s)
        self._draw_picture(surface, view, now_s)
        controller.draw(view, now_s)
        if not self._on_top:
            return
        if self._controls.in_window or not self._controls.on_gamepad:
            draw_hover(renderer.canvas, app.mouse, renderer.rules, renderer.shown_hero(view))
        field = renderer.canvas.rect(controller.chat.field(renderer.canvas))
        app.type_into(field if controller.chat.typing else None)
        if now_s - controller.ended_s > OUTCOME_S and not controller.chat.typing:
            self._exits.result()

    def close(self) -> None:
        self._app.window.grab_mouse = False
        self._app.sounds.leave_match()
        self._show_cursor(None)

    @property
    def _on_top(self) -> bool:
        return self._app.screens[-1] is self

    def _draw_wait(self, surface: pygame.Surface, view: View | None, progress: float) -> None:
        self._controls.release()
        self._app.window.grab_mouse = False
        renderer, canvas = self.renderer, self.renderer.canvas
        canvas.begin(surface)
        if view:
            draw_line_up(canvas, renderer.rules, view, renderer.names(view), progress)
        else:
            draw_catching_up(canvas, progress)
            banners.draw_trouble(canvas, self._client, seated=False)

    def _move_camera(self, view: View, now_s: float) -> None:
        app, controls = self._app, self._controls
        attended = self._on_top and controls.focused and not self.controller.menu.page
        centred = Control.CAMERA_CENTRE in controls.held or controls.on_gamepad
        self._camera_controller.update(view, attended, app.settings.camera_locked or centred, now_s)
        # Edge scrolling needs the cursor to stop at the window's edge.
        grab = attended and view.seat is not None and not app.settings.camera_locked
        if grab != app.window.grab_mouse:
            app.window.grab_mouse = grab

    def _draw_picture(self, surface: pygame.Surface, view: View, now_s: float) -> None:
        controls, renderer, hero_input = self._controls, self.renderer, self._controls.hero_input
        pointer = controls.pointer()
        aim, target = hero_input.aim(pointer) if hero_input else (None, None)
        hovered = target or pointer.unit
        spot = renderer.canvas.spot_at(self._app.mouse)
        if hero_input and not aim and spot and spot.left and spot.left.act == UiActionKind.CAST:
            aim = hero_input.reach(spot.left.number)
        overlays = Overlays(
            aim=aim,
            hovered=hovered.id if hovered else 0,
            clicks=hero_input.clicks() if hero_input else (),
            pings=controls.pings.shown(now_s),
            attack_range=bool(hero_input and hero_input.attack_armed),
            ghost=self.controller.network.open,
        )
        renderer.labels = self._key_labels | (gamepad.LABELS if controls.on_gamepad else {})
        renderer.aiming = hero_input.aiming if hero_input else None
        renderer.draw(surface, view, overlays)
        self._app.sounds.play(view, (round(renderer.camera.x), round(renderer.camera.y)))
        self._show_cursor(controls.cursor(pointer) if self._on_top else None)

    def _show_cursor(self, cursor: Cursor | None) -> None:
        if cursor == self._cursor:
            return
        self._cursor = cursor
        side_px = max(32, self.renderer.canvas.px(30))
        with contextlib.suppress(pygame.error):  # some video drivers have no cursors
            pygame.mouse.set_cursor(
                cursor_image(cursor, side_px) if cursor else pygame.SYSTEM_CURSOR_ARROW
            )
