"""The result screen's table: a row for each hero, with the match's totals."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.logic.model.scene import HeroScene
from game.logic.rules import Rules
from game.presentation.view import View
from game.render import palette
from game.ui.canvas import Box
from game.ui.screens.gold_graph import GoldHistory
from game.ui.screens.hero_picker import draw_portrait, hero_name
from game.ui.screens.page import Page
from game.ui.view_queries import score_texts, team_heroes, team_name, team_of

_HEADING, _TALLEST_ROW = 27, 54
_HERO_X, _SCORE_X, _FIGURES_X, _FIGURE_PITCH, _ITEMS_X, _ITEM_PITCH = 226, 400, 484, 92, 1078, 26
_FIGURES: dict[str, Callable[[HeroScene], int]] = {
    "last_hits": lambda hero: hero.last_hits,
    "gold": lambda hero: hero.gold_earned,
    "damage": lambda hero: hero.hero_damage,
    "damage_taken": lambda hero: hero.totals.damage_taken,
    "healing": lambda hero: hero.totals.healing,
    "tower_damage": lambda hero: hero.totals.tower_damage,
    "vision_score": lambda hero: hero.totals.vision_score,
}
_BAR_WIDTH = 64


class MatchSummary(NamedTuple):
    """A copy of the result, because the client drops the match when anyone asks for a rematch."""

    view: View
    names: Sequence[str]  # by seat; "" for a bot
    gold: GoldHistory
    last_tick: int
    rules: Rules  # the room may have others by now


def draw_result_table(page: Page, box: Box, outcome: MatchSummary, mvp: int) -> None:
    """`mvp` is a seat."""
    view, (left, top, width, height) = outcome.view, box
    page.canvas.panel(box)
    spare = height - 2 * _HEADING - 10
    pitch = min(spare / len(view.heroes), _TALLEST_ROW)
    top += 4 + (spare - pitch * len(view.heroes)) / 2
    for team in (0, 1):
        _heading(page, view, team, left, top + _HEADING / 2)
        top += _HEADING
        for hero in team_heroes(view, team):
            row = (left + 6, top, width - 12, pitch - 2)
            _player(page, outcome, hero, row, hero.seat == mvp)
            _figures(page, view, hero, left, top + pitch / 2 - 1)
            top += pitch


def _heading(page: Page, view: View, team: int, left: float, y: float) -> None:
    canvas, text, score = page.canvas, page.app.text, view.teams[team]
    name = team_name(text, view, team)
    x = left + 30 + canvas.text(name, (left + 12, y), 17, palette.TEAM[team], bold=True)
    for glyph, count in (("sword", score.kills), ("tower", score.towers)):
        canvas.icon(glyph, (x, y), 17)
        x += 28 + canvas.text(str(count), (x + 12, y), 15)
    middles = {key: _FIGURES_X + n * _FIGURE_PITCH for n, key in enumerate(_FIGURES)}
    for key, middle in (middles | {"score": _SCORE_X}).items():
        at = (left + middle, y + 2)
        canvas.text(text(f"result.{key}"), at, 12, palette.TEXT_DIM, anchor="center")


def _player(page: Page, outcome: MatchSummary, hero: HeroScene, row: Box, mvp: bool) -> None:
    canvas, text, rules, team = page.canvas, page.app.text, outcome.rules, team_of(hero.seat)
    view, name = outcome.view, outcome.names[hero.seat]
    left, top, _, height = row
    tint, y = palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.25), top + height / 2
    canvas.plate(row, tint, border=palette.GOLD if hero.seat == view.seat else None, radius=3)
    draw_portrait(canvas, rules, hero.hero, team, (left + 3, top + 1, height - 2, height - 2))
    x, longest = left + height + 10, _HERO_X - height - 46
    x += canvas.text(name or text("result.bot"), (x, y), 15, bold=True, width=longest)
    if mvp:
        canvas.icon("crown", (x + 14, y), 18)
    line = text("result.hero", hero=hero_name(page.app, rules, hero.hero), level=hero.level)
    canvas.text(line, (left + _HERO_X - 6, y), 12, palette.TEXT_DIM, width=130)


def _figures(page: Page, view: View, hero: HeroScene, left: float, y: float) -> None:
    """Each has a bar for its share of the match's highest, which is in gold."""
    canvas = page.canvas
    canvas.text(score_texts(hero)[0], (left + _SCORE_X, y), 14, anchor="center")
    for column, figure in enumerate(_FIGURES.values()):
        x, value = left + _FIGURES_X + column * _FIGURE_PITCH, figure(hero)
        share = value / max(1, *map(figure, view.heroes))
        colour = palette.GOLD if share == 1 else palette.TEXT
        canvas.text(f"{value:,}", (x, y - 2), 14, colour, anchor="center")
        if share:
            bar = (x - _BAR_WIDTH / 2, y + 8, _BAR_WIDTH * share, 2)
            canvas.surface.fill(palette.TEAM[team_of(hero.seat)], canvas.rect(bar))
    for slot, item in enumerate(hero.items):
        x = left + _ITEMS_X + slot * _ITEM_PITCH
        canvas.plate((x, y - 11, 22, 22), palette.BACKDROP, 170, radius=1)
        if item:
            canvas.icon(item, (x, y), 22, "midleft")
