"""The shop: the catalogue, the chosen item's build tree, and the hero's own items to sell."""

import math
from itertools import count
from typing import NamedTuple

from game.logic.model.commands import Command, CommandKind
from game.logic.model.scene import HeroScene
from game.logic.rules import Rules, tooltips
from game.logic.systems import shop
from game.render import palette
from game.ui.match.input.command_issuer import CommandIssuer
from game.ui.match.toolkit.canvas import CENTRE, RIGHT, Box, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.match.toolkit.tooltip import paint_description

WIDTH, HEIGHT = 1000, 624
_CATALOGUE = (24, 166, 584, 450)
_DETAILS = 630  # where the right column starts
_HEADING = 30
_ANSWER_S = 1.0  # how long a purchase may stay unanswered before the next one goes out anyway


class ShopState(NamedTuple):
    """All that the catalogue shows. Gold itself changes too often to key a cached card."""

    rules: Rules
    items: tuple[str, ...]
    affordable: frozenset[str]


def shop_box(canvas: HudCanvas) -> Box:
    return (canvas.width - WIDTH) / 2, (canvas.height - HEIGHT) / 2 - 62, WIDTH, HEIGHT


class ShopWindow:
    def __init__(self, rules: Rules, issuer: CommandIssuer) -> None:
        self._rules = rules
        self._issuer = issuer
        self.open = False
        self._chosen = ""
        self._chosen_slot: int | None = None
        self._wanted = 0  # presses of the key that buys the recommended item
        self._asked: tuple[tuple[str, ...], float] = ((), 0.0)  # with which items, and when

    def toggle(self) -> None:
        self.open, self._chosen, self._chosen_slot = not self.open, "", None

    def inspect(self, item: str, slot: int | None = None) -> None:
        self.open, self._chosen, self._chosen_slot = True, item, slot

    def buy(self, hero: HeroScene, item: str) -> None:
        if shop.can_buy(self._rules, hero.items, hero.gold, item):
            self._issuer.issue(Command(CommandKind.BUY, target=self._rules.item_keys.index(item)))
        else:
            self._issuer.refuse(self._refusal(hero, item))

    def sell(self, slot: int) -> None:
        self._issuer.issue(Command(CommandKind.SELL, slot=slot))
        self._chosen_slot = None

    def want_recommended(self) -> None:
        self._wanted += 1

    def buy_wanted(self, hero: HeroScene, now_s: float) -> None:
        """One at a time: a second press within a round trip would buy the same part twice."""
        items, asked_s = self._asked
        if not self._wanted or (hero.items == items and now_s - asked_s < _ANSWER_S):
            return
        rules = self._rules
        if item := shop.next_purchase(rules, hero.hero, hero.items, hero.gold):
            self._wanted, self._asked = self._wanted - 1, (hero.items, now_s)
            self.buy(hero, item)
        else:
            self._wanted = 0
            goal = shop.next_goal(rules, hero.hero, hero.items)
            self._issuer.refuse(self._refusal(hero, goal) if goal else "build_done")

    def draw(self, canvas: HudCanvas, hero: HeroScene) -> None:
        rules = self._rules
        left, top, _, _ = shop_box(canvas)
        affordable = (key for key in rules.items if shop.can_buy(rules, hero.items, hero.gold, key))
        state = ShopState(rules, hero.items, frozenset(affordable))
        goal = shop.next_goal(rules, hero.hero, hero.items)
        chosen = self._chosen or goal or next(iter(rules.items), "")
        slot = self._chosen_slot
        if slot is None or hero.items[slot] != chosen:
            slot = hero.items.index(chosen) if chosen in hero.items else None
        canvas.card((left, top, WIDTH, HEIGHT), _paint_catalogue, hero.hero, state)
        box = (left + _DETAILS, top + 56, WIDTH - _DETAILS - 20, HEIGHT - 72)
        if chosen:  # rules may have no items
            refusal = "" if chosen in state.affordable else self._refusal(hero, chosen)
            canvas.card(box, _paint_details, state, chosen, slot, refusal)
        canvas.glyph("gold", left + _DETAILS + 12, top + 26, 22)
        canvas.text(str(hero.gold), left + _DETAILS + 30, top + 26, 22, palette.GOLD, bold=True)
        inspect, details_x = UiAction(UiActionKind.INSPECT, name=chosen), canvas.rect(box).x
        for region in canvas.regions:
            if region.left == inspect and region.rect.x < details_x:
                x, y, width, height = (length / canvas.scale for length in region.rect)
                canvas.outline((x - 3, y - 3, width + 6, height + 6), palette.WHITE, 2)

    def _refusal(self, hero: HeroScene, item: str) -> str:
        if shop.has_room(self._rules, hero.items, item):
            return "gold"
        return "only_one" if "" in hero.items else "no_room"


