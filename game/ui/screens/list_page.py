"""A page with a list that scrolls: the LAN's games, or the stored replays."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import pygame

from game.render import palette
from game.ui.app import App
from game.ui.canvas import Box
from game.ui.double_click import DoubleClick
from game.ui.screens.page import Page
from game.ui.widgets import Action

_Item = TypeVar("_Item")


class ListPage(Page):
    """Keeps the scroll position and detects double clicks on rows."""

    def __init__(self, app: App, back: Action) -> None:
        super().__init__(app, back)
        self.first_row = 0
        self.double_click = DoubleClick(0.4)
        self.error = ""  # shown under the list

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self.first_row -= event.y
        super().handle(event)

    def rows(self, items: Sequence[_Item], box: Box, pitch: int) -> Iterator[tuple[_Item, Box]]:
        """Paints the background of the list and its visible rows, and yields each row to fill."""
        left, top, width, height = box
        count = int(height // pitch)
        self.first_row = max(0, min(self.first_row, len(items) - count))
        self.canvas.plate(box, palette.BACKDROP, 190)
        for index, item in enumerate(items[self.first_row :][:count]):
            row = (left + 4, top + 4 + index * pitch, width - 8, pitch - 2)
            self.canvas.plate(row, palette.PANEL_LIGHT, 200, radius=2)
            yield item, row
