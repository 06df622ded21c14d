"""The chat of the lobby and of the result screen."""

from collections import deque

import pygame

from game.client.client import Client
from game.protocol.limits import MAX_CHAT
from game.protocol.messages import Notice, NoticeKind, Said, Say
from game.render import palette
from game.render.palette import Colour
from game.ui.app import App
from game.ui.canvas import Box
from game.ui.screens.page import Page
from game.ui.view_queries import team_of
from game.ui.widgets import ENTER, Action

_SIZE = 13
_LINE_HEIGHT = 19
_KEPT = 60
_SHOWN_NOTICES = (NoticeKind.JOINED, NoticeKind.LEFT, NoticeKind.OPTIONS_CHANGED)
_WARNINGS = (
    *(NoticeKind.NO_WORKER, NoticeKind.WORKER_RULES, NoticeKind.VIEW_SHARED),
    *(NoticeKind.SHUFFLED, NoticeKind.STARTED_WITHOUT, NoticeKind.REMADE),
)


class RoomChat:
    """Outlives the screens that show it, so messages carry from the result into the lobby."""

    def __init__(self, app: App, client: Client) -> None:
        self.messages: deque[tuple[str, Colour]] = deque(maxlen=_KEPT)
        self._welcome = (app.text("lobby.welcome"), palette.TEXT_DIM)
        self.messages.append(self._welcome)
        self._app = app
        self._client = client
        self._scrolled_lines = 0

    def drop_welcome(self) -> None:
        """It and the warnings are about starting a match, which is out of place after one."""
        kept = [it for it in self.messages if it != self._welcome and it[1] != palette.WARNING]
        self.messages = deque(kept, maxlen=_KEPT)

    def handle(self, event: pygame.Event, page: Page) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._scrolled_lines += event.y
        elif event.type == pygame.KEYDOWN and event.key in ENTER and not page.widgets.focused_field:
            page.next_focus = "chat"

    def compose(self, page: Page, box: Box) -> None:
        left, top, width, height = box
        canvas = page.canvas
        canvas.panel(box)
        lines = [
            (line, colour)
            for message, colour in self.messages
            for line in canvas.lines(message, _SIZE, width - 24)
        ]
        room = int((height - 60) // _LINE_HEIGHT)
        self._scrolled_lines = max(0, min(self._scrolled_lines, len(lines) - room))
        for row, (line, colour) in enumerate(lines[: len(lines) - self._scrolled_lines][-room:]):
            canvas.text(line, (left + 12, top + 19 + row * _LINE_HEIGHT), _SIZE, colour)
        field = (left + 8, top + height - 44, width - 16, 36)
        hint = self._app.text("lobby.chat_hint")
        page.widgets.field("chat", field, MAX_CHAT, lambda: self._send(page), hint=hint)

    def _send(self, page: Page) -> None:
        if words := page.typed["chat"].strip():
            self._client.send(Say(words, team_only=False))
        page.typed["chat"] = ""
        self._scrolled_lines = 0

    def update(self) -> None:
        for message in self._client.take_notifications():
            if isinstance(message, Said):
                team = 2 if message.seat is None else team_of(message.seat)
                self.messages.append((f"{message.name}: {message.text}", palette.TEAM_LIGHT[team]))
                self._app.sounds.cue("chat")
            elif isinstance(message, Notice) and message.kind in _SHOWN_NOTICES:
                notice = self._app.text(f"lobby.{message.kind}", name=message.name)
                self.messages.append((notice, palette.TEXT_DIM))
            elif isinstance(message, Notice) and message.kind in _WARNINGS:
                notice = self._app.text(f"hud_notice.{message.kind}", name=message.name)
                self.messages.append((notice, palette.WARNING))


class RoomPage(Page):
    """A page that is shown while in a room. There is no chat in a match against bots."""

    def __init__(self, app: App, leave: Action, client: Client, chat: RoomChat | None) -> None:
        super().__init__(app, back=lambda: self.widgets.focus(None))
        self.leave = leave
        self.client = client
        self.chat = chat

    def handle(self, event: pygame.Event) -> None:
        if self.chat:
            self.chat.handle(event, self)
        super().handle(event)

    def update(self) -> None:
        if self.chat:
            self.chat.update()
        super().update()
