"""An immediate-mode layer over pygame_gui's widgets.

A page declares its widgets each time it is drawn. One that was there last frame is kept, with its
focus, its caret and a click in progress; one that is no longer declared is removed. So a page is a
function of its state. Declaring a widget never runs its action: `handle` and `update` do.

Nobody's name or chat goes into a widget's label: pygame_gui treats labels as translation keys.
"""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from string import Template
from typing import Literal, TypeVar, cast

import pygame
from pygame_gui import UIManager
from pygame_gui.core import ObjectID, UIAppearanceTheme, UIElement
from pygame_gui.elements import UIButton

from assets import ASSETS
from game.render import palette
from game.ui.app import App
from game.ui.canvas import Box, MenuCanvas
from game.ui.fonts import font_path, plain, render_text
from game.ui.text_field import TextField

# A tile only frames what is painted under it, and a bare button does not even that.
Style = Literal["small", "plain", "large", "primary", "tile", "bare"]
Action = Callable[[], object]
_Element = TypeVar("_Element", bound=UIElement)
_Value = TypeVar("_Value")

ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
_HINT = palette.mix(palette.BORDER, palette.TEXT_DIM, 0.5)


class Widgets:
    """The widgets of one page, by key."""

    def __init__(self, app: App, canvas: MenuCanvas, typed: dict[str, str]) -> None:
        self.elements: dict[str, UIElement] = {}
        self._app = app
        self._canvas = canvas
        self._typed = typed  # by field; the page owns it, so that it outlasts a resize
        self._gui: UIManager = _PixelGui(app, canvas)
        self._shapes: dict[str, object] = {}
        self._named: set[str] = set()
        self._actions: dict[str, Action] = {}
        self._hints: list[tuple[str, Box]] = []
        self._pressed: list[str] = []
        self._sliders: list[str] = []
        self._last_draw_s = app.now_s

    def button(
        self,
        key: str,
        box: Box,
        label: str,
        action: Action,
        style: Style = "plain",
        *,
        enabled: bool = True,
        selected: bool = False,
    ) -> None:
        def create(rect: pygame.Rect) -> UIButton:
            theme = ObjectID(class_id=f"@{style}")
            queue_action = partial(self._pressed.append, key)
            return UIButton(rect, label, self._gui, object_id=theme, command=lambda: queue_action())

        button = self._get_or_create(key, box, (style, label), create)
        self._actions[key] = action
        if not enabled:
            button.disable()
            return
        button.enable()
        if selected and not button.is_selected:
            button.select()
        elif button.is_selected and not selected:
            button.unselect()

    def choice(
        self,
        key: str,
        box: Box,
        labels: Mapping[_Value, str],
        current: _Value,
        choose: Callable[[_Value], object],
        enabled: bool = True,
    ) -> None:
        """A row of buttons, of which one is lit. That one stays lit when the row is disabled."""
        left, top, width, height = box
        gap = 4
        pitch = (width + gap) / len(labels)
        for index, (value, label) in enumerate(labels.items()):
            place = (left + index * pitch, top, pitch - gap, height)
            action, lit = partial(choose, value), value == current
            name = f"{key}.{value}"
            self.button(name, place, label, action, enabled=enabled or lit, selected=lit)

    def field(
        self,
        key: str,
        box: Box,
        limit: int,
        submit: Action = lambda: None,
        *,
        hint: str = "",
        secret: bool = False,
    ) -> str:
        """A line to type in. Returns its text; the page changes that through `typed`."""
        create = partial(TextField, gui=self._gui, limit=limit, secret=secret)
        self._get_or_create(key, box, None, create)
        self._actions[key] = submit
        text = self._typed[key] = plain(self._typed.get(key, ""))[:limit]
        self._show_typed(key)
        if not text:
            self._hints.append((hint, box))
        return text

    def slider(self, key: str, box: Box, percent: int, move: Callable[[int], object]) -> None:
        """A button that is held, since pygame_gui's slider ignores a click on its track."""
        left, top, width, knob = box
        track = (left + knob / 2, top + knob / 2 - 3, width - knob, 6)
        filled = track[2] * percent / 100

        def move_to_mouse() -> None:
            rect = self._canvas.rect(track)
            share = min(max((self._app.mouse[0] - rect.left) / rect.width, 0), 1)
            if (wanted := 5 * round(share * 20)) != percent:
                move(wanted)

        self.button(key, box, "", move_to_mouse, "bare")
        self._sliders.append(key)
        held = cast(UIButton, self.elements[key]).held
        self._canvas.plate(track, palette.BACKDROP, radius=3)
        self._canvas.plate((*track[:2], filled, 6), palette.TRIM, radius=3)
        colour = palette.GOLD if held or self.hovers(box) else palette.TRIM
        self._canvas.oval((left + filled, top, knob, knob), colour, 255)

    def hovers(self, box: Box) -> bool:
        return self._canvas.rect(box).collidepoint(self._app.mouse)

    def focus(self, key: str | None, select: bool = False) -> None:
        """With `select`, typing replaces what the field holds."""
        self._gui.set_focus_set(self.elements[key] if key else None)
        if key:
            entry = self._fields()[key]
            entry.edit_position = len(entry.get_text())
            entry.select_range = [0, entry.edit_position if select else 0]
            entry.cursor_has_moved_recently = True

    @property
    def focused_field(self) -> str | None:
        return next((key for key, entry in self._fields().items() if entry.is_focused), None)

    def handle(self, event: pygame.Event) -> None:
        focused = self.focused_field
        key = event.key if event.type == pygame.KEYDOWN else None
        if focused and key in ENTER:
            self._pressed.append(focused)
        elif key == pygame.K_TAB and (fields := list(self._fields())):
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            place = (fields.index(focused) + step) % len(fields) if focused else 0
            self.focus(fields[place], select=fields[place] != focused)
        else:
            clicked = event.type == pygame.MOUSEBUTTONDOWN
            if clicked and focused and not self.elements[focused].hover_point(*event.pos):
                self.focus(None)
            if focused:  # an action earlier in this frame may have changed the text
                self._show_typed(focused)
            self._gui.process_events(event)
            if focused:
                self._typed[focused] = self._fields()[focused].get_text()
        # Actions run only now, as they may close the page whose widgets were being walked.
        while self._pressed:
            self._app.sounds.cue("click")
            self._actions[self._pressed.pop()]()

    def update(self) -> None:
        """Drags the slider that is held, and turns text input on while a field has the focus."""
        for key in self._sliders:
            if cast(UIButton, self.elements[key]).held:
                self._actions[key]()
        self._app.text_input.focus(self._focused_rect())

    def begin(self) -> None:
        self._named, self._hints, self._sliders = set(), [], []

    def finish(self, now_s: float) -> None:
        for key in self.elements.keys() - self._named:
            self.elements.pop(key).kill()
        self._gui.update(now_s - self._last_draw_s)
        self._last_draw_s = now_s
        self._gui.draw_ui(self._canvas.surface)
        for hint, (left, top, width, height) in self._hints:
            at = (left + 15, top + height / 2)
            self._canvas.text(hint, at, 14, _HINT, width=width - 24)
        if rect := self._focused_rect():
            self._mark_focus(rect)

    def close(self) -> None:
        self.focus(None)  # a focused field has turned key repeat on
        self._app.text_input.focus(None)
        if self._gui.text_hovered:
            self._gui.clear_and_reset()
            self._gui.update(0)  # puts the arrow back in place of the text cursor

    def _show_typed(self, key: str) -> None:
        entry = cast(TextField, self.elements[key])
        if entry.get_text() != self._typed[key]:
            entry.set_text(self._typed[key])

    def _focused_rect(self) -> pygame.Rect | None:
        return pygame.Rect(self.elements[key].rect) if (key := self.focused_field) else None

    def _mark_focus(self, field: pygame.Rect) -> None:
        surface, px = self._canvas.surface, self._canvas.px
        pygame.draw.rect(surface, palette.TRIM, field, px(1), px(6))
        if composition := self._app.text_input.composition:
            draft = render_text(composition, px(16), palette.GOLD, False, field.width)
            place = draft.get_rect(bottomleft=field.move(px(8), -px(4)).topleft)
            surface.fill(palette.PANEL_LIGHT, place.inflate(px(12), px(4)))
            surface.blit(draft, place)

    def _get_or_create(
        self, key: str, box: Box, shape: object, create: Callable[[pygame.Rect], _Element]
    ) -> _Element:
        self._named.add(key)
        if key in self.elements and self._shapes[key] != (box, shape):
            self.elements.pop(key).kill()
        if key not in self.elements:
            self.elements[key] = create(self._canvas.rect(box))
            self._shapes[key] = (box, shape)
        return cast(_Element, self.elements[key])

    def _fields(self) -> dict[str, TextField]:
        return {key: it for key, it in self.elements.items() if isinstance(it, TextField)}


