"""A latecomer's choice among the heroes that bots are playing."""

from functools import partial

from game.client.client import Client
from game.logic.model.scene import HeroScene
from game.match_time import clock_text
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.protocol.messages import TakeSeat
from game.render import palette
from game.ui.app import App
from game.ui.canvas import Box, MenuCanvas
from game.ui.screens.hero_picker import draw_portrait, hero_name
from game.ui.screens.page import Page
from game.ui.view_queries import place_in_team, team_of
from game.ui.widgets import Action, Widgets

_LEFT, _TOP, _WIDTH, _HEIGHT = 250, 50, 780, 620
_PITCH = 144


class SeatChoice(Page):
    """The bots play on meanwhile. Under state sync it shows only what a spectator may see."""

    def __init__(self, app: App, leave: Action, client: Client, presenter: Presenter) -> None:
        super().__init__(app, leave)
        self._client, self._presenter = client, presenter
        self._view: View | None = None
        self.seat: int | None = None
        self.accept = self._take

    def build_view(self) -> None:
        """Until they click, it offers a seat in the team with fewer people."""
        self._view = self._presenter.view(self.app.now_s) or self._view
        room = self._client.room
        if room and room.bot_seats and self.seat not in room.bot_seats:
            people = [team_of(it.seat) for it in room.members if it.seat is not None]
            self.seat = min(room.bot_seats, key=lambda seat: people.count(team_of(seat)))

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, view, room = self.app.text, self._view, self._client.room
        assert room
        self.dialog(text("seats.title"), (_LEFT, _TOP, _WIDTH, _HEIGHT))
        about = "loading" if view is None else "about_state" if room.sync == "state" else "about"
        canvas.paragraph(text(f"seats.{about}"), (_LEFT + 32, _TOP + 92), _WIDTH - 64, 14)
        if view:
            clock, at = clock_text(view.tick), (_LEFT + _WIDTH - 32, _TOP + 40)
            canvas.text(clock, at, 20, palette.TEXT_DIM, anchor="midright")
            for team, score in enumerate(view.teams):
                name, top = text(f"common.team_{team}"), _TOP + 140 + 204 * team
                words = text("seats.team", team=name, kills=score.kills, towers=score.towers)
                canvas.text(words, (_LEFT + 32, top), 16, palette.TEAM[team], bold=True)
            for hero in view.heroes:
                team, place, _ = place_in_team(view, hero)
                box = (_LEFT + 32 + place * _PITCH, _TOP + 156 + 204 * team, _PITCH - 6, 168)
                self._hero(hero, box, hero.seat in room.bot_seats)
        top, possible = _TOP + _HEIGHT - 70, view is not None and self.seat in room.bot_seats
        self.button("leave", (_LEFT + 32, top, 140, 48), "common.leave", self.back, "large")
        box = (_LEFT + _WIDTH - 272, top, 240, 48)
        self.button("play", box, "seats.play", self._take, "primary", possible)

    def _hero(self, hero: HeroScene, box: Box, free: bool) -> None:
        canvas, text, rules = self.canvas, self.app.text, self._client.rules
        team, (left, top, width, _) = team_of(hero.seat), box
        middle = left + width / 2
        canvas.plate(box, palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.35), radius=2)
        draw_portrait(canvas, rules, hero.hero, team, (middle - 48, top + 8, 96, 96))
        name = hero_name(self.app, rules, hero.hero) if free else self._client.names[hero.seat]
        canvas.text(name, (middle, top + 118), 15, bold=True, anchor="center", width=width - 10)
        record = f"{hero.kills} / {hero.deaths} / {hero.assists}"
        for row, words in enumerate((text("replay.level", level=hero.level), record)):
            canvas.text(
                words, (middle, top + 138 + 17 * row), 13, palette.TEXT_DIM, anchor="center"
            )
        if free:
            choose, chosen = partial(setattr, self, "seat", hero.seat), hero.seat == self.seat
            self.widgets.button(f"seat.{hero.seat}", box, "", choose, "tile", selected=chosen)
        else:
            canvas.plate(box, palette.PANEL, 150, radius=2)

    def _take(self) -> None:
        if self._view and self.seat is not None:
            self._client.send(TakeSeat(self.seat))
