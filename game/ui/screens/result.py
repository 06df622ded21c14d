"""After a match: who won, the MVP, the totals, the gold graph, the tally, and what to do next."""

from typing import Protocol

from game.client.client import Client, Phase
from game.match_time import clock_text
from game.presentation.mvp import most_valuable
from game.protocol.messages import Rematch, TallyRow
from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, Box, MenuCanvas
from game.ui.screens.gold_graph import draw_gold_graph
from game.ui.screens.hero_picker import draw_portrait, hero_name
from game.ui.screens.result_table import MatchSummary, draw_result_table
from game.ui.screens.room_chat import RoomChat, RoomPage
from game.ui.view_queries import result_headline, score_texts, surrendered_team, team_name, team_of
from game.ui.widgets import Widgets

_LOWER_TOP, _LOWER_HEIGHT = 462, 242
_TALLY_ROWS = 10


class ResultExits(Protocol):
    """The ways out of the result screen, other than a rematch."""

    def leave(self) -> None: ...

    def watch_replay(self) -> None: ...

    @property
    def has_replay(self) -> bool: ...


class ResultScreen(RoomPage):
    def __init__(
        self,
        app: App,
        exits: ResultExits,
        client: Client,
        chat: RoomChat | None,
        outcome: MatchSummary,
    ) -> None:
        super().__init__(app, exits.leave, client, chat)
        self.outcome, self._exits = outcome, exits
        self.mvp = most_valuable(outcome.view)
        self.wants_rematch = False

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text, outcome = self.app.text, self.outcome
        self._headline(canvas)
        self._mvp_card(canvas)
        draw_result_table(self, (20, 106, 1240, 344), outcome, self.mvp.seat)
        left = 330 if self.chat else 20
        canvas.panel((left, _LOWER_TOP, 698 - left, _LOWER_HEIGHT))
        canvas.text(text("result.gold_lead"), (left + 18, 484), 16, palette.TRIM, bold=True)
        draw_gold_graph(canvas, (left + 66, 506, 610 - left, 166), outcome.gold, outcome.last_tick)
        if self.chat:
            self.chat.compose(self, (20, _LOWER_TOP, 298, _LOWER_HEIGHT))
        self._tally(canvas, (710, _LOWER_TOP, 240, _LOWER_HEIGHT))
        self._choices(canvas)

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

    def _mvp_card(self, canvas: MenuCanvas) -> None:
        text, hero, rules = self.app.text, self.mvp, self.outcome.rules
        canvas.plate((20, 14, 298, 80), palette.PANEL, 240, palette.GOLD, radius=8)
        canvas.glow(palette.GOLD, (60, 54), 60, 110)
        draw_portrait(canvas, rules, hero.hero, team_of(hero.seat), (28, 22, 64, 64))
        canvas.icon("crown", (113, 30), 18)
        canvas.text(text("result.mvp"), (127, 30), 15, palette.GOLD, bold=True)
        name = self.outcome.names[hero.seat] or text("result.bot")
        canvas.text(name, (104, 53), 20, bold=True, width=204)
        played = hero_name(self.app, rules, hero.hero)
        line = text("result.mvp_line", hero=played, record=score_texts(hero)[0])
        canvas.text(line, (104, 77), 13, palette.TEXT_DIM, width=204)

    def _tally(self, canvas: MenuCanvas, box: Box) -> None:
        text, room, me, (left, top, width, _) = self.app.text, self.client.room, self.client.me, box
        canvas.panel(box)
        canvas.text(text("result.tally"), (left + 16, top + 22), 16, palette.TRIM, bold=True)
        here = {member.name for member in room.members} if room else set()

        def rank(row: TallyRow) -> tuple[int, int]:
            return -row.wins, row.losses

        present_first = sorted(
            room.tally if room else (), key=lambda it: (it.name not in here, rank(it))
        )
        rows = sorted(present_first[:_TALLY_ROWS], key=rank)
        pitch = min(26, 192 / max(len(rows), 1))
        for place, row in enumerate(rows):
            y = top + 40 + (place + 0.5) * pitch
            colour = palette.GOLD if me and row.name == me.name else palette.TEXT
            canvas.text(row.name, (left + 16, y), 14, colour, width=104)
            record = text("result.record", wins=row.wins, losses=row.losses)
            canvas.text(record, (left + width - 14, y), 13, palette.TEXT_DIM, anchor="midright")

    def _choices(self, canvas: MenuCanvas) -> None:
        canvas.panel((962, _LOWER_TOP, 298, _LOWER_HEIGHT))
        undecided = "watching" if self.outcome.view.seat is None else "offer"
        situation = {Phase.LOBBY: "waiting", Phase.FAILED: "closed"}.get(
            self.client.phase, undecided
        )
        canvas.paragraph(self.app.text(f"result.{situation}"), (982, 484), 258, 14)
        box, possible = (982, 542, 258, 52), situation in ("offer", "waiting")
        self.button("rematch", box, "result.rematch", self._rematch, "primary", possible)
        box, exits = (982, 602, 258, 42), self._exits
        self.button("replay", box, "result.replay", exits.watch_replay, "large", exits.has_replay)
        self.button("leave", (982, 650, 258, 42), "result.menu", self.leave, "large")

    def _rematch(self) -> None:
        self.wants_rematch = True
        self.client.send(Rematch())