class _PixelGui(UIManager):
    """pygame_gui asks the system for the mouse, whose units are not pixels in a high-DPI window."""

    def __init__(self, app: App, canvas: MenuCanvas) -> None:
        self.app, self._theme = app, _theme(tuple(canvas.px(length) for length in range(1, 33)))
        super().__init__(canvas.surface.size, enable_live_theme_updates=False)

    def create_new_theme(self, theme_path: object = None) -> UIAppearanceTheme:
        return self._theme

    def _update_mouse_position(self) -> None:
        self.mouse_position = self.app.display.to_pixels(pygame.mouse.get_pos())


@lru_cache(maxsize=1)
def _theme(lengths_px: tuple[int, ...]) -> UIAppearanceTheme:
    """The theme names the palette's colours and lengths in design units: $TRIM, $px15.

    All pages share it, because loading it and its fonts takes several frames.
    """
    colours = {
        name: palette.to_hex(value)
        for name, value in vars(palette).items()
        if isinstance(value, tuple) and isinstance(value[0], int)
    }
    lengths = {f"px{length}": px for length, px in enumerate(lengths_px, 1)}
    template = Template((ASSETS / "theme.json").read_text(encoding="utf-8-sig"))
    gui = UIManager((1, 1), enable_live_theme_updates=False)
    gui.add_font_paths("main", str(font_path(bold=False)))
    gui.add_font_paths("main_bold", str(font_path(bold=True)))
    gui.get_theme().load_theme(json.loads(template.substitute(colours | lengths)))
    return cast(UIAppearanceTheme, gui.get_theme())
