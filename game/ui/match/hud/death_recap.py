"""What killed the own hero: who dealt the most damage in its last seconds, and with what."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from game.logic.model.scene import Event, EventKind, HeroScene
from game.logic.rules import Rules, tooltips
from game.presentation.view import View
from game.render import palette
from game.ui.match.hud.kill_feed import Portrait
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip
from game.ui.match.toolkit.view_queries import figure_of, find_unit, team_of
from game.version import TICK_RATE

SPAN_S = 10
_DAMAGE = (EventKind.PHYSICAL_DAMAGE, EventKind.MAGIC_DAMAGE, EventKind.CRITICAL_DAMAGE)
_MOST_CULPRITS, _MOST_MEANS = 3, 3
_WIDTH, _HEIGHT, _GAP = 250, 60, 8


class _Wound(NamedTuple):
    tick: float
    dealer: tuple[Portrait, str]  # with its name, so minions of one kind count as one
    means: str  # the key of an ability or an item; "" for an attack
    amount: int


class Culprit(NamedTuple):
    figure: Portrait
    name: str
    damage: int
    means: tuple[tuple[str, int], ...]  # with the damage of each, the greatest first


class DeathRecap:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._wounds: deque[_Wound] = deque()
        self.culprits: list[Culprit] = []  # of the last death, the worst first

    def hear(self, view: View, hero: HeroScene, names: Sequence[str], language: str) -> None:
        if view.jumped:
            self._wounds.clear()
            self.culprits = []
        while self._wounds and view.tick - self._wounds[0].tick > SPAN_S * TICK_RATE:
            self._wounds.popleft()
        for event in view.events:
            if event.target != hero.unit:
                continue
            if event.what in _DAMAGE and (dealer := self._dealer(view, event, names, language)):
                self._wounds.append(_Wound(view.tick, dealer, event.name, event.amount))
            elif event.what == EventKind.HERO_KILL:
                self.culprits = self._blame()
                self._wounds.clear()

    def draw(self, canvas: HudCanvas, bottom: float) -> None:
        left = (canvas.width - len(self.culprits) * (_WIDTH + _GAP) + _GAP) / 2
        for index, culprit in enumerate(self.culprits):
            box = (left + index * (_WIDTH + _GAP), bottom - _HEIGHT, _WIDTH, _HEIGHT)
            canvas.card(box, _paint_culprit, culprit)

    def _dealer(
        self, view: View, event: Event, names: Sequence[str], language: str
    ) -> tuple[Portrait, str] | None:
        """None for a minion or a monster that has died or left sight since it struck."""
        for hero in view.heroes:
            if hero.unit == event.source:
                figure = Portrait(figure_of(self._rules, hero.hero), team_of(hero.seat))
                return figure, names[hero.seat]
        if unit := find_unit(view, event.source):
            return Portrait(unit.art, unit.team), tooltips.name(self._rules, unit.art, language)
        return None

    def _blame(self) -> list[Culprit]:
        dealt: dict[tuple[Portrait, str], Counter[str]] = {}
        for wound in self._wounds:
            dealt.setdefault(wound.dealer, Counter())[wound.means] += wound.amount
        culprits = [
            Culprit(*dealer, means.total(), tuple(means.most_common(_MOST_MEANS)))
            for dealer, means in dealt.items()
        ]
        return sorted(culprits, key=lambda culprit: -culprit.damage)[:_MOST_CULPRITS]


def _paint_culprit(card: HudCanvas, culprit: Culprit) -> None:
    card.plate(card.whole, palette.BORDER, alpha=225)
    card.spot(card.whole, tip=Tip(note=card.say("hud.recap", seconds=SPAN_S)))
    card.face(*culprit.figure, 31, 30, 48)
    card.text(culprit.name, 62, 17, 15, bold=True, width=124)
    card.text(f"-{culprit.damage}", _WIDTH - 12, 17, 17, palette.DANGER, RIGHT, bold=True)
    for index, (key, damage) in enumerate(culprit.means):
        x = 62 + index * 61
        if key:
            card.tile(key, x, 31, 22, palette.BORDER)
        else:
            card.glyph("attack", x + 11, 42, 20)
        card.text(str(damage), x + 25, 42, 14, palette.TEXT_DIM)
