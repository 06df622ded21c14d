"""Tells a guest the name and size of the room's mod, and shows its progress once they agree."""

from game.client.client import Client
from game.protocol.limits import plain_text
from game.render import palette
from game.ui.app import App
from game.ui.canvas import MenuCanvas
from game.ui.screens.page import Page
from game.ui.widgets import Action, Widgets

_LEFT, _WIDTH = 392, 496


class ModOfferScreen(Page):
    """Enter does not agree: the screen can open while its player is typing in the lobby."""

    def __init__(self, app: App, decline: Action, client: Client) -> None:
        super().__init__(app, decline)
        self._client = client

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, mods, room = self.app.text, self._client.mods, self._client.room
        if not (room and (offer := mods.offer)):
            return
        self.dialog(text("mods.offer_title"), (_LEFT - 32, 170, _WIDTH + 64, 370))
        canvas.text(plain_text(offer.name), (_LEFT, 276), 24, palette.GOLD, bold=True, width=380)
        canvas.text(offer.size_text, (_LEFT + _WIDTH, 278), 17, anchor="midright")
        about = text("mods.needed" if mods.missing else "mods.only_art")
        canvas.paragraph(about, (_LEFT, 318), _WIDTH, 15)
        decline = "common.leave" if mods.missing else "mods.not_now"
        self.button("back", (_LEFT, 462, 160, 48), decline, self.back, "large")
        if not mods.download:
            box = (_LEFT + _WIDTH - 240, 462, 240, 48)
            self.button("accept", box, "mods.accept", mods.accept, "primary")
            return
        canvas.plate((_LEFT, 400, _WIDTH, 14), palette.INK, radius=1)
        if done := _WIDTH * mods.progress:
            canvas.plate((_LEFT, 400, max(done, 4), 14), palette.GOLD, radius=1)
        status = text("mods.receiving", percent=int(100 * mods.progress))
        if self._client.reconnecting:
            status = text("lobby.reconnecting")
        elif not room.mod_complete:
            status = text("mods.awaiting_owner")
        canvas.text(status, (_LEFT, 432), 14, palette.TEXT_DIM, width=_WIDTH)
