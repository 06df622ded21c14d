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
_BESIDE = {"practice": "tutorial"}  # entries that share the row of another


class MainMenu(Page):
    def __init__(
        self, app: App, entries: Mapping[str, Action], decline_tutorial: Action | None = None
    ) -> None:
        """`entries` are by their key in the texts' [menu]; the first stands out. With
        `decline_tutorial`, the tutorial is offered beside its entry."""
        super().__init__(app, back=lambda: None)
        self._entries = entries
        self._decline_tutorial = decline_tutorial

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        for index, (art, team, feet, scale) in enumerate(_CAST):
            draw_figure(canvas, art, team, feet, scale, self.app.now_s + index * 0.37, 1 - 2 * team)
        middle = WIDTH / 2
        canvas.glow(palette.TRIM, (middle, 84), 110, 110)
        canvas.icon("logo", (middle, 84), 96)
        canvas.image(_wordmark(canvas.px(78)), (middle, 176))
        canvas.text(self.app.text("menu.motto"), (middle, 240), 17, anchor="center")
        rows: dict[str, list[str]] = {}
        for key in self._entries:
            rows.setdefault(_BESIDE.get(key, key), []).append(key)
        pitch = min(62, 400 / len(rows))
        for index, keys in enumerate(rows.values()):
            top, across = 284 + index * pitch, 290 / len(keys)
            style: Style = "large" if index else "primary"
            for column, key in enumerate(keys):
                box = (middle - 140 + column * across, top, across - 10, pitch - 10)
                self.button(key, box, f"menu.{key}", self._entries[key], style)
            if "tutorial" in keys and self._decline_tutorial:
                self._offer_tutorial((middle - 140, top + pitch / 2 - 5), self._decline_tutorial)
        self.settings_warning(710)

    def _offer_tutorial(self, entry: tuple[float, float], decline: Action) -> None:
        """It blocks nothing: a guest at a party goes straight on to Join."""
        canvas, text, left, top = self.canvas, self.app.text, entry[0] - 364, entry[1] - 85
        canvas.rule(entry[0] - 24, entry[1], 24, palette.GOLD)
        canvas.plate((left, top, 340, 170), palette.PANEL, 255, palette.GOLD)
        canvas.text(
            text("tutorial_offer.title"), (left + 18, top + 28), 21, palette.GOLD, bold=True
        )
        canvas.paragraph(text("tutorial_offer.text"), (left + 18, top + 62), 304, 16, palette.TEXT)
        start, no = (left + 18, top + 114, 180, 40), (left + 208, top + 114, 114, 40)
        self.widgets.button(
            "start_tutorial",
            start,
            text("tutorial_offer.start"),
            self._entries["tutorial"],
            selected=True,
        )
        self.button("decline_tutorial", no, "tutorial_offer.decline", decline, "plain")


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
