"""The screen of a live match: input becomes commands, and the presenter's views are drawn."""

import pygame

from game.client.io.udp_client import UdpClient
from game.logic.model.commands import Command
from game.presentation.mirror import Perspective
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.render.draw_list import DrawList
from game.render.overlays import NO_OVERLAYS, Overlays
from game.ui.app import GAMEPAD_DEVICE_EVENTS, MOUSE_EVENTS, App, MatchExits
from game.ui.keys import Control, key_label
from game.ui.match.action_dispatcher import ActionDispatcher
from game.ui.match.camera_controller import CameraController
from game.ui.match.hud import banners
from game.ui.match.hud.loading_screen import draw_catching_up
from game.ui.match.input import gamepad
from game.ui.match.input.controls import FOCUS_EVENTS, Controls
from game.ui.match.input.cursors import Cursor, set_cursor, warm_cursors
from game.ui.match.input.hero_input import HeroInput
from game.ui.match.panels.match_panels import MatchPanels
from game.ui.match.preload import Preloader
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.match.toolkit.tooltip import draw_hover
from game.ui.view_queries import own_hero

OUTCOME_S = 12.0  # then the result screen opens by itself
_NOT_FOR_CHAT = (*MOUSE_EVENTS, pygame.WINDOWLEAVE)


