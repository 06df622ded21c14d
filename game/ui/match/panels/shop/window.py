"""The shop's state, and the commands that it issues."""

import pygame

from game.logic.model.commands import Command, CommandKind
from game.logic.model.scene import HeroScene
from game.logic.rules import Rules
from game.logic.systems import shop
from game.logic.systems.recommendations import Build, next_goal, next_purchase, roles_by_item
from game.presentation.view import View
from game.render import palette
from game.ui.match.input.command_issuer import CommandIssuer
from game.ui.match.panels.shop import catalogue
from game.ui.match.panels.shop.details import paint_details
from game.ui.match.panels.shop.tile import ShopState
from game.ui.match.toolkit.canvas import Box, HudCanvas
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.match.toolkit.line_edit import ENTER, LineEdit, caret_shows
from game.ui.search import MAX_QUERY, best_match, matches
from game.ui.view_queries import advised_build

WIDTH, HEIGHT = 1000, 624
_DETAILS = 630  # where the right column starts
_FILTERS_TOP = 174
_ANSWER_S = 1.0  # how long a purchase may stay unanswered before the next one goes out anyway
_TYPED = (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT)
_CLICKS = (pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN)


def shop_box(canvas: HudCanvas) -> Box:
    return (canvas.width - WIDTH) / 2, (canvas.height - HEIGHT) / 2 - 62, WIDTH, HEIGHT


def _search_box(canvas: HudCanvas) -> Box:
    left, top, _, _ = shop_box(canvas)
    return left + 24, top + _FILTERS_TOP, 228, 32


