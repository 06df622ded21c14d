"""The error dialog: a room could not be joined, a connection was lost, or a replay failed."""

from game.render import palette
from game.ui.app import App
from game.ui.canvas import HEIGHT, LINE_SPACING, MenuCanvas
from game.ui.screens.page import Page
from game.ui.widgets import Action, Widgets


class FailureScreen(Page):
    def __init__(
        self, app: App, back: Action, title: str, cause: str, retry: Action | None
    ) -> None:
        super().__init__(app, back)
        self.title = title
        self.cause = cause[:1].upper() + cause[1:]
        self._retry = retry
        self.accept = retry or back

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        height = 190 + len(canvas.lines(self.cause, 17, 536)) * 17 * LINE_SPACING
        top = (HEIGHT - height) / 2
        self.dialog(self.title, (340, top, 600, height))
        canvas.paragraph(self.cause, (372, top + 100), 536, 17, palette.TEXT)
        row = top + height - 76
        self.button("back", (372, row, 140, 48), "common.back", self.back, "large")
        if self._retry:
            self.button("retry", (708, row, 200, 48), "connecting.retry", self._retry, "primary")
