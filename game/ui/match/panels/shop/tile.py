"""One item as the shop shows it, wherever in its window."""

from typing import NamedTuple

from game.logic.rules import Rules
from game.logic.systems import shop
from game.render import palette
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind


class ShopState(NamedTuple):
    """All that a tile shows. Gold itself changes too often to key a cached card."""

    rules: Rules
    items: tuple[str, ...]
    counts: tuple[int, ...]
    trinket: str
    affordable: frozenset[str]


def paint_item(
    card: HudCanvas, state: ShopState, item: str, x: float, y: float, side: float, note: str = ""
) -> None:
    box = (x, y, side, side)
    affordable = item in state.affordable
    card.tile(item, x, y, side, palette.GOLD if affordable else palette.BORDER)
    if not affordable:
        card.shade(box, palette.BACKDROP, 70)
    if item in state.items or item == state.trinket:
        card.disc(x + side - 5, y + 5, 20, palette.BACKDROP)
        card.glyph("check", x + side - 5, y + 5, 16)
    price = str(shop.price(state.rules, state.items, item))
    colour = palette.GOLD if affordable else palette.TEXT_DIM
    card.text(price, x + side / 2, y + side + 11, 14, colour, CENTRE)
    inspect = UiAction(UiActionKind.INSPECT, name=item)
    card.region(box, inspect, UiAction(UiActionKind.BUY, name=item), Tip(item, note=note))
