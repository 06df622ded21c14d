"""The Join screen: the games found on the LAN, and a field to type an address."""

from collections.abc import Callable
from functools import partial

import pygame
from msgspec.structs import replace

from game.client.io.discovery import LanGame, LanSearch
from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.protocol.address import parse_address
from game.protocol.limits import DEFAULT_ROOM, MAX_NAME, plain_text
from game.protocol.messages import RoomPhase
from game.protocol.wire import DEFAULT_PORT
from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.screens.list_page import ListPage
from game.ui.screens.page import MAX_PASSWORD
from game.ui.widgets import Action, Widgets

_ROWS = 5
_ROW_HEIGHT = 50
_COLUMNS = {"game": 248, "address": 560, "players": 756, "state": 840, "ping": 984}

_MAX_ADDRESS = 100


class JoinScreen(ListPage):
    def __init__(self, app: App, back: Action, join: Callable[[str, JoinRequest], None]) -> None:
        super().__init__(app, back)
        self.typed["address"] = app.settings.last_address
        self.next_focus = "address"
        self.accept = partial(self._enter, False)
        self.search = LanSearch()
        self._join = join
        self._games: list[LanGame] = []
        self._cannot_send = False
        self._room = DEFAULT_ROOM  # of the row last clicked

    def ask_for_password(self, refused: JoinRequest) -> None:
        """After the relay has turned this request down."""
        self._room, self.next_focus = refused.room, "password"
        cause = "refusal.password" if refused.password else "join.password_needed"
        self.error = self.app.text(cause)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self.error = ""
        super().handle(event)

    def close(self) -> None:
        self.search.close()
        super().close()

    def update(self) -> None:
        before, self._games = self._games, self.search.games()
        self._cannot_send = self.search.cannot_send
        if self._games and not before and not self.typed["address"]:
            self._choose(self._games[0])
        super().update()

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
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
        canvas.text(self.error, (232, 548), 15, palette.WARNING, width=816)
        given = bool(self.typed["address"].strip())
        watchable = given and (game is None or game.room.spectators)
        self.button("back", (232, 582, 140, 48), "common.back", self.back, "large")
        self.button("watch", (652, 582, 160, 48), "join.watch", watch, "large", watchable)
        self.button("join", (828, 582, 220, 48), "join.join", play, "primary", given)

    def _list(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        for column, left in _COLUMNS.items():
            canvas.text(text(f"join.{column}"), (left, 152), 13, palette.TEXT_DIM)
        rows = self.rows(self._games, (232, 170, 816, _ROWS * _ROW_HEIGHT + 8), _ROW_HEIGHT)
        for row, (game, box) in enumerate(rows):
            self._row(canvas, game, box[1] + box[3] / 2)
            choose = partial(self._click_row, game)
            widgets.button(f"game.{row}", box, "", choose, "tile", selected=game == self._chosen())
        if not self._games:
            canvas.text(text("join.searching"), (WIDTH / 2, 274), 18, anchor="center")
            advice = text(
                "join.cannot_send" if self._cannot_send else "join.advice", port=DEFAULT_PORT
            )
            canvas.paragraph(advice, (WIDTH / 2, 310), 560, 14, anchor="center")
        if len(self._games) > _ROWS:
            more = text("join.more", count=len(self._games))
            canvas.text(more, (1048, 442), 13, palette.TEXT_DIM, anchor="midright")

    def _row(self, canvas: MenuCanvas, game: LanGame, y: float) -> None:
        text, room = self.app.text, game.room
        title = room.name
        if title == DEFAULT_ROOM:
            title = text("common.game_of", name=room.owner) if room.owner else text("join.no_owner")
        left, title_y = _COLUMNS["game"], y - 9 * bool(room.mod)
        width = canvas.text(title, (left, title_y), 17, bold=True, width=270)
        if room.locked:
            canvas.icon("lock", (left + width + 16, title_y), 18)
        if room.mod:
            mod = text("mods.button", name=plain_text(room.mod[:MAX_NAME]))
            canvas.text(mod, (left, y + 11), 13, palette.GOLD, width=290)
        canvas.text(str(game.address), (_COLUMNS["address"], y), 15, palette.TEXT_DIM)
        canvas.text(f"{room.players} / {room.seats}", (_COLUMNS["players"], y))
        if game.compatible:
            state = text(f"join.phase_{room.phase}")
            colour = palette.GOOD if room.phase == RoomPhase.LOBBY else palette.TEXT_DIM
        else:
            state, colour = text("join.other_version"), palette.WARNING
        canvas.text(state, (_COLUMNS["state"], y), 15, colour)
        canvas.text(f"{max(1, game.ping_ms)} ms", (_COLUMNS["ping"], y), 15)

    def _click_row(self, game: LanGame) -> None:
        self._choose(game)
        if self.double_click((game.address, game.room.name), self.app.now_s):
            self._enter(spectate=False)

    def _choose(self, game: LanGame) -> None:
        self.typed["address"] = str(game.address)
        self._room = game.room.name
        self.error = ""
        self.next_focus, self.offers_text = "password" if game.room.locked else "address", True

    def _chosen(self) -> LanGame | None:
        """The listed game that the address field names, if any."""
        there = [game for game in self._games if str(game.address) == self.typed["address"]]
        return min(there, key=lambda game: game.room.name != self._room, default=None)

    def _enter(self, spectate: bool) -> None:
        address, password, game = self.typed["address"], self.typed["password"], self._chosen()
        try:
            parse_address(address)
        except LanestepError:
            self.error = self.app.text("join.bad_address")
            return
        if game and game.room.locked and not password:
            self.error = self.app.text("join.password_needed")
            self.next_focus = "password"
            return
        self.app.apply(replace(self.app.settings, last_address=address.strip()))
        room = game.room.name if game else DEFAULT_ROOM
        name = self.app.settings.name
        self._join(address, JoinRequest(name, room, password=password, spectate=spectate))
