"""After a match: who won, the scoreboard, the gold graph, and a rematch."""

from collections.abc import Sequence
from typing import NamedTuple

from game.client.client import Client, Phase
from game.logic.model.scene import HeroScene
from game.logic.rules import tooltips
from game.match_time import clock_text
from game.presentation.view import View
from game.protocol.messages import Rematch
from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.screens.gold_graph import GoldHistory, draw_gold_graph
from game.ui.screens.hero_picker import draw_portrait
from game.ui.screens.room_chat import RoomChat, RoomPage
from game.ui.view_queries import (
    result_headline,
    score_texts,
    surrendered_team,
    team_heroes,
    team_name,
)
from game.ui.widgets import Action, Widgets
from game.version import TEAM_SIZE

_TABLE_WIDTH = 614
_ROW_PITCH = 54
_COLUMNS = {"score": 232, "last_hits": 300, "gold": 352, "damage": 416}  # their middles
_ITEMS_LEFT, _ITEM_PITCH = 453, 25


class MatchSummary(NamedTuple):
    """A copy of the result, because the client drops the match when anyone asks for a rematch."""

    view: View
    names: Sequence[str]  # by seat; "" for a bot
    gold: GoldHistory
    last_tick: int


class ResultScreen(RoomPage):
    def __init__(
        self, app: App, leave: Action, client: Client, chat: RoomChat | None, outcome: MatchSummary
    ) -> None:
        super().__init__(app, leave, client, chat)
        self.outcome = outcome
        self.wants_rematch = False

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, phase = self.app.text, self.client.phase
        self._headline(canvas)
        for team in (0, 1):
            self._table(canvas, team)
        left = 330 if self.chat else 20
        canvas.panel((left, 446, 950 - left, 258))
        canvas.text(text("result.gold_lead"), (left + 18, 470), 16, palette.TRIM, bold=True)
        graph = (left + 66, 494, 860 - left, 176)
        draw_gold_graph(canvas, graph, self.outcome.gold, self.outcome.last_tick)
        if self.chat:
            self.chat.compose(self, (20, 446, 298, 258))
        canvas.panel((962, 446, 298, 258))
        undecided = "watching" if self.outcome.view.seat is None else "offer"
        situation = {Phase.LOBBY: "waiting", Phase.FAILED: "closed"}.get(phase, undecided)
        canvas.paragraph(text(f"result.{situation}"), (982, 478), 258, 15)
        box, possible = (982, 572, 258, 52), situation in ("offer", "waiting")
        self.button("rematch", box, "result.rematch", self._rematch, "primary", possible)
        self.button("leave", (982, 636, 258, 48), "result.menu", self.leave, "large")

    def _rematch(self) -> None:
        self.wants_rematch = True
        self.client.send(Rematch())

    def _headline(self, canvas: MenuCanvas) -> None:
        text, view = self.app.text, self.outcome.view
        headline, colour = result_headline(text, view.seat, view.winner or 0)
        canvas.glow(colour, (WIDTH / 2, 44), 150, 70)
        canvas.text(headline, (WIDTH / 2, 40), 46, colour, bold=True, anchor="center")
        time, loser = clock_text(self.outcome.last_tick), surrendered_team(view)
        if loser is None:
            length = text("result.length", time=time)
        else:
            length = text("result.surrendered", team=team_name(text, view, loser), time=time)
        canvas.text(length, (WIDTH / 2, 84), 15, anchor="center")

    def _table(self, canvas: MenuCanvas, team: int) -> None:
        text, view = self.app.text, self.outcome.view
        left = 20 + team * (_TABLE_WIDTH + 12)
        canvas.panel((left, 106, _TABLE_WIDTH, 328))
        name = team_name(text, view, team)
        x = left + 30 + canvas.text(name, (left + 14, 131), 19, palette.TEAM[team], bold=True)
        score = view.teams[team]
        for glyph, count in (("sword", score.kills), ("tower", score.towers)):
            canvas.icon(glyph, (x, 132), 18)
            x += 28 + canvas.text(str(count), (x + 12, 131), 15)
        for column, middle in _COLUMNS.items():
            label = text(f"result.{column}")
            canvas.text(label, (left + middle, 133), 12, palette.TEXT_DIM, anchor="center")
        for row, hero in enumerate(team_heroes(view, team)):
            self._row(canvas, hero, left, 156 + row * _ROW_PITCH)

    def _row(self, canvas: MenuCanvas, hero: HeroScene, left: float, top: float) -> None:
        text, view, rules = self.app.text, self.outcome.view, self.client.rules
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
        for (column, middle), figure in zip(_COLUMNS.items(), score_texts(hero), strict=True):
            colour = palette.GOLD if column == "gold" else palette.TEXT
            canvas.text(figure, (left + middle, y), 14, colour, anchor="center")
        share = hero.hero_damage / max(1, *(other.hero_damage for other in view.heroes))
        bar = (left + _COLUMNS["damage"] - 26, y + 12, 52 * share, 3)
        if share:
            canvas.surface.fill(palette.TEAM[team], canvas.rect(bar))
        for slot, item in enumerate(hero.items):
            x = left + _ITEMS_LEFT + slot * _ITEM_PITCH
            canvas.plate((x, y - 11.5, 23, 23), palette.BACKDROP, 170, radius=1)
            if item:
                canvas.icon(item, (x, y), 23, "midleft")
