"""The main menu."""

from collections.abc import Mapping
from functools import lru_cache

import pygame

from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.fonts import font
from game.ui.screens.figures import draw_figure
from game.ui.screens.page import Page
from game.ui.widgets import Action, Style, Widgets

# Art, team, where its feet are, and units a metre; back to front.
_CAST = (
    ("tower", 0, (84, 556), 64),
    ("tower", 1, (1196, 556), 64),
    ("brannoch", 0, (262, 592), 72),
    ("ursk", 1, (1018, 592), 74),
    ("kaida", 0, (388, 660), 74),
    ("vesper", 1, (892, 660), 74),
    ("wren", 0, (140, 690), 76),
    ("ignis", 1, (1140, 690), 76),
)


class MainMenu(Page):
    def __init__(self, app: App, entries: Mapping[str, Action]) -> None:
        """`entries` are by their key in the texts' [menu]; the first stands out."""
        super().__init__(app, back=lambda: None)
        self._entries = entries

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        for index, (art, team, feet, scale) in enumerate(_CAST):
            draw_figure(canvas, art, team, feet, scale, self.app.now_s + index * 0.37, 1 - 2 * team)
        middle = WIDTH / 2
        canvas.glow(palette.TRIM, (middle, 84), 110, 110)
        canvas.icon("logo", (middle, 84), 96)
        canvas.image(_wordmark(canvas.px(78)), (middle, 176))
        canvas.text(self.app.text("menu.motto"), (middle, 240), 17, anchor="center")
        pitch = min(62, 380 / len(self._entries))
        for index, (key, action) in enumerate(self._entries.items()):
            box = (middle - 140, 292 + index * pitch, 280, pitch - 12)
            style: Style = "large" if index else "primary"
            self.button(key, box, f"menu.{key}", action, style)
        self.settings_warning(710)


@lru_cache(maxsize=1)
def _wordmark(size_px: int) -> pygame.Surface:
    """The game's name in spaced capitals of brass, with a dark edge."""
    letters = [font(size_px, bold=True).render(letter, True, "white") for letter in "LANESTEP"]
    gap, edge = size_px // 9, max(2, size_px // 26)
    width = sum(letter.width + gap for letter in letters) - gap
    face = pygame.Surface((width, letters[0].height), pygame.SRCALPHA)
    x = 0
    for letter in letters:
        x += face.blit(letter, (x, 0)).width + gap
    shades = (palette.WHITE, palette.WHITE, (255, 226, 150), (206, 140, 52), (150, 90, 40))
    brass = pygame.Surface((1, len(shades)))
    for row, shade in enumerate(shades):
        brass.set_at((0, row), shade)
    dark = face.copy()
    dark.fill(palette.INK, special_flags=pygame.BLEND_RGB_MULT)
    face.blit(pygame.transform.smoothscale(brass, face.size), special_flags=pygame.BLEND_RGB_MULT)
    mark = pygame.Surface((width + 2 * edge, face.height + 3 * edge), pygame.SRCALPHA)
    mark.blits([(dark, (across * edge, down * edge)) for across in range(3) for down in range(4)])
    mark.blit(face, (edge, edge))
    return mark
