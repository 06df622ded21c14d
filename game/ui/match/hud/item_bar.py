"""The right end of the hero's bar: the inventory, the trinket, and the next item to buy."""

from collections.abc import Mapping

from game.logic.combat.cast_rules import blocking_status
from game.logic.model.commands import Slot
from game.logic.model.scene import HeroScene, UnitScene
from game.logic.rules import Rules, tooltips
from game.logic.systems import shop
from game.logic.systems.recommendations import Advice, next_goal, next_purchase
from game.render import palette
from game.ui.keys import SLOT_CONTROLS, Control
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.advice import reason_text
from game.ui.match.toolkit.canvas import RIGHT, Box, HudCanvas, HudFrame
from game.ui.match.toolkit.cooldown import SWEEP_STEPS, cooldown_left
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.view_queries import advised_build

_SIDE = 38
# Of each inventory slot and then the trinket, from the first one's corner.
_PLACES = (*((n % 3 * 41, n // 3 * 40) for n in range(6)), (130, 40))


def draw_items(
    hud: HudFrame,
    corner: tuple[float, float],
    hero: HeroScene,
    unit: UnitScene | None,
    labels: Mapping[Control, str],
    aiming: int | None,
) -> None:
    canvas, rules, view, _ = hud
    for index, key in enumerate((*hero.items, hero.trinket)):
        (x, y), slot = _PLACES[index], Slot.ITEM + index
        box = (corner[0] + x, corner[1] + y, _SIDE, _SIDE)
        active = rules.abilities.get(key)
        if active is None or slot >= len(hero.abilities):
            if slot != Slot.TRINKET:
                canvas.card(box, _paint_plain, key, index)
            continue
        status = unit and blocking_status(active, slot, unit.status)
        blocked = bool(hero.respawn_tick or status)
        count = hero.item_counts[index] if rules.items[key].stack else 0
        button = key, slot, labels.get(SLOT_CONTROLS[slot], ""), count
        canvas.card(box, _paint_active, button, cooldown_left(hero.abilities[slot], view), blocked)
        if slot == aiming:
            canvas.outline(box, palette.WHITE, 3)


def _paint_plain(card: HudCanvas, item: str, index: int) -> None:
    card.item_slot(item, 0, 0, _SIDE, UiAction(UiActionKind.INSPECT_OWNED, index))


def _paint_active(
    card: HudCanvas, button: tuple[str, int, str, int], cooldown: tuple[int, str], blocked: bool
) -> None:
    (item, slot, label, count), (steps, countdown) = button, cooldown
    card.tile(item, 0, 0, _SIDE, palette.BORDER if steps or blocked else palette.GOLD, blocked)
    if steps:
        card.sweep(card.whole, steps / SWEEP_STEPS)
    if label:
        width = min(card.measure(label, 12, True) + 6, _SIDE)
        card.shade((0, 0, width, 14), skin.NIGHT, 220)
        card.label(label, width / 2, 7, 12 if len(label) < 4 else 10, width=_SIDE)
    if count:
        card.count(count, _SIDE, _SIDE)
    if steps:
        card.label(countdown, _SIDE / 2, _SIDE / 2 + 1, 16, outline=True)
    inspect = UiAction(UiActionKind.INSPECT_OWNED, slot - Slot.ITEM)
    if slot == Slot.TRINKET:
        inspect = UiAction(UiActionKind.INSPECT, name=item)
    card.region(card.whole, UiAction(UiActionKind.CAST, slot), inspect, Tip(item))


def draw_suggestion(hud: HudFrame, box: Box, hero: HeroScene, key: str) -> None:
    canvas, rules, view, _ = hud
    build = advised_build(rules, view, hero)
    item = next_purchase(rules, build, hero.items, hero.gold)
    if item and (goal := next_goal(rules, build, hero.items)):
        offer = item, shop.price(rules, hero.items, item), goal
        canvas.card(box, _paint_suggestion, rules, offer, key)


def _paint_suggestion(
    card: HudCanvas, rules: Rules, offer: tuple[str, int, Advice], key: str
) -> None:
    item, price, goal = offer
    card.plate(card.whole, palette.GOLD)
    card.tile(item, 7, 6, 38, palette.GOLD)
    card.text(tooltips.name(rules, item, card.language), 52, 15, 14, bold=True, width=134)
    card.glyph("gold", 60, 35, 14)
    card.text(str(price), 71, 35, 14, palette.GOLD)
    if key:
        width = card.measure(key, 12, True) + 10
        card.text(card.tr("hud.buy"), 176 - width, 35, 14, palette.TEXT_DIM, RIGHT)
        card.keycap(key, 182 - width / 2, 35)
    whole = tooltips.name(rules, goal.item, card.language)
    notes = [card.tr("hud_shop.part_of", item=whole)] if item != goal.item else []
    notes += [reason_text(card, rules, goal.against)] if goal.against else []
    tip = Tip(item, note="\n".join(notes))
    card.region(card.whole, UiAction(UiActionKind.BUY_RECOMMENDED), tip=tip, solid=False)
