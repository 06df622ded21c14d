"""The lobby's choice of a mod, from those in the home folder."""

from functools import partial
from pathlib import Path

from game.client.client import Client
from game.client.io.mod_store import own_mods, own_mods_folder
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.protocol.limits import plain_text
from game.protocol.messages import RoomState
from game.render import palette
from game.ui.app import App
from game.ui.screens.page import Page
from game.ui.widgets import Action

_LEFT, _TOP, _WIDTH, _HEIGHT = 330, 76, 620, 552
_COLUMNS, _ROWS, _ROW_PITCH = 2, 6, 44
_LISTING_S = 1.0  # between two looks into the folder, so that a new mod appears by itself


def mod_name(app: App, room: RoomState) -> str:
    return plain_text(room.mod.name) if room.mod else app.text("mods.none")


class ModPicker:
    def __init__(self, app: App, client: Client) -> None:
        self._app, self._client = app, client
        self._folders: list[Path] = []
        self._list_at_s = 0.0
        self._page = 0
        self._error = ""

    def compose(self, page: Page, room: RoomState, owns: bool, close: Action) -> None:
        canvas, text, left, width = page.canvas, self._app.text, _LEFT + 20, _WIDTH - 40
        canvas.panel((_LEFT, _TOP, _WIDTH, _HEIGHT))
        title = text("mods.button", name=mod_name(self._app, room))
        canvas.text(title, (left, _TOP + 28), 19, palette.TRIM, bold=True, width=width)
        status = text("mods.shipped")
        if room.mod:
            sent = "mods.sent" if room.mod_complete else "mods.sending"
            status = text(sent, size=room.mod.size_text)
        canvas.text(status, (left, _TOP + 54), 14, palette.TEXT_DIM, width=width)
        if owns:
            self._choices(page, left, width)
        else:
            canvas.paragraph(text("mods.owner_chooses"), (left, _TOP + 96), width, 15)
        if self._error:
            for row, line in enumerate(canvas.lines(self._error, 13, width)[:5]):
                canvas.text(line, (left, _TOP + 404 + 18 * row), 13, palette.WARNING)
        else:
            advice = text("mods.advice", folder=own_mods_folder())
            canvas.paragraph(advice, (left, _TOP + 404), width, 13, palette.TEXT_DIM)
        box = (_LEFT + _WIDTH // 2 - 100, _TOP + _HEIGHT - 46, 200, 34)
        page.widgets.button("mods.close", box, text("sync.back"), close)

    def _choices(self, page: Page, left: int, width: int) -> None:
        text, pitch, most = self._app.text, (width + 8) / _COLUMNS, _COLUMNS * _ROWS
        if self._app.now_s >= self._list_at_s:
            self._folders, self._list_at_s = own_mods(), self._app.now_s + _LISTING_S
        choices: list[Path | None] = [None, *self._folders]
        pages = -(-len(choices) // most)
        first = self._page % pages * most
        for index, folder in enumerate(choices[first : first + most]):
            row, column = divmod(index, _COLUMNS)
            box = (left + column * pitch, _TOP + 80 + row * _ROW_PITCH, pitch - 8, _ROW_PITCH - 6)
            name = plain_text(folder.name) if folder else text("mods.no_mod")
            page.canvas.plate(box, palette.PANEL_LIGHT)
            middle = box[0] + box[2] / 2, box[1] + box[3] / 2
            page.canvas.text(name, middle, 16, anchor="center", width=box[2] - 20)
            choose = partial(self._choose, folder)
            page.widgets.button(f"mod.{first + index}", box, "", choose, "tile")
        if pages > 1:
            box = (left + width - 140, _TOP + 80 + _ROWS * _ROW_PITCH, 140, 30)
            page.widgets.button("mods.more", box, text("mods.more"), self._turn_page)

    def _turn_page(self) -> None:
        self._page += 1

    def _choose(self, folder: Path | None) -> None:
        """The folder is read again, so choosing it again takes up what was edited since."""
        try:
            self._client.mods.choose(load_rules(folder))
            self._error = ""
        except LanestepError as error:
            self._error = plain_text(str(error).removeprefix(str(own_mods_folder())).lstrip("/\\"))
