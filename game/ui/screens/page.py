"""What the screens around a match share: a backdrop, a canvas, widgets, and Esc to go back."""

from abc import ABC, abstractmethod

import pygame
from msgspec.structs import replace

from game.protocol.limits import MAX_NAME, plain_text
from game.render import palette
from game.render.draw_list import DrawList
from game.ui.app import App
from game.ui.backdrop import draw_backdrop
from game.ui.canvas import WIDTH, Box, MenuCanvas
from game.ui.widgets import ENTER, Action, Style, Widgets

MAX_PASSWORD = 64


class Page(ABC):
    """The base of every menu screen. A subclass paints in `compose` and acts in `update`."""

    def __init__(self, app: App, back: Action) -> None:
        self.app = app
        self.back = back
        self.accept: Action | None = None  # what Enter does while no field has the focus
        self.typed = {"name": app.settings.name}
        self.canvas = MenuCanvas(pygame.Surface(app.size, depth=32))
        self.widgets = Widgets(app, self.canvas, self.typed)
        self._size = self.canvas.surface.size
        self.next_focus: str | None = None  # a field that takes the focus in the next frame
        self.offers_text = True  # that field's text is only an offer, which typing replaces

    @abstractmethod
    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        """Paints this frame and declares its widgets, whose actions run only outside `draw`."""

    def layout(self, size: tuple[int, int]) -> None:
        if size != self._size:
            self._size = size
            self.next_focus = self.widgets.focused_field
            self.widgets.close()
            self.canvas = MenuCanvas(pygame.Surface(size, depth=32))
            self.widgets = Widgets(self.app, self.canvas, self.typed)

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key == pygame.K_ESCAPE:
            self.back()
        elif key in ENTER and self.accept and not self.widgets.focused_field:
            self.accept()
        else:
            self.widgets.handle(event)

    def update(self) -> None:
        self.widgets.update()
        name = plain_text(self.typed["name"])[:MAX_NAME]
        if "name" in self.widgets.elements and name and name != self.app.settings.name:
            self.app.apply(replace(self.app.settings, name=name))

    def build_view(self) -> None:  # noqa: B027
        """Nothing to do: a page is drawn straight from its own state."""

    def draw(self, frame: DrawList) -> None:
        """pygame_gui paints only on surfaces, so a page is one image that changes."""
        if self is self.app.screens[0]:
            draw_backdrop(self.canvas, self.app.now_s)
        else:  # a match or a replay shows underneath
            if not self.canvas.surface.get_masks()[3]:
                self.canvas.surface = pygame.Surface(self._size, pygame.SRCALPHA)
            self.canvas.surface.fill((*palette.BACKDROP, 170))
        self.widgets.begin()
        self.compose(self.canvas, self.widgets)
        if self.next_focus in self.widgets.elements:
            self.widgets.focus(self.next_focus, select=self.offers_text)
        self.next_focus, self.offers_text = None, False
        self.widgets.finish(self.app.now_s)
        frame.changed.append(self.canvas.surface)
        frame.image(self.canvas.surface, (0, 0))

    def close(self) -> None:
        self.widgets.close()

    def dialog(self, title: str, box: Box) -> None:
        """A panel with a heading, whose contents may start 84 units below its top."""
        left, top, width, _ = box
        self.canvas.panel(box)
        self.canvas.text(title, (left + 32, top + 38), 26, palette.TRIM, bold=True)
        self.canvas.rule(left + 32, top + 68, width - 64)

    def button(
        self, key: str, box: Box, text_key: str, action: Action, style: Style, enabled: bool = True
    ) -> None:
        """A button whose label is looked up in the texts."""
        self.widgets.button(key, box, self.app.text(text_key), action, style, enabled=enabled)

    def caption(self, key: str, box: Box) -> None:
        """The label above a field."""
        self.canvas.text(self.app.text(key), (box[0], box[1] - 14), 14, palette.TEXT_DIM)

    def name_field(self, box: Box, submit: Action = lambda: None) -> None:
        """The player's name, which is stored as it is typed. Left empty, it stays as it was."""
        self.widgets.field("name", box, MAX_NAME, submit, hint=self.app.settings.name)

    def settings_warning(self, y: float) -> None:
        if problem := self.app.settings_store.problem:
            warning = self.app.text("settings.problem", cause=problem)
            height = 20 * len(self.canvas.lines(warning, 14, 1160)) + 10
            self.canvas.plate((40, y - height, 1200, height), palette.INK, 240, palette.WARNING)
            at = (WIDTH / 2, y - height + 15)
            self.canvas.paragraph(warning, at, 1160, 14, palette.WARNING, "center")
