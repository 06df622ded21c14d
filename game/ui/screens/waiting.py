"""The spinner that shows while a relay starts or is being contacted."""

import math

from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.screens.page import Page
from game.ui.widgets import Action, Widgets

_SPARKS = 9


class WaitingScreen(Page):
    def __init__(self, app: App, back: Action, message: str) -> None:
        super().__init__(app, back)
        self.message = message

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        middle = WIDTH / 2
        canvas.panel((390, 230, 500, 250))
        for index in range(_SPARKS):
            angle = 4 * self.app.now_s - index * 0.5
            at = (middle + 26 * math.cos(angle), 300 + 26 * math.sin(angle))
            canvas.glow(palette.GOLD, at, 13 - index, 255)
        canvas.text(self.message, (middle, 368), 18, anchor="center", width=450)
        widgets.button("back", (570, 412, 140, 40), self.app.text("common.cancel"), self.back)
