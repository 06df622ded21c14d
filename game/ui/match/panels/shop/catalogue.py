"""The shop's left side: the recommended build with its reasons, the filters, and the items."""

import math
from itertools import count
from typing import NamedTuple

from game.logic.rules import Rules, tooltips
from game.logic.rules.schema import HERO_ROLES
from game.logic.systems import shop
from game.logic.systems.recommendations import Build
from game.render import palette
from game.ui.match.panels.shop.tile import ShopState, paint_item
from game.ui.match.toolkit.advice import reason_text
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.match.toolkit.line_edit import paint_draft

WIDTH = 584
_HEADING = 27
_PRICE = 9  # what a row needs beyond its pitch, for the prices
_TIERS = (0, 1, 3, 2)  # supplies are few, and share a row
_REASON_ROWS = 4


def paint_recommended(card: HudCanvas, hero: str, state: ShopState, build: Build) -> None:
    rules = state.rules
    name = tooltips.name(rules, hero, card.language)
    heading = card.tr("hud_shop.recommended", hero=name)
    card.text(heading, 4, 12, 15, palette.GOLD, bold=True, width=WIDTH)
    reasons = []
    for index, (item, against) in enumerate(build):
        x, reason = 4 + index * 50, reason_text(card, rules, against) if against else ""
        paint_item(card, state, item, x, 32, 44, reason)
        if against:
            card.outline((x, 32, 44, 44), palette.DANGER, 2)
            reasons.append((item, reason))
    left, width = 338, card.width - 338
    if not reasons:
        card.paragraph(card.tr("hud_shop.usual"), left - 22, 30, 14, width + 22, palette.TEXT_DIM)
    wrapped = sum(len(card.lines(reason, 14, width)) for _, reason in reasons) <= _REASON_ROWS
    y = 32.0 if len(reasons) < 3 else 26.0
    for item, reason in reasons[:_REASON_ROWS]:
        card.tile(item, left - 24, y, 20, palette.DANGER)
        for line in card.lines(reason, 14, width) if wrapped else [reason]:
            card.text(line, left, y + 9.5, 14, palette.WARNING, width=width)
            y += 19
        y += 2


def paint_search(card: HudCanvas, draft: str, composing: str, typing: bool, caret: bool) -> None:
    card.plate(card.whole, palette.TRIM if typing else palette.BORDER, palette.BACKDROP, 255)
    card.glyph("search", 17, 16, 16)
    if not (draft or typing):
        card.text(card.tr("hud_shop.search"), 32, 16, 14, palette.TEXT_DIM, width=card.width - 38)
    card.card((31, 3, card.width - 60, 26), paint_draft, draft, composing, caret)
    card.region(card.whole, UiAction(UiActionKind.SHOP_SEARCH, 1))
    if draft:
        card.text("×", card.width - 15, 16, 20, palette.TEXT_DIM, CENTRE)
        card.region((card.width - 28, 2, 26, 28), UiAction(UiActionKind.SHOP_SEARCH, 0))


def paint_roles(card: HudCanvas, chosen: str) -> None:
    card.button((0, 0, 64, 32), card.tr("common.all"), _filter(""), 15, lit=not chosen)
    for index, role in enumerate(HERO_ROLES):
        box = (68 + index * 46, 0, 42, 32)
        card.button(box, "", _filter(role), lit=role == chosen)
        card.glyph(f"role_{role}", box[0] + 21, 16, 22)
        card.region(box, _filter(role), tip=Tip(note=tooltips.role_name(role, card.language)))


def paint_items(card: HudCanvas, state: ShopState, shown: tuple[str, ...]) -> None:
    """The tiles are sized for all the rules' items, so a filter does not change their size."""
    rules = state.rules
    if not shown:
        card.text(card.tr("hud_shop.nothing"), WIDTH / 2, 80, 16, palette.TEXT_DIM, CENTRE)
    columns = next(n for n in count(8) if _lay_out(rules, rules.item_keys, n)[1] <= card.height)
    pitch = WIDTH / columns
    for tier, items, first_column, y in _lay_out(rules, shown, columns)[0]:
        left = 4 + first_column * pitch
        card.text(card.tr(f"hud_shop.tier_{tier}"), left, y + 13, 15, palette.TRIM, bold=True)
        for index, item in enumerate(items):
            row, column = divmod(index, columns)
            at = left + column * pitch, y + _HEADING + row * (pitch + _PRICE)
            paint_item(card, state, item, *at, pitch * 0.78)


class _Section(NamedTuple):
    tier: int
    items: list[str]
    column: int
    top: float


def _lay_out(rules: Rules, shown: tuple[str, ...], columns: int) -> tuple[list[_Section], float]:
    """With the whole height. A tier goes beside the last if both fit in one row."""
    by_price = sorted(shown, key=lambda item: rules.items[item].price)
    tiers = {item: shop.tier(rules, item) for item in shown}
    sections, top, bottom, free_column = [], 0.0, 0.0, columns
    for tier in _TIERS:
        if items := [item for item in by_price if tiers[item] == tier]:
            width = max(len(items), 2)  # for its heading
            if tier == shop.FINISHED or free_column + width > columns:
                top, free_column = bottom, 0
                bottom += _HEADING + math.ceil(len(items) / columns) * (WIDTH / columns + _PRICE)
            sections.append(_Section(tier, items, free_column, top))
            free_column += width + 1
    return sections, bottom


def _filter(role: str) -> UiAction:
    return UiAction(UiActionKind.SHOP_ROLE, name=role)