class MatchScreen:
    """Connects input, presenter and renderer. `App.frame` calls `update`, `build_view`, `draw`."""

    def __init__(
        self, app: App, udp_client: UdpClient, presenter: Presenter, exits: MatchExits
    ) -> None:
        self._app = app
        self._client = client = udp_client.client
        self._presenter = presenter
        self._exits = exits
        self.perspective = Perspective.of(client.match.seat if client.match else None)
        rules = (client.match or client).rules
        self.renderer = MatchRenderer(rules, app.size, app.settings.language)
        self.renderer.battlefield.may_stall = False  # a long frame would starve the link
        self.controls = Controls(app, self.renderer, self._dispatch, self._send_ping)
        shared = (app, udp_client, presenter, self.renderer, self.controls)
        self.panels = MatchPanels(*shared, self.perspective)
        self.hero_input = HeroInput(rules, self.panels.issuer)
        self._dispatcher = ActionDispatcher(*shared, self.hero_input, self.panels, exits)
        self._camera_controller = CameraController(self.renderer, self.controls)
        self.preloader = Preloader(self.renderer, live=True, shop=self.panels.shop)
        self.view: View | None = None  # the last one shown
        self.live = False  # until then the loading screen shows, and all input is discarded
        self._overlays = NO_OVERLAYS
        self._cursor: Cursor | None = None
        self._key_labels: dict[Control, str] = {}
        if client.match and client.me and client.me.seat is None:
            # A spectator starts on a hero, not on an empty river.
            self.renderer.followed = client.match.header.options.open_seats()[0]

    def layout(self, size: tuple[int, int]) -> None:
        settings = self._app.settings
        self.renderer.lay_out(size, settings)
        self._key_labels = {control: key_label(key) for control, key in settings.keys.items()}
        self.controls.focused = True
        warm_cursors(self._cursor_side)

    def handle(self, event: pygame.Event) -> None:
        chat = self.panels.chat
        if event.type in FOCUS_EVENTS:
            self.controls.handle(event)
            chat.stop_erasing()
            self.panels.shop.search.stop_erasing()
        elif event.type in GAMEPAD_DEVICE_EVENTS:
            self.controls.handle(event)
        elif not self.live:
            on_leave = self._hovered_action() == UiAction(UiActionKind.LEAVE)
            if on_leave and event.type == pygame.MOUSEBUTTONDOWN:
                self._exits.leave()
        elif chat.typing and event.type not in _NOT_FOR_CHAT:
            said = chat.handle(event, self._app.now_s)
            if said and said.text.lower() in ("/ff", "/surrender"):
                self._dispatch(UiAction(UiActionKind.VOTE, 1))
            elif said:
                self._client.send(said)
        elif not self.panels.shop.takes(event, self._app.now_s):
            self.controls.handle(event)

    def update(self) -> None:
        if not (self.live and self.view):
            return
        panels, now_s = self.panels, self._app.now_s
        if hero := own_hero(self.view):
            self.hero_input.set_view(self.view, hero, now_s)
            panels.shop.update(self.view, hero, now_s)
        self.controls.update()
        panels.solo_pause.update(panels.menu.page is not None, covered=not self._on_top)
        panels.chat.update(now_s)
        if self._on_top and now_s - panels.ended_s > OUTCOME_S and not panels.chat.typing:
            self._exits.result()

    def build_view(self) -> None:
        app, renderer, chat = self._app, self.renderer, self.panels.chat
        view = self._presenter.view(app.now_s)
        view = view and self.perspective.view(view)
        if view is None and self.view and self.view.winner is not None:
            view = self.view._replace(events=())  # the room has gone on to its rematch
        renderer.players = self.perspective.by_seat(self._client.names)
        self.live = self.preloader.update(view, app.now_s)
        if view is None or not self.live:
            self.controls.release()
            app.window.grab_mouse = False
            return
        if self.view is None:
            app.sounds.cue("match_start")
        self.view = view
        if hero := own_hero(view):
            self.hero_input.set_view(view, hero, app.now_s)
        self.controls.hero_input = self.hero_input if hero and view.winner is None else None
        self.panels.update(renderer.hud(view))
        self._move_camera(view)
        self._update_overlays()
        renderer.update(view)
        app.sounds.play(view, (renderer.camera.x, renderer.camera.y))
        if self._on_top:
            canvas = renderer.canvas
            field = chat.field(canvas) if chat.typing else self.panels.shop.focused_field(canvas)
            app.text_input.focus(canvas.rect(field) if field else None)

    def draw(self, frame: DrawList) -> None:
        renderer, controls = self.renderer, self.controls
        if self.live and self.view:
            renderer.draw(frame, self.view, self._overlays)
            self.preloader.upload(frame)
            self.panels.draw(hud := renderer.hud(self.view))
            if self._on_top and (controls.in_window or not controls.on_gamepad):
                draw_hover(hud, self._app.mouse, renderer.shown_hero(self.view))
        elif not self.preloader.draw(frame):
            match = self._client.match
            draw_catching_up(renderer.canvas, match.catch_up.progress if match else 0)
            banners.draw_link_status(renderer.canvas, self._client, seated=False)

    def close(self) -> None:
        self._app.window.grab_mouse = False
        self._app.sounds.leave_match()
        self._show_cursor(None)

    @property
    def _on_top(self) -> bool:
        return self._app.screens[-1] is self

    @property
    def _cursor_side(self) -> int:
        return max(32, self._app.display.to_window_units((self.renderer.canvas.px(30), 0))[0])

    def _dispatch(self, action: UiAction) -> None:
        assert self.view, "input is discarded until the first view"
        self._dispatcher.dispatch(action, self.view)

    def _send_ping(self, ping: Command) -> None:
        assert self.view, "input is discarded until the first view"
        self.panels.issuer.ping(ping, int(self.view.tick))

    def _hovered_action(self) -> UiAction | None:
        region = self.renderer.canvas.region_at(self._app.mouse)
        return region.left if region else None

    def _move_camera(self, view: View) -> None:
        app, controls = self._app, self.controls
        scrollable = self._on_top and controls.focused and not self.panels.menu.page
        centred = Control.CAMERA_CENTRE in controls.held or controls.on_gamepad
        locked = app.settings.camera_locked
        self._camera_controller.update(view, scrollable, locked or centred, app.now_s)
        # Edge scrolling needs the cursor to stop at the window's edge.
        grab = scrollable and view.seat is not None and not locked
        if grab != app.window.grab_mouse:
            app.window.grab_mouse = grab

    def _update_overlays(self) -> None:
        """The feedback for the player's input: aim, hover, click markers, key labels, cursor."""
        controls, renderer, hero_input = self.controls, self.renderer, self.controls.hero_input
        pointer, action = controls.pointer(), self._hovered_action()
        aim, target = hero_input.aim(pointer) if hero_input else (None, None)
        hovered = target or pointer.unit
        if hero_input and not aim and action and action.kind == UiActionKind.CAST:
            aim = hero_input.reach(action.number)
        self._overlays = Overlays(
            aim=aim,
            hovered=hovered.id if hovered else 0,
            clicks=hero_input.clicks() if hero_input else (),
            attack_range=bool(hero_input and hero_input.attack_armed),
            ghost=self.panels.inspector.open,
        )
        renderer.labels = self._key_labels | (gamepad.LABELS if controls.on_gamepad else {})
        renderer.aiming = hero_input.aiming if hero_input else None
        self._show_cursor(controls.cursor(pointer) if self._on_top else None)

    def _show_cursor(self, cursor: Cursor | None) -> None:
        if cursor != self._cursor:
            self._cursor = cursor
            set_cursor(cursor, self._cursor_side)
