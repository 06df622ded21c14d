"""Which hero to take over, asked above the paused replay."""

from collections.abc import Callable
from functools import partial

from game.presentation.view import View
from game.render import palette
from game.ui.app import App
from game.ui.canvas import MenuCanvas
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.view_queries import clock_text, respawn_s
from game.ui.screens.hero_picker import draw_portrait
from game.ui.screens.page import Page
from game.ui.widgets import Action, Widgets
from game.version import TEAM_SIZE


class HeroChoice(Page):
    def __init__(
        self,
        app: App,
        back: Action,
        renderer: MatchRenderer,
        view: View,
        take: Callable[[int], None],
    ) -> None:
        super().__init__(app, back)
        self.seat = renderer.followed or 0
        self._rules = renderer.rules
        self._names = renderer.names(view)
        self._view = view
        self.accept = self._play = lambda: take(self.seat)

    def draw_background(self) -> None:
        surface = self.canvas.surface
        surface.blit(skin.wash(surface.size, palette.BACKDROP, 170))

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, view = self.app.text, self._view
        self.dialog(text("replay.take_over_at", time=clock_text(view.tick)), (290, 70, 700, 560))
        canvas.paragraph(text("replay.take_over_explained"), (322, 164), 636)
        for hero in view.heroes:
            team, place = divmod(hero.seat, TEAM_SIZE)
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
        widgets.button("back", (322, 556, 140, 48), text("common.cancel"), self.back, "large")
        widgets.button("play", (738, 556, 220, 48), text("replay.play"), self._play, "primary")
