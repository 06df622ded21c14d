"""The death recap: who dealt the most damage to the own hero before it died, and with what."""

from collections import Counter, deque
from typing import NamedTuple

from game.logic.model.scene import DAMAGE_EVENTS, EventKind
from game.logic.rules import tooltips
from game.render import palette
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas, HudFrame
from game.ui.match.toolkit.hit_regions import Tip
from game.ui.view_queries import Portrait, find_hero, own_hero, unit_portrait
from game.version import TICK_RATE

SPAN_S = 10
_MOST_SOURCES, _MOST_ABILITIES = 3, 3
_WIDTH, _HEIGHT, _GAP = 250, 60, 8


class _Hit(NamedTuple):
    tick: float
    dealer: tuple[Portrait, str]  # with its name, so minions of one kind count as one
    ability: str  # the key of an ability or an item; "" for an attack
    amount: int


class DamageSource(NamedTuple):
    portrait: Portrait
    name: str
    damage: int
    abilities: tuple[tuple[str, int], ...]  # with the damage of each, the greatest first


class DeathRecap:
    def __init__(self) -> None:
        self._hits: deque[_Hit] = deque()
        self.sources: list[DamageSource] = []  # of the last death, the worst first

    def update(self, hud: HudFrame) -> None:
        canvas, rules, view, names = hud
        hero = own_hero(view)
        if hero is None or view.winner is not None:
            return
        if view.jumped:
            self._hits.clear()
            self.sources = []
        while self._hits and view.tick - self._hits[0].tick > SPAN_S * TICK_RATE:
            self._hits.popleft()
        for event in view.events:
            if event.target != hero.unit:
                continue
            if event.what in DAMAGE_EVENTS and (face := unit_portrait(rules, view, event.source)):
                by = find_hero(view, event.source)
                name = names[by.seat] if by else tooltips.name(rules, face.art, canvas.language)
                self._hits.append(_Hit(view.tick, (face, name), event.name, event.amount))
            elif event.what == EventKind.HERO_KILL:
                self.sources = self._top_sources()
                self._hits.clear()

    def draw(self, canvas: HudCanvas, bottom: float) -> None:
        left = (canvas.width - len(self.sources) * (_WIDTH + _GAP) + _GAP) / 2
        for index, source in enumerate(self.sources):
            box = (left + index * (_WIDTH + _GAP), bottom - _HEIGHT, _WIDTH, _HEIGHT)
            canvas.card(box, _paint_source, source)

    def _top_sources(self) -> list[DamageSource]:
        dealt: dict[tuple[Portrait, str], Counter[str]] = {}
        for hit in self._hits:
            dealt.setdefault(hit.dealer, Counter())[hit.ability] += hit.amount
        sources = [
            DamageSource(*dealer, damage.total(), tuple(damage.most_common(_MOST_ABILITIES)))
            for dealer, damage in dealt.items()
        ]
        return sorted(sources, key=lambda source: -source.damage)[:_MOST_SOURCES]


def _paint_source(card: HudCanvas, source: DamageSource) -> None:
    card.plate(card.whole, palette.BORDER, alpha=225)
    card.region(card.whole, tip=Tip(note=card.tr("hud.recap", seconds=SPAN_S)))
    card.face(*source.portrait, 31, 30, 48)
    card.text(source.name, 62, 17, 15, bold=True, width=124)
    card.text(f"-{source.damage}", _WIDTH - 12, 17, 17, palette.DANGER, RIGHT, bold=True)
    for index, (key, damage) in enumerate(source.abilities):
        x = 62 + index * 61
        if key:
            card.tile(key, x, 31, 22, palette.BORDER)
        else:
            card.glyph("attack", x + 11, 42, 20)
        card.text(str(damage), x + 25, 42, 14, palette.TEXT_DIM)
