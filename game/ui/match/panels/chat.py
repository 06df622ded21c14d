"""The chat feed, which also carries the relay's notices, and the line that a player types."""

import math
from collections import deque
from typing import NamedTuple

import pygame

from game.protocol.limits import MAX_CHAT, plain_text
from game.protocol.messages import Say
from game.render import palette
from game.render.palette import Colour
from game.ui.match.hud.hero_bar import HEIGHT as BAR_HEIGHT
from game.ui.match.hud.hero_bar import bar_left
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import Box, HudCanvas
from game.ui.match.toolkit.line_edit import ENTER, LineEdit, caret_shows, paint_draft

LINGER_S = 12.0
_WIDTH, _SIZE, _LINE = 344, 15, 21
_FEWEST_ROWS, _ROWS, _OPEN_ROWS = 3, 8, 12


class ChatLine(NamedTuple):
    speaker: str  # "" for a notice
    text: str
    colour: Colour  # of the speaker, or of all of a notice
    at_s: float


class Chat(LineEdit):
    def __init__(self) -> None:
        super().__init__(MAX_CHAT)
        self.lines: deque[ChatLine] = deque(maxlen=100)
        self.team_only = True
        self.avoided: Box | None = None  # an open panel at the left edge
        self._scrolled = 0

    def add(self, text: str, colour: Colour, now_s: float, speaker: str = "") -> None:
        self.lines.append(ChatLine(speaker, text, colour, now_s))

    def open(self, team_only: bool) -> None:
        self.typing, self.team_only, self._scrolled = True, team_only, 0

    def field(self, canvas: HudCanvas) -> Box:
        """In the corner, or above the hero's bar if that reaches into it, or beside a panel."""
        lift = BAR_HEIGHT + 46 if bar_left(canvas) < 8 + _WIDTH else 0
        left, top, width, height = self.avoided or (0, 0, 0, 0)
        if canvas.height - 46 - lift - _LINE * _FEWEST_ROWS < top + height:
            return left + width + 8, canvas.height - 86 - BAR_HEIGHT, _WIDTH, 32
        return 8, canvas.height - 40 - lift, _WIDTH, 32

    def handle(self, event: pygame.Event, now_s: float) -> Say | None:
        key = event.scancode if event.type == pygame.KEYDOWN else None
        if key in ENTER:
            text, self.draft = plain_text(self.draft)[:MAX_CHAT], ""
            self.close()
            return Say(text, self.team_only) if text else None
        if key == pygame.KSCAN_ESCAPE:
            self.close()
        elif key == pygame.KSCAN_TAB:
            self.team_only = not self.team_only
        elif event.type == pygame.MOUSEWHEEL:
            self._scrolled = max(0, min(self._scrolled + event.y, len(self.lines) - 1))
        else:
            self.edit(event, now_s)
        return None

    def draw(self, canvas: HudCanvas, now_s: float, composition: str) -> None:
        field = self.field(canvas)
        bottom = field[1] - 6
        ceiling = bottom - _LINE * (_OPEN_ROWS if self.typing else _ROWS)
        if self.avoided and field[0] < self.avoided[2]:
            ceiling = max(ceiling, self.avoided[1] + self.avoided[3])
        if self.typing:
            shown = (self.team_only, self.draft, composition, caret_shows(now_s))
            canvas.card(field, _paint_field, *shown)
        for line in list(reversed(self.lines))[self._scrolled if self.typing else 0 :]:
            left_s = math.inf if self.typing else line.at_s + LINGER_S - now_s
            if left_s <= 0:
                break
            height = _LINE * len(_rows(canvas, line))
            bottom -= height
            if bottom < ceiling - 1:
                break
            canvas.card((field[0], bottom, _WIDTH, height), _paint_line, line, alpha=left_s)

    def _type(self, text: str) -> None:
        super()._type(text)
        if self.draft.lower().startswith("/all "):
            self.draft, self.team_only = self.draft[len("/all ") :], False


def _rows(canvas: HudCanvas, line: ChatLine) -> tuple[str, ...]:
    return canvas.lines(f"{line.speaker} {line.text}".strip(), _SIZE, _WIDTH - 16)


def _paint_line(card: HudCanvas, line: ChatLine) -> None:
    for index, row in enumerate(_rows(card, line)):
        x, y = 6.0, (index + 0.5) * _LINE
        backing = card.rect((0, index * _LINE, card.measure(row, _SIZE) + 12, _LINE + 1))
        card.frame.fill(backing, skin.NIGHT, 0.69)
        if index == 0 and line.speaker:
            speaker, row = row[: len(line.speaker)], row[len(line.speaker) :]
            x += card.text(speaker, x, y, _SIZE, line.colour)
        card.text(row, x, y, _SIZE, palette.TEXT if line.speaker else line.colour)


def _paint_field(card: HudCanvas, team_only: bool, draft: str, composing: str, caret: bool) -> None:
    colour = palette.GOOD if team_only else palette.WARNING
    card.plate(card.whole, colour)
    audience = card.tr("hud_chat.team" if team_only else "hud_chat.all")
    left = 18 + card.text(audience, 10, 16, _SIZE, colour, bold=True)
    if not draft + composing:
        card.text(card.tr("hud_chat.switch"), left + 6, 16, 14, palette.TEXT_DIM)
    card.card((left - 1, 3, card.width - left - 4, 26), paint_draft, draft, composing, caret)