class ShopWindow:
    def __init__(self, rules: Rules, issuer: CommandIssuer) -> None:
        self._rules = rules
        self._issuer = issuer
        self.open = False
        self.search = LineEdit(MAX_QUERY)
        self.role = ""  # whose items it shows; "" for all
        self._chosen = ""
        self._chosen_slot: int | None = None
        self._wanted = 0  # presses of the key that buys the recommended item
        self._asked: tuple[tuple[str, ...], float] = ((), 0.0)  # with which items, and when

    def toggle(self) -> None:
        self.open, self._chosen, self._chosen_slot = not self.open, "", None
        self.search = LineEdit(MAX_QUERY)

    def inspect(self, item: str, slot: int | None = None) -> None:
        self.open, self._chosen, self._chosen_slot = True, item, slot

    def buy(self, hero: HeroScene, item: str) -> None:
        if refusal := shop.buy_refusal(self._rules, hero, item):
            self._issuer.refuse(refusal)
        else:
            self._issuer.issue(Command(CommandKind.BUY, target=self._rules.item_keys.index(item)))

    def sell(self, slot: int) -> None:
        self._issuer.issue(Command(CommandKind.SELL, slot=slot))
        self._chosen_slot = None

    def want_recommended(self) -> None:
        self._wanted += 1

    def focused_field(self, canvas: HudCanvas) -> Box | None:
        return _search_box(canvas) if self.open and self.search.typing else None

    def takes(self, event: pygame.Event, now_s: float) -> bool:
        """Whether the event went to the search field. Esc, Enter and any click end the typing."""
        if not (self.open and self.search.typing):
            return False
        key = event.scancode if event.type == pygame.KEYDOWN else None
        if key == pygame.KSCAN_ESCAPE:
            self.search = LineEdit(MAX_QUERY)
        elif key in ENTER or event.type in _CLICKS:
            self.search.close()
        elif event.type in _TYPED:
            self.search.edit(event, now_s)
            self._chosen = ""
        return event.type in _TYPED

    def update(self, view: View, hero: HeroScene, now_s: float) -> None:
        """One purchase at a time: a second within a round trip would be of the same part."""
        self.search.update(now_s)
        items, asked_s = self._asked
        if not self._wanted or (hero.items == items and now_s - asked_s < _ANSWER_S):
            return
        rules, build = self._rules, advised_build(self._rules, view, hero)
        if item := next_purchase(rules, build, hero.items, hero.gold):
            self._wanted, self._asked = self._wanted - 1, (hero.items, now_s)
            self.buy(hero, item)
            return
        self._wanted = 0
        if next_goal(rules, build, hero.items):
            self._issuer.refuse("gold")
        else:
            done = all(advice.item in hero.items for advice in build)
            self._issuer.refuse("build_done" if done else "no_room")

    def draw(
        self, canvas: HudCanvas, view: View, hero: HeroScene, composing: str = "", now_s: float = 0
    ) -> None:
        rules, search = self._rules, self.search
        left, top, _, _ = shop_box(canvas)
        affordable = frozenset(it for it in rules.items if not shop.buy_refusal(rules, hero, it))
        state = ShopState(rules, hero.items, hero.item_counts, hero.trinket, affordable)
        build, shown = advised_build(rules, view, hero), self._shown()
        canvas.card((left, top, WIDTH, HEIGHT), _paint_frame)
        x, width = left + 20, catalogue.WIDTH + 8
        canvas.card((x, top + 56, width, 112), catalogue.paint_recommended, hero.hero, state, build)
        composing, caret = composing * search.typing, search.typing and caret_shows(now_s)
        typed = search.draft, composing, search.typing, caret
        canvas.card(_search_box(canvas), catalogue.paint_search, *typed)
        canvas.card((left + 262, top + _FILTERS_TOP, 342, 32), catalogue.paint_roles, self.role)
        canvas.card((x, top + 212, width, HEIGHT - 220), catalogue.paint_items, state, shown)
        canvas.glyph("gold", left + _DETAILS + 12, top + 26, 22)
        canvas.text(str(hero.gold), left + _DETAILS + 30, top + 26, 22, palette.GOLD, bold=True)
        if chosen := self._chosen or self._default(hero, build, shown):  # rules may have no items
            self._draw_chosen(canvas, hero, state, chosen)

    def _shown(self) -> tuple[str, ...]:
        rules, roles = self._rules, roles_by_item(self._rules)
        return tuple(
            key
            for key, item in rules.items.items()
            if not self.role or self.role in roles[key] or item.is_supply
            if matches(rules, key, self.search.draft)
        )

    def _default(self, hero: HeroScene, build: Build, shown: tuple[str, ...]) -> str:
        if self.search.draft.strip() and shown:
            return best_match(self._rules, list(shown), self.search.draft)
        goal = next_goal(self._rules, build, hero.items)
        return goal.item if goal else next(iter(self._rules.items), "")

    def _draw_chosen(self, canvas: HudCanvas, hero: HeroScene, state: ShopState, item: str) -> None:
        left, top, _, _ = shop_box(canvas)
        inspect = UiAction(UiActionKind.INSPECT, name=item)
        for region in canvas.regions:
            if region.left == inspect:
                x, y, width, height = (length / canvas.scale for length in region.rect)
                canvas.outline((x - 3, y - 3, width + 6, height + 6), palette.WHITE, 2)
        slot = self._chosen_slot
        if slot is None or hero.items[slot] != item:
            slot = hero.items.index(item) if item in hero.items else None
        box = (left + _DETAILS, top + 56, WIDTH - _DETAILS - 20, HEIGHT - 72)
        refusal = shop.buy_refusal(self._rules, hero, item) or ""
        canvas.card(box, paint_details, state, item, slot, refusal)


def _paint_frame(card: HudCanvas) -> None:
    card.panel(card.whole, alpha=255)
    card.glyph("shop", 38, 26, 26)
    width = card.text(card.tr("hud.shop"), 60, 26, 22, palette.TRIM, bold=True)
    card.text(card.tr("hud_shop.help"), 80 + width, 28, 14, palette.TEXT_DIM)
    card.button((WIDTH - 46, 10, 34, 32), "×", UiAction(UiActionKind.SHOP), 22)
    card.fill((16, 50, WIDTH - 32, 1), palette.BORDER)
    card.fill((_DETAILS - 14, 60, 1, HEIGHT - 80), palette.PANEL_LIGHT)
