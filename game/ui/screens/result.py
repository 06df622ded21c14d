"""After a match: who won, the scoreboard, the gold graph, and a rematch."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.client.client import Client, Phase
from game.logic.model.scene import HeroScene
from game.logic.rules import tooltips
from game.presentation.view import View
from game.render import palette
from game.render.icons import icon
from game.ui.app import App
from game.ui.backdrop import glow
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.match.toolkit.view_queries import surrendered_team
from game.ui.screens.gold_graph import GoldHistory, clock_text, draw_gold_graph
from game.ui.screens.hero_picker import draw_portrait
from game.ui.screens.page import Page
from game.ui.screens.room_chat import RoomChat
from game.ui.widgets import Action, Widgets
from game.version import TEAM_SIZE

_TABLE_WIDTH = 614
_ROW_PITCH = 54
_COLUMNS = {"score": 232, "last_hits": 300, "gold": 352, "damage": 416}  # their middles
_ITEMS_LEFT, _ITEM_PITCH = 453, 25


class MatchSummary(NamedTuple):
    """Kept apart from the client, which forgets the match when anyone asks for a rematch."""

    view: View
    names: Sequence[str]  # by seat; "" for a bot
    gold: GoldHistory
    last_tick: int


class ResultScreen(Page):
    def __init__(
        self,
        app: App,
        leave: Action,
        rematch: Action,
        client: Client,
        chat: RoomChat | None,
        outcome: MatchSummary,
    ) -> None:
        super().__init__(app, back=lambda: self.widgets.focus(None))
        self.outcome = outcome
        self._leave = leave
        self._rematch = rematch
        self._client = client
        self._chat = chat

    def handle(self, event: pygame.Event) -> None:
        if self._chat:
            self._chat.handle(event, self)
        super().handle(event)

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, phase = self.app.text, self._client.phase
        self._verdict(canvas)
        for team in (0, 1):
            self._table(canvas, team)
        left = 330 if self._chat else 20
        canvas.panel((left, 446, 950 - left, 258))
        canvas.text(text("result.gold_lead"), (left + 18, 470), 16, palette.TRIM, bold=True)
        graph = (left + 66, 494, 860 - left, 176)
        draw_gold_graph(canvas, graph, self.outcome.gold, self.outcome.last_tick)
        if self._chat:
            self._chat.compose(self, (20, 446, 298, 258))
        canvas.panel((962, 446, 298, 258))
        undecided = "watching" if self.outcome.view.seat is None else "offer"
        situation = {Phase.LOBBY: "waiting", Phase.FAILED: "closed"}.get(phase, undecided)
        canvas.paragraph(text(f"result.{situation}"), (982, 478), 258, 15)
        label, possible = text("result.rematch"), situation in ("offer", "waiting")
        box = (982, 572, 258, 52)
        widgets.button("rematch", box, label, self._rematch, "primary", enabled=possible)
        widgets.button("leave", (982, 636, 258, 48), text("result.menu"), self._leave, "large")

    def _verdict(self, canvas: MenuCanvas) -> None:
        text, view = self.app.text, self.outcome.view
        winner = view.winner or 0
        wins = text("result.wins", team=text(f"common.team_{winner}"))
        if view.seat is None:
            verdict, colour = wins, palette.TEAM_LIGHT[winner]
        elif view.seat // TEAM_SIZE == winner:
            verdict, colour = text("result.victory"), palette.GOLD
        else:
            verdict, colour = text("result.defeat"), palette.DANGER
        canvas.image(glow(colour, canvas.px(150), 70), (WIDTH / 2, 44))
        canvas.text(verdict, (WIDTH / 2, 40), 46, colour, bold=True, anchor="center")
        time, loser = clock_text(self.outcome.last_tick), surrendered_team(view)
        if loser is None:
            length = text("result.length", time=time)
        else:
            length = text("result.surrendered", team=text(f"common.team_{loser}"), time=time)
        canvas.text(length, (WIDTH / 2, 84), 15, anchor="center")

    def _table(self, canvas: MenuCanvas, team: int) -> None:
        text, view = self.app.text, self.outcome.view
        left = 20 + team * (_TABLE_WIDTH + 12)
        canvas.panel((left, 106, _TABLE_WIDTH, 328))
        name = text(f"common.team_{team}")
        x = left + 30 + canvas.text(name, (left + 14, 131), 19, palette.TEAM[team], bold=True)
        score = view.teams[team]
        for glyph, count in (("sword", score.kills), ("tower", score.towers)):
            canvas.image(icon(glyph, canvas.px(18)), (x, 132))
            x += 28 + canvas.text(str(count), (x + 12, 131), 15)
        for column, middle in _COLUMNS.items():
            label = text(f"result.{column}")
            canvas.text(label, (left + middle, 133), 12, palette.TEXT_DIM, anchor="center")
        for row, hero in enumerate(view.heroes[team * TEAM_SIZE :][:TEAM_SIZE]):
            self._row(canvas, hero, left, 156 + row * _ROW_PITCH)

    def _row(self, canvas: MenuCanvas, hero: HeroScene, left: float, top: float) -> None:
        text, view, rules = self.app.text, self.outcome.view, self._client.rules
        team, y = hero.seat // TEAM_SIZE, top + 25
        tint = palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.25)
        border = palette.GOLD if hero.seat == view.seat else None
        canvas.plate((left + 6, top, _TABLE_WIDTH - 12, _ROW_PITCH - 4), tint, border=border)
        draw_portrait(canvas, rules, hero.hero, team, (left + 10, top + 4, 42, 42))
        name = self.outcome.names[hero.seat] or text("result.bot")
        canvas.text(name, (left + 60, y - 10), 15, bold=True, width=128)
        played = tooltips.name(rules, hero.hero, self.app.settings.language)
        line = text("result.hero", hero=played, level=hero.level)
        canvas.text(line, (left + 60, y + 11), 12, palette.TEXT_DIM, width=128)
        cells = {
            "score": (f"{hero.kills} / {hero.deaths} / {hero.assists}", palette.TEXT),
            "last_hits": (str(hero.last_hits), palette.TEXT),
            "gold": (f"{hero.gold_earned:,}", palette.GOLD),
            "damage": (f"{hero.hero_damage:,}", palette.TEXT),
        }
        for column, (figure, colour) in cells.items():
            canvas.text(figure, (left + _COLUMNS[column], y), 14, colour, anchor="center")
        share = hero.hero_damage / max(1, *(other.hero_damage for other in view.heroes))
        bar = (left + _COLUMNS["damage"] - 26, y + 12, 52 * share, 3)
        if share:
            canvas.surface.fill(palette.TEAM[team], canvas.rect(bar))
        for slot, item in enumerate(hero.items):
            x = left + _ITEMS_LEFT + slot * _ITEM_PITCH
            canvas.plate((x, y - 11.5, 23, 23), palette.BACKDROP, 170, radius=1)
            if item:
                canvas.image(icon(item, canvas.px(23)), (x, y), "midleft")
