"""The Host screen: the player's name and an optional password."""

from collections.abc import Callable

from game.ui.app import App
from game.ui.canvas import MenuCanvas
from game.ui.screens.page import MAX_PASSWORD, Page
from game.ui.widgets import Action, Widgets


class HostScreen(Page):
    def __init__(self, app: App, back: Action, host: Callable[[str], None]) -> None:
        super().__init__(app, back)
        self.next_focus = "name"
        self.accept = self._host = lambda: host(self.typed["password"])

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        self.dialog(text("host.title"), (390, 140, 500, 430))
        canvas.paragraph(text("host.explanation"), (422, 234), 436)
        name, password = (422, 336, 436, 40), (422, 416, 436, 40)
        self.caption("common.name", name)
        self.name_field(name, self._host)
        self.caption("common.password", password)
        hint = text("host.no_password")
        widgets.field("password", password, MAX_PASSWORD, self._host, hint=hint, secret=True)
        self.button("back", (422, 492, 140, 48), "common.back", self.back, "large")
        self.button("host", (618, 492, 240, 48), "host.open", self._host, "primary")