def _paint_catalogue(card: HudCanvas, hero: str, state: ShopState) -> None:
    rules = state.rules
    card.panel(card.whole, alpha=255)
    card.glyph("shop", 38, 26, 26)
    width = card.text(card.tr("hud.shop"), 60, 26, 22, palette.TRIM, bold=True)
    card.text(card.tr("hud_shop.help"), 80 + width, 28, 14, palette.TEXT_DIM)
    card.button((WIDTH - 46, 10, 34, 32), "×", UiAction(UiActionKind.SHOP), 22)
    card.fill((16, 50, WIDTH - 32, 1), palette.BORDER)
    card.fill((_DETAILS - 14, 60, 1, HEIGHT - 80), palette.PANEL_LIGHT)

    left, top, room_x, room_y = _CATALOGUE
    name = tooltips.name(rules, hero, card.language)
    card.text(card.tr("hud_shop.recommended", hero=name), left, 70, 15, palette.GOLD, bold=True)
    for index, item in enumerate(rules.heroes[hero].build):
        _paint_item(card, state, item, left + index * 73, 88, 54)
        if index:
            card.text("›", left + index * 73 - 9, 113, 22, palette.TEXT_DIM, CENTRE)

    by_price = sorted(rules.items, key=lambda item: rules.items[item].price)
    tiers = [[item for item in by_price if shop.tier(rules, item) == tier] for tier in range(3)]
    for columns in count(8):  # as few as fit, however many items the rules have
        pitch = room_x / columns
        if sum(_HEADING + math.ceil(len(row) / columns) * (pitch + 10) for row in tiers) <= room_y:
            break
    y = float(top)
    for tier, items in enumerate(tiers):
        card.text(card.tr(f"hud_shop.tier_{tier}"), left, y + 15, 15, palette.TRIM, bold=True)
        for index, item in enumerate(items):
            row, column = divmod(index, columns)
            at = (left + column * pitch, y + _HEADING + row * (pitch + 10))
            _paint_item(card, state, item, *at, pitch * 0.74)
        y += _HEADING + math.ceil(len(items) / columns) * (pitch + 10)


def _paint_item(
    card: HudCanvas, state: ShopState, item: str, x: float, y: float, side: float
) -> None:
    box = (x, y, side, side)
    affordable = item in state.affordable
    card.tile(item, x, y, side, palette.GOLD if affordable else palette.BORDER)
    if not affordable:
        card.shade(box, palette.BACKDROP, 110)
    if item in state.items:
        card.disc(x + side - 5, y + 5, 20, palette.BACKDROP)
        card.glyph("check", x + side - 5, y + 5, 16)
    price = str(shop.price(state.rules, state.items, item))
    colour = palette.GOLD if affordable else palette.TEXT_DIM
    card.text(price, x + side / 2, y + side + 11, 14, colour, CENTRE)
    inspect = UiAction(UiActionKind.INSPECT, name=item)
    card.region(box, inspect, UiAction(UiActionKind.BUY, name=item), Tip(item))


def _paint_details(
    card: HudCanvas, state: ShopState, item: str, slot: int | None, refusal: str
) -> None:
    rules, width = state.rules, card.width
    wholes = [key for key, whole in rules.items.items() if item in whole.parts]
    _paint_tree(card, state, item, (0, 8), width, 0)
    if wholes and _depth(rules, item) < 3:
        card.text(card.tr("hud_shop.builds_into"), 0, 162, 14, palette.TEXT_DIM)
        pitch = min(46, width / len(wholes))
        for index, whole in enumerate(wholes):
            _paint_item(card, state, whole, index * pitch + 2, 176, pitch * 0.78)

    card.fill((0, 238, width, 1), palette.PANEL_LIGHT)
    card.text(tooltips.name(rules, item, card.language), 0, 258, 18, palette.GOLD, bold=True)
    card.text(str(rules.items[item].price), width, 258, 16, palette.TEXT_DIM, RIGHT)
    paint_description(card, tooltips.tooltip(rules, item, card.language), 0, 276, width)

    if refusal:
        card.button((0, 432, width, 40), card.tr(f"hud_refusal.{refusal}"), None)
    else:
        label = card.tr("hud_shop.buy", price=shop.price(rules, state.items, item))
        card.button((0, 432, width, 40), label, UiAction(UiActionKind.BUY, name=item), lit=True)
    card.text(card.tr("hud_shop.yours"), 0, 492, 14, palette.TEXT_DIM)
    for index, owned in enumerate(state.items):
        x = index * 40
        card.tile(owned, x, 508, 37, palette.WHITE if index == slot else palette.BORDER)
        if owned:
            note = card.tr("hud_shop.sell_note", price=shop.sell_price(rules, owned))
            inspect = UiAction(UiActionKind.INSPECT_OWNED, index)
            sell = UiAction(UiActionKind.SELL, index)
            card.region((x, 508, 37, 37), inspect, sell, Tip(owned, note=note))
    if slot is not None:
        label = card.tr("hud_shop.sell", price=shop.sell_price(rules, item))
        card.button((246, 508, width - 246, 37), label, UiAction(UiActionKind.SELL, slot), 15)


def _depth(rules: Rules, item: str) -> int:
    return 1 + max((_depth(rules, part) for part in rules.items[item].parts), default=0)


def _paint_tree(
    card: HudCanvas, state: ShopState, item: str, at: tuple[float, float], width: float, level: int
) -> None:
    left, top = at
    side = min((52, 42, 34)[level], width * 0.9)
    middle = left + width / 2
    _paint_item(card, state, item, middle - side / 2, top, side)
    parts = state.rules.items[item].parts
    if not parts or level == 2:
        return
    share = width / len(parts)
    fork = top + side + 27
    card.fill((middle, fork - 6, 1.5, 6), palette.BORDER)
    card.fill((left + share / 2, fork, width - share + 1.5, 1.5), palette.BORDER)
    for index, part in enumerate(parts):
        card.fill((left + (index + 0.5) * share, fork, 1.5, 7), palette.BORDER)
        _paint_tree(card, state, part, (left + index * share, fork + 7), share, level + 1)
