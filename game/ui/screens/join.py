"""The LAN's games, and a field for one that does not show up by itself."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from msgspec.structs import replace

from game.client.io.discovery import LanGame, LanSearch
from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.protocol.address import parse_address
from game.protocol.messages import RoomPhase
from game.protocol.wire import DEFAULT_PORT
from game.render import palette
from game.render.icons import icon
from game.ui.app import App
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.screens.page import MAX_PASSWORD, Page
from game.ui.widgets import Action, Widgets
from game.version import SEATS

_ROWS = 5
_ROW_HEIGHT = 50
_COLUMNS = {"game": 248, "address": 560, "players": 756, "state": 840, "ping": 984}
_DOUBLE_CLICK_S = 0.4
_MAX_ADDRESS = 100
_DEFAULT_ROOM = "main"


class JoinScreen(Page):
    def __init__(self, app: App, back: Action, join: Callable[[str, JoinRequest], None]) -> None:
        super().__init__(app, back)
        self.typed["address"] = app.settings.last_address
        self.next_focus = "address"
        self.accept = partial(self._enter, False)
        self.search = LanSearch()
        self._join = join
        self._games: list[LanGame] = []
        self._room = _DEFAULT_ROOM  # of the row last clicked
        self._first_row = 0
        self._clicked_s = -math.inf
        self.complaint = ""

    def ask_for_password(self, refused: JoinRequest) -> None:
        """After the relay has turned this request down."""
        self._room, self.next_focus = refused.room, "password"
        cause = "refusal.password" if refused.password else "join.password_needed"
        self.complaint = self.app.text(cause)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._first_row -= event.y
        elif event.type == pygame.TEXTINPUT:
            self.complaint = ""
        super().handle(event)

    def close(self) -> None:
        self.search.close()
        super().close()

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        before, self._games = self._games, self.search.games()
        if self._games and not before and not self.typed["address"]:
            self._choose(self._games[0])
        self.dialog(text("join.title"), (200, 60, 880, 600))
        self._list(canvas, widgets)
        address, name, password = (232, 484, 340, 40), (588, 484, 222, 40), (826, 484, 222, 40)
        play, watch = partial(self._enter, False), partial(self._enter, True)
        self.caption("join.address", address)
        widgets.field("address", address, _MAX_ADDRESS, play, hint=text("join.address_hint"))
        self.caption("common.name", name)
        self.name_field(name, play)
        self.caption("common.password", password)
        game = self._chosen()
        hint = text("join.password_locked" if game and game.room.locked else "join.password_hint")
        widgets.field("password", password, MAX_PASSWORD, play, hint=hint, secret=True)
        canvas.text(self.complaint, (232, 548), 15, palette.WARNING, width=816)
        given = bool(self.typed["address"].strip())
        watchable = given and (game is None or game.room.spectators)
        widgets.button("back", (232, 582, 140, 48), text("common.back"), self.back, "large")
        box = (652, 582, 160, 48)
        widgets.button("watch", box, text("join.watch"), watch, "large", enabled=watchable)
        widgets.button(
            "join", (828, 582, 220, 48), text("join.join"), play, "primary", enabled=given
        )

    def _list(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        for column, left in _COLUMNS.items():
            canvas.text(text(f"join.{column}"), (left, 152), 13, palette.TEXT_DIM)
        canvas.plate((232, 170, 816, _ROWS * _ROW_HEIGHT + 8), palette.BACKDROP, 190)
        if not self._games:
            canvas.text(text("join.searching"), (WIDTH / 2, 274), 18, anchor="center")
            advice = text("join.advice", port=DEFAULT_PORT)
            canvas.paragraph(advice, (WIDTH / 2, 310), 560, 14, anchor="center")
        hidden = max(0, len(self._games) - _ROWS)
        self._first_row = min(max(self._first_row, 0), hidden)
        if hidden:
            more = text("join.more", count=len(self._games))
            canvas.text(more, (1048, 442), 13, palette.TEXT_DIM, anchor="midright")
        for row, game in enumerate(self._games[self._first_row :][:_ROWS]):
            box = (236, 174 + row * _ROW_HEIGHT, 808, _ROW_HEIGHT - 2)
            canvas.plate(box, palette.PANEL_LIGHT, 200, radius=2)
            self._row(canvas, game, box[1] + box[3] / 2)
            choose = partial(self._click_row, game)
            widgets.button(f"game.{row}", box, "", choose, "tile", selected=game == self._chosen())

    def _row(self, canvas: MenuCanvas, game: LanGame, y: float) -> None:
        text, room = self.app.text, game.room
        title = text("common.game_of", name=room.owner) if room.name == _DEFAULT_ROOM else room.name
        width = canvas.text(title, (_COLUMNS["game"], y), 17, bold=True, width=270)
        if room.locked:
            canvas.image(icon("lock", canvas.px(18)), (_COLUMNS["game"] + width + 16, y))
        canvas.text(str(game.address), (_COLUMNS["address"], y), 15, palette.TEXT_DIM)
        canvas.text(f"{room.players} / {SEATS}", (_COLUMNS["players"], y))
        if game.compatible:
            state = text(f"join.phase_{room.phase}")
            colour = palette.GOOD if room.phase == RoomPhase.LOBBY else palette.TEXT_DIM
        else:
            state, colour = text("join.other_version"), palette.WARNING
        canvas.text(state, (_COLUMNS["state"], y), 15, colour)
        canvas.text(f"{max(1, game.ping_ms)} ms", (_COLUMNS["ping"], y), 15)

    def _click_row(self, game: LanGame) -> None:
        before, quick = self._chosen(), self.app.now_s - self._clicked_s < _DOUBLE_CLICK_S
        self._clicked_s = self.app.now_s
        self._choose(game)
        if quick and before == self._chosen():
            self._enter(spectate=False)

    def _choose(self, game: LanGame) -> None:
        self.typed["address"] = str(game.address)
        self._room = game.room.name
        self.complaint = ""
        self.next_focus = "password" if game.room.locked else "address"

    def _chosen(self) -> LanGame | None:
        """The listed game that the address field names, if any."""
        there = [game for game in self._games if str(game.address) == self.typed["address"]]
        return min(there, key=lambda game: game.room.name != self._room, default=None)

    def _enter(self, spectate: bool) -> None:
        address, password, game = self.typed["address"], self.typed["password"], self._chosen()
        try:
            parse_address(address)
        except LanestepError:
            self.complaint = self.app.text("join.bad_address")
            return
        if game and game.room.locked and not password:
            self.complaint = self.app.text("join.password_needed")
            self.next_focus = "password"
            return
        self.app.apply(replace(self.app.settings, last_address=address.strip()))
        room = game.room.name if game else _DEFAULT_ROOM
        name = self.app.settings.name
        self._join(address, JoinRequest(name, room, password=password, spectate=spectate))
