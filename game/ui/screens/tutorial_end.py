"""After the tutorial, finished or skipped: the goal of a real match, and the ways on."""

from collections.abc import Mapping

from game.ui.app import App
from game.ui.canvas import MenuCanvas
from game.ui.screens.figures import draw_figure
from game.ui.screens.page import Page
from game.ui.widgets import Action, Widgets


class TutorialEnd(Page):
    def __init__(self, app: App, back: Action, finished: bool, ways: Mapping[str, Action]) -> None:
        """`ways` has the main menu's entries "play", "tutorial" and "practice"."""
        super().__init__(app, back)
        self.finished = finished
        self._ways = ways
        self.accept = ways["play"]

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, ways = self.app.text, self._ways
        title = text("tutorial_end.finished" if self.finished else "tutorial_end.left")
        self.dialog(title, (320, 160, 640, 400))
        canvas.paragraph(text("tutorial_end.goal"), (352, 262), 576, 17)
        for art, team, x in (("tower", 0, 170), ("tower", 1, 1110)):
            draw_figure(canvas, art, team, (x, 540), 64, self.app.now_s, 1 - 2 * team)
        self.button("play", (352, 410, 576, 54), "tutorial_end.play", ways["play"], "primary")
        others = {
            "leave": ("result.menu", self.back),
            "tutorial": ("tutorial_end.again", ways["tutorial"]),
            "practice": ("menu.practice", ways["practice"]),
        }
        for index, (key, (label, action)) in enumerate(others.items()):
            self.button(key, (352 + index * 196, 480, 184, 48), label, action, "large")
