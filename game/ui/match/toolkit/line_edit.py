"""A line that the player types in the HUD: the chat's, or the shop's search."""

import math

import pygame

from game.protocol.limits import plain_text
from game.render import palette
from game.ui.clipboard import pasted_text
from game.ui.fonts import plain
from game.ui.keys import shortcut_letter
from game.ui.match.toolkit.canvas import HudCanvas

ENTER = (pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER)
TEXT_SIZE = 15
_ERASE_DELAY_S, _ERASE_REPEAT_S = 0.4, 0.035


class LineEdit:
    def __init__(self, limit: int) -> None:
        self.typing = False
        self.draft = ""
        self._limit = limit
        self._erase_s = math.inf  # when a held Backspace erases again

    def close(self) -> None:
        """Keeps the draft: a fight may interrupt a sentence."""
        self.typing = False
        self.stop_erasing()

    def stop_erasing(self) -> None:
        self._erase_s = math.inf

    def edit(self, event: pygame.Event, now_s: float) -> None:
        if event.type == pygame.TEXTINPUT:
            self._type(event.text)
        elif event.type == pygame.KEYUP and event.scancode == pygame.KSCAN_BACKSPACE:
            self.stop_erasing()
        elif event.type == pygame.KEYDOWN and event.scancode == pygame.KSCAN_BACKSPACE:
            self.draft, self._erase_s = self.draft[:-1], now_s + _ERASE_DELAY_S
        elif shortcut_letter(event) == "v":
            self._type(plain_text(pasted_text()))

    def update(self, now_s: float) -> None:
        if now_s >= self._erase_s:
            self.draft, self._erase_s = self.draft[:-1], now_s + _ERASE_REPEAT_S

    def _type(self, text: str) -> None:
        self.draft = (self.draft + plain(text))[: self._limit]


def caret_shows(now_s: float) -> bool:
    return now_s % 1 < 0.6


def paint_draft(card: HudCanvas, draft: str, composing: str, caret: bool) -> None:
    """A long one shows its end."""
    length = card.measure(draft + composing, TEXT_SIZE) if draft + composing else 0
    left = min(1, card.width - 7 - length)
    card.text(draft + composing, left, 13, TEXT_SIZE)
    if composing:
        underline = card.measure(composing, TEXT_SIZE)
        card.fill((left + length - underline, 22, underline, 1.5), palette.TEXT)
    if caret:
        card.fill((left + length + 1, 4, 1.5, 18), palette.TEXT)
