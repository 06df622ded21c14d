"""The settings. Each change takes effect, and is stored, at once."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pygame
from msgspec.structs import replace

from game.render import palette
from game.ui.app import App
from game.ui.canvas import Box, MenuCanvas
from game.ui.keys import KEY_NAMES, Control, ControlScheme, key_label
from game.ui.screens.page import Page
from game.ui.settings import VOLUMES
from game.ui.texts import LANGUAGE_NAMES
from game.ui.widgets import Action, Widgets

_FRAME_CAPS = (30, 60, 120, 144, 240)
_HUD_SCALES = (70, 80, 90, 100, 110, 120)


class SettingsScreen(Page):
    def __init__(self, app: App, back: Action) -> None:
        super().__init__(app, back)
        self._rebinding: Control | None = None
        self._labels = {key: key_label(key) for key in KEY_NAMES.values()}

    def handle(self, event: pygame.Event) -> None:
        """The prompt for a key stays until it gets one, Esc or a left click."""
        if self._rebinding and event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE and self._rebinding != Control.MENU:
                self._rebinding = None
            elif key := KEY_NAMES.get(event.scancode):
                self.app.apply(self.app.settings.with_key(self._rebinding, key))
                self._rebinding = None
            return
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._rebinding = None
        super().handle(event)

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        self.dialog(text("settings.title"), (40, 30, 560, 650))
        self.dialog(text("settings.keys"), (616, 30, 624, 650))
        self._general(canvas, widgets)
        self._keys(canvas, widgets)
        self.button("back", (72, 614, 180, 44), "settings.done", self.back, "primary")
        if self.app.settings.hints_seen:
            forget = partial(self._change, "hints_seen", frozenset())
            widgets.button("hints", (368, 616, 200, 36), text("settings.hints"), forget)
        self.settings_warning(716)

    def _general(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text

        def row(index: int, key: str) -> Box:
            top = 110 + index * 38
            canvas.text(text(f"settings.{key}"), (72, top + 16), 16)
            return 236, top, 332, 32

        def choice(index: int, key: str, labels: Mapping[Any, str]) -> None:
            current = getattr(self.app.settings, key)
            widgets.choice(key, row(index, key), labels, current, partial(self._change, key))

        def either(key: str, off: str, on: str) -> dict[bool, str]:
            return {False: text(f"{key}.{off}"), True: text(f"{key}.{on}")}

        self.name_field(row(0, "name"))
        choice(1, "language", LANGUAGE_NAMES)
        choice(2, "full_screen", either("settings", "windowed", "whole_screen"))
        choice(3, "frame_cap", {cap: str(cap) for cap in _FRAME_CAPS} | {0: text("settings.none")})
        choice(4, "hud_scale", {percent: f"{percent}%" for percent in _HUD_SCALES})
        choice(5, "screen_shake", either("settings", "off", "on"))
        for index, key in enumerate(VOLUMES, 6):
            left, top, width, _ = row(index, key)
            percent = getattr(self.app.settings, key)
            box = (left, top + 5, width - 52, 22)
            widgets.slider(key, box, percent, partial(self._change, key))
            at = (left + width, top + 16)
            canvas.text(f"{percent}%", at, 15, palette.TEXT_DIM, anchor="midright")
        choice(10, "scheme", {it: text(f"settings.scheme_{it}") for it in ControlScheme})
        choice(11, "quick_cast", either("settings", "on_release", "on_press"))
        choice(12, "camera_locked", either("settings", "camera_free", "camera_follows"))

    def _keys(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, settings = self.app.text, self.app.settings
        rows = (len(settings.keys) + 1) // 2
        for index, (control, key) in enumerate(settings.keys.items()):
            column, row = divmod(index, rows)
            left, top = 648 + column * 292, 110 + row * 496 // rows
            waiting = control == self._rebinding
            canvas.text(text(f"control.{control}"), (left, top + 14), 15, width=168)
            label = text("settings.press") if waiting else self._labels[key]
            box = (left + 172, top, 96, 28)
            widgets.button(control, box, label, partial(self._rebind, control), selected=waiting)
        advice = text("settings.press_advice" if self._rebinding else "settings.keys_advice")
        canvas.text(advice, (648, 634), 14, palette.TEXT_DIM, width=390)
        others = {key: keys for key, keys in settings.rebound.items() if key != settings.scheme}
        reset = partial(self._change, "rebound", others)
        changed = settings.scheme in settings.rebound
        self.button("reset", (1048, 616, 160, 36), "settings.reset", reset, "plain", changed)

    def _rebind(self, control: Control) -> None:
        self._rebinding = control

    def _change(self, key: str, value: object) -> None:
        self.app.apply(replace(self.app.settings, **{key: value}))
