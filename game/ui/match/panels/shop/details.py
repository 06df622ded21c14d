"""The shop's right side: the chosen item's build tree and text, and the hero's items to sell."""

from game.logic.rules import Rules, tooltips
from game.logic.systems import shop
from game.render import palette
from game.ui.match.panels.shop.tile import ShopState, paint_item
from game.ui.match.toolkit.canvas import RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.match.toolkit.tooltip import paint_description


def paint_details(
    card: HudCanvas, state: ShopState, item: str, slot: int | None, refusal: str
) -> None:
    rules, width = state.rules, card.width
    wholes = [key for key, whole in rules.items.items() if item in whole.parts]
    _paint_tree(card, state, item, (0, 8), width, 0)
    if wholes and _depth(rules, item) < 3:
        card.text(card.tr("hud_shop.builds_into"), 0, 162, 14, palette.TEXT_DIM)
        pitch = min(46, width / len(wholes))
        for index, whole in enumerate(wholes):
            paint_item(card, state, whole, index * pitch + 2, 176, pitch * 0.78)

    card.fill((0, 238, width, 1), palette.PANEL_LIGHT)
    card.text(tooltips.name(rules, item, card.language), 0, 258, 18, palette.GOLD, bold=True)
    card.text(str(rules.items[item].price), width, 258, 16, palette.TEXT_DIM, RIGHT)
    bottom = paint_description(card, tooltips.tooltip(rules, item, card.language), 0, 276, width)
    cost = tooltips.cost_line(rules, item, card.language)
    card.text(cost, 0, bottom + 12, 14, palette.TEAM_LIGHT[0], width=width)
    if rules.items[item].is_supply:
        kind = "trinket" if rules.items[item].trinket else "stack"
        note = card.tr(f"hud_shop.{kind}", count=rules.items[item].stack)
        card.paragraph(note, 0, 110, 14, width, palette.TEXT_DIM)

    if refusal:
        card.button((0, 432, width, 40), card.tr(f"hud_refusal.{refusal}"), None)
    else:
        label = card.tr("hud_shop.buy", price=shop.price(rules, state.items, item))
        card.button((0, 432, width, 40), label, UiAction(UiActionKind.BUY, name=item), lit=True)
    card.text(card.tr("hud_shop.yours"), 0, 492, 14, palette.TEXT_DIM)
    for index, owned in enumerate(state.items):
        x = index * 40
        card.tile(owned, x, 508, 37, palette.WHITE if index == slot else palette.BORDER)
        if owned and rules.items[owned].stack:
            card.count(state.counts[index], x + 37, 545)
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
    paint_item(card, state, item, middle - side / 2, top, side)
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
