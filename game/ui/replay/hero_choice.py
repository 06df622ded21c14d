"""The dialog that asks which hero to take over, above the paused replay."""

from collections.abc import Callable
from functools import partial

from game.match_time import clock_text
from game.render import palette
from game.ui.app import App
from game.ui.canvas import MenuCanvas
from game.ui.match.toolkit.canvas import HudFrame
from game.ui.screens.hero_picker import draw_portrait
from game.ui.screens.page import Page
from game.ui.view_queries import place_in_team, respawn_s
from game.ui.widgets import Action, Widgets


class HeroChoice(Page):
    def __init__(
        self, app: App, back: Action, hud: HudFrame, seat: int, take: Callable[[int], None]
    ) -> None:
        super().__init__(app, back)
        self.seat = seat
        _, self._rules, self._view, self._names = hud
        self.accept = self._play = lambda: take(self.seat)

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, view = self.app.text, self._view
        self.dialog(text("replay.take_over_at", time=clock_text(view.tick)), (290, 70, 700, 560))
        canvas.paragraph(text("replay.take_over_explained"), (322, 164), 636)
        for hero in view.heroes:
            team, place, _ = place_in_team(view, hero)
            left, top = 322 + place * 129, 206 + team * 168
            box = (left, top, 120, 158)
            canvas.plate(box, palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.35), radius=2)
            draw_portrait(canvas, self._rules, hero.hero, team, (left + 8, top + 8, 104, 104))
            name = self._names[hero.seat]
            canvas.text(name, (left + 60, top + 125), 15, bold=True, anchor="center", width=108)
            if dead_s := respawn_s(hero, view):
                state, colour = text("hud.respawn", seconds=dead_s), palette.DANGER
            else:
                state, colour = text("replay.level", level=hero.level), palette.TEXT_DIM
            canvas.text(state, (left + 60, top + 144), 13, colour, anchor="center")
            choose, chosen = partial(setattr, self, "seat", hero.seat), hero.seat == self.seat
            widgets.button(f"seat.{hero.seat}", box, "", choose, "tile", selected=chosen)
        self.button("back", (322, 556, 140, 48), "common.cancel", self.back, "large")
        self.button("play", (738, 556, 220, 48), "replay.play", self._play, "primary")
