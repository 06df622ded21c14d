"""The bottom of the HUD: one hero's stats, portrait, abilities, health, mana, items and buffs."""

import math
from collections.abc import Mapping

import pygame

from game.logic.combat.cast_rules import blocking_status, charges_left
from game.logic.model.commands import Slot
from game.logic.model.scene import AbilityScene, Action, HeroScene, HeroStats, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Recast
from game.logic.rules.values import ticks
from game.logic.state.slots import shown_ability
from game.presentation.view import View
from game.render import palette
from game.render.bars import CROWD_CONTROL
from game.ui.keys import SLOT_CONTROLS, Control
from game.ui.match.hud.item_bar import draw_items, draw_suggestion
from game.ui.match.hud.quick_buttons import CORNER_WIDTH
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import RIGHT, Box, HudCanvas, HudFrame
from game.ui.match.toolkit.cooldown import SWEEP_STEPS, cooldown_left
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.view_queries import find_unit, hero_art, respawn_s, seconds_until, team_of
from game.version import TICK_RATE

WIDTH, HEIGHT = 884, 120

# Left, top and side of each Slot's icon, from the bar's corner.
_SLOTS = (*((318 + 65 * n, 10, 58) for n in range(4)), (582, 10, 44), (630, 10, 44), (834, 10, 38))
_READY_FLASH_TICKS = 5
_RECAST = (110, 235, 255)


_Readiness = tuple[int, str, bool, bool]  # sweep steps left, countdown, affordable, blocked


def bar_left(canvas: HudCanvas) -> float:
    """The bar is centred, unless a large HUD scale leaves no room for that beside the minimap."""
    return min((canvas.width - WIDTH) / 2, canvas.width - CORNER_WIDTH - WIDTH)


def draw_hero_status(hud: HudFrame, hero: HeroScene, labels: Mapping[Control, str]) -> None:
    """The frame, and all in it that changes only with a tick."""
    canvas, rules, view, _ = hud
    left, top = bar_left(canvas), canvas.height - HEIGHT
    unit = find_unit(view, hero.unit)
    canvas.card((left, top, WIDTH, HEIGHT), _paint_frame, hero.hero, rules)
    canvas.card((left + 8, top + 30, 148, 88), _paint_stats, hero.stats, hero.step_mm)
    earned = hero.experience / hero.experience_needed if hero.experience_needed else 1
    shown = (
        hero_art(rules, hero.form or hero.hero),
        team_of(hero.seat),
        hero.level,
        round(earned, 2),
    )
    canvas.card((left + 150, top, 116, HEIGHT), _paint_portrait, *shown, respawn_s(hero, view))
    if hero.experience_needed:
        note = canvas.tr("hud.experience", has=hero.experience, needs=hero.experience_needed)
        canvas.region((left + 164, top + 16, 88, 88), tip=Tip(note=note))
    health = (unit.health, unit.max_health, unit.shield) if unit else (0, 0, 0)
    canvas.card((left + 270, top + 78, 404, 21), _paint_pool, palette.HEALTH, *health)
    mana = (hero.mana, hero.max_mana, 0)
    canvas.card((left + 270, top + 99, 404, 19), _paint_pool, palette.MANA, *mana)
    shop_key = labels.get(Control.SHOP, "")
    canvas.card((left + 702, top + 92, 172, 24), _paint_gold, hero.gold, shop_key)
    if _takes_orders(view, hero):
        buy_key = labels.get(Control.BUY_RECOMMENDED, "")
        draw_suggestion(hud, (left + 692, top - 54, 192, 50), hero, buy_key)


def draw_hero_buttons(
    hud: HudFrame, hero: HeroScene, labels: Mapping[Control, str], aiming: int | None
) -> None:
    """Abilities, items and buffs, over the frame."""
    canvas, rules, view, _ = hud
    left, top = bar_left(canvas), canvas.height - HEIGHT
    unit, own = find_unit(view, hero.unit), _takes_orders(view, hero)
    for slot, (x, y, side) in enumerate(_SLOTS if rules.mode.recall else _SLOTS[: Slot.RECALL]):
        box = (left + x, top + y, side, side)
        label = labels.get(SLOT_CONTROLS[slot], "")
        status = unit and blocking_status(shown_ability(rules, hero, slot), slot, unit.status)
        _draw_ability(hud, box, hero, slot, label, bool(hero.respawn_tick or status))
        if slot == aiming:
            canvas.outline(box, palette.WHITE, 3)
        if own and hero.abilities[slot].can_learn:
            bob = 2 * math.sin(view.tick * 0.45)
            tip = Tip(shown_ability(rules, hero, slot).key, hero.abilities[slot].rank)
            note = canvas.tr("hud.learn", modifier=labels.get(Control.LEARN, ""), key=label)
            button = (left + x + 5, top - 42 + bob, 48, 38)
            canvas.card(button, _paint_learn, slot, tip._replace(note=note))
    draw_items(hud, (left + 704, top + 10), hero, unit, labels, aiming)
    if unit and not hero.respawn_tick:
        _draw_buffs(canvas, left + 284, top - 34, view, hero, unit)
        _draw_channel(canvas, top - 84, view, unit)


def _takes_orders(view: View, hero: HeroScene) -> bool:
    return hero.seat == view.seat and view.winner is None


def _paint_frame(card: HudCanvas, hero: str, rules: Rules) -> None:
    card.panel((0, 22, 200, HEIGHT), palette.BORDER, 225)
    card.panel((200, 0, 488, HEIGHT + 20))
    card.panel((692, 0, 192, HEIGHT + 20))
    passive = rules.heroes[hero].passive.key
    card.tile(passive, 270, 10, 40, palette.BORDER)
    card.region((270, 10, 40, 40), tip=Tip(passive))


def _paint_stats(card: HudCanvas, stats: HeroStats, step_mm: int) -> None:
    shown = {
        "attack": stats.attack,
        "power": stats.power,
        "armour": stats.armour,
        "resistance": stats.resistance,
        "attack_speed": f"{stats.attacks_per_100s / 100:.2f}",
        "cooldown": f"{stats.cooldown_percent}%",
        "crit": f"{stats.crit_percent}%",
        "move_speed": f"{step_mm * TICK_RATE / 1000:.1f}",
    }
    for index, (stat, value) in enumerate(shown.items()):
        x, y = 4 + index % 2 * 72, index // 2 * 21.5
        card.glyph(stat, x + 9, y + 11, 17)
        card.text(str(value), x + 22, y + 11, 15, bold=True)
        note = card.tr(f"hud_stat.{stat}", **stats._asdict())
        card.region((x, y, 68, 21), tip=Tip(note=note))


def _paint_portrait(
    card: HudCanvas, art: str, team: int, level: int, earned: float, dead_s: int
) -> None:
    card.disc(58, 60, 116, palette.TRIM)
    card.disc(58, 60, 112, skin.NIGHT)
    card.ring(58, 60, 108, 5, palette.PANEL_LIGHT)
    card.ring(58, 60, 108, 5, palette.EXPERIENCE, earned)
    card.face(art, team, 58, 60, 94, grey=dead_s > 0)
    if dead_s:
        card.label(str(dead_s), 58, 60, 36, palette.DANGER, outline=True)
    card.disc(92, 100, 32, palette.TRIM)
    card.disc(92, 100, 28, palette.BACKDROP)
    card.label(str(level), 92, 100, 16)
    card.region((6, 8, 104, 112))


def _paint_pool(card: HudCanvas, colour: palette.Colour, has: int, most: int, shield: int) -> None:
    whole = max(most, has + shield, 1)
    dark = palette.mix(colour, skin.NIGHT, 0.3)  # so that white numbers stand out from it
    card.bar(card.whole, has / whole, dark, shield / whole)
    if most:
        amount = f"{has} / {most}" + (f"  (+{shield})" if shield else "")
        card.label(
            amount, card.width / 2, card.height / 2, card.height - 3, palette.WHITE, outline=True
        )


def _paint_gold(card: HudCanvas, gold: int, key: str) -> None:
    card.plate(card.whole, palette.BORDER, palette.PANEL_LIGHT, 255)
    card.glyph("gold", 16, 12, 17)
    card.text(str(gold), 30, 12, 16, palette.GOLD, bold=True)
    if key:
        card.text(card.tr("hud.shop"), 138, 12, 14, palette.TEXT_DIM, RIGHT)
        card.keycap(key, 154, 12)
        card.region(card.whole, UiAction(UiActionKind.SHOP))


def _draw_ability(
    hud: HudFrame, box: Box, hero: HeroScene, slot: int, label: str, blocked: bool
) -> None:
    canvas, rules, view, _ = hud
    state = hero.abilities[slot]
    steps, countdown = cooldown_left(state, view)
    ranks = rules.levels.ultimate_ranks if slot == Slot.R else rules.levels.basic_ranks
    pips = len(ranks) if slot <= Slot.R else 0
    ability = shown_ability(rules, hero, slot)
    button = (ability.key, slot, label, pips)
    readiness = (steps, countdown, state.mana_cost <= hero.mana, blocked)
    canvas.card((*box[:3], box[3] + 11), _paint_ability, state, button, readiness)
    if state.rank and ability.charges > 1:
        _draw_charges(hud, box, ability, state)
    elif isinstance(ability, Recast):
        left = (state.recast_end_tick - view.tick) / ticks(ability.window_ms)
        _draw_timer(canvas, box, left, _RECAST)
        canvas.outline(box, _RECAST, 3)
    elif state.on:
        glow = 0.25 + 0.25 * math.sin(view.tick * 0.6)
        canvas.outline(box, palette.mix(palette.HEALTH, palette.WHITE, glow), 3)
        canvas.card((box[0] + box[2] - 32, box[1] + 3, 29, 15), _paint_on)
    ready_for = view.tick - state.ready_tick
    if state.cooldown_ticks and 0 <= ready_for < _READY_FLASH_TICKS:
        canvas.shade(box, palette.WHITE, 36 * (_READY_FLASH_TICKS - int(ready_for)))


def _draw_charges(hud: HudFrame, box: Box, ability: Ability, state: AbilityScene) -> None:
    """How many it holds, and while it holds any, how near the next is."""
    canvas, (left, top, side, _), whole_ticks = hud.canvas, box, max(state.cooldown_ticks, 1)
    held = charges_left(ability, state.full_tick, whole_ticks, int(hud.view.tick))
    if 0 < held < ability.charges:
        _draw_timer(canvas, box, (hud.view.tick - state.full_tick) / whole_ticks % 1, palette.GOLD)
    canvas.card((left + side - 21, top + side - 21, 24, 24), _paint_charges, held)


def _draw_timer(canvas: HudCanvas, box: Box, share: float, colour: palette.Colour) -> None:
    """A thin bar above a tile."""
    left, top, side, _ = box
    canvas.fill((left, top - 7, side, 5), skin.NIGHT)
    canvas.fill((left, top - 7, side * min(max(share, 0.02), 1), 5), colour)


def _paint_charges(card: HudCanvas, held: int) -> None:
    card.disc(12, 12, 24, palette.GOLD if held else palette.BORDER)
    card.disc(12, 12, 20, skin.NIGHT)
    card.label(str(held), 12, 12, 16, palette.WHITE if held else palette.TEXT_DIM)


def _paint_on(card: HudCanvas) -> None:
    card.shade(card.whole, skin.NIGHT, 220)
    card.label(card.tr("hud.toggle_on"), card.width / 2, 7.5, 14, palette.HEALTH)


def _paint_ability(
    card: HudCanvas, state: AbilityScene, button: tuple[str, int, str, int], readiness: _Readiness
) -> None:
    key, slot, label, most = button
    steps, countdown, affordable, blocked = readiness
    rank, cost = state.rank, state.mana_cost
    side = card.width
    box = (0, 0, side, side)
    ready = rank and not steps and affordable and not blocked
    card.tile(key, 0, 0, side, palette.GOLD if ready else palette.BORDER, grey=blocked or not rank)
    if rank and not affordable:
        card.shade(box, (16, 44, 170), 160)
    if steps:
        card.sweep(box, steps / SWEEP_STEPS)
        size = 22 if most else 16
        card.label(countdown, side / 2, side / 2, size, outline=True)
    if rank and cost:
        width = card.measure(str(cost), 14, True) + 5
        card.shade((side - width - 1, 1, width, 15), skin.NIGHT, 200)
        card.text(str(cost), side - 3, 8.5, 14, palette.TEAM_LIGHT[0], RIGHT, bold=True)
    for pip in range(most):
        pitch = (side + 2) / most
        colour = palette.GOLD if pip < rank else palette.PANEL_LIGHT
        card.fill((pip * pitch, side + 3, pitch - 2, 4), colour)
    if label and most:
        card.keycap(label, max(9, card.measure(label, 12, True) / 2 + 4), side - 9)
    elif label and slot == Slot.RECALL:  # the trinket is right under it
        card.keycap(label, max(9, card.measure(label, 12, True) / 2 + 4), 9)
    elif label:
        card.keycap(label, side / 2, side + 2)
    card.region(box, UiAction(UiActionKind.CAST, slot), tip=Tip(key, rank))


def _paint_learn(card: HudCanvas, slot: int, tip: Tip) -> None:
    card.plate(card.whole, palette.GOLD, (150, 108, 30), 255)
    card.label("+", card.width / 2, 19, 36, palette.WHITE, outline=True)
    card.region(card.whole, UiAction(UiActionKind.LEARN, slot), tip=tip, solid=False)


def _draw_buffs(
    canvas: HudCanvas, right: float, top: float, view: View, hero: HeroScene, unit: UnitScene
) -> None:
    """They grow leftward, clear of the buttons that learn abilities."""
    known = {buff.key: (buff.stacks, seconds_until(buff.end_tick, view)) for buff in hero.buffs}
    for key in unit.buffs:  # of an enemy's, and in older replays, only the keys are known
        canvas.card((right, top - 16, 30, 46), _paint_buff, key, *known.get(key, (1, 0)))
        right -= 33
    for name, bits in CROWD_CONTROL.items():
        if unit.status & bits.value:
            canvas.card((right, top, 30, 30), _paint_crowd_control, name)
            right -= 33


def _paint_buff(card: HudCanvas, key: str, stacks: int, left_s: int) -> None:
    card.tile(key, 0, 16, 30, palette.TEXT_DIM)
    if left_s:
        card.label(str(left_s), 15, 8, 14, outline=True)
    if stacks > 1:
        card.count(stacks, 30, 46)
    card.region(card.whole, tip=Tip(key), solid=False)


def _paint_crowd_control(card: HudCanvas, name: str) -> None:
    card.tile("", 0, 0, 30, palette.DANGER)
    card.glyph(name, 15, 15, 22)
    card.region(card.whole, tip=Tip(note=card.tr(f"hud_refusal.{name}")), solid=False)


def _draw_channel(canvas: HudCanvas, top: float, view: View, unit: UnitScene) -> None:
    if unit.action != Action.RECALL or unit.strike_tick <= view.tick:
        return
    left_ticks = unit.strike_tick - view.tick
    share = 1 - left_ticks / max(unit.strike_tick - unit.action_tick, left_ticks)
    middle = canvas.width / 2
    canvas.plate((middle - 154, top - 4, 308, 28), alpha=255)
    canvas.bar((middle - 148, top + 2, 296, 16), share, palette.TEAM[unit.team])
    words = canvas.tr("hud.recalling", seconds=f"{left_ticks / TICK_RATE:.1f}")
    canvas.label(words, middle, top + 10, 14, outline=True)


def draw_low_health(canvas: HudCanvas, unit: UnitScene) -> None:
    """Redden the window's edges while the hero is close to death."""
    if not 0 < unit.health < unit.max_health / 4:
        return
    (width, height), depth = canvas.frame.size, canvas.px(44)
    for rect, toward in (
        (pygame.Rect(0, 0, depth, height), (-1, 0)),
        (pygame.Rect(width - depth, 0, depth, height), (1, 0)),
        (pygame.Rect(0, 0, width, depth), (0, -1)),
        (pygame.Rect(0, height - depth, width, depth), (0, 1)),
    ):
        canvas.frame.image(skin.edge_glow(toward), rect.topleft, rect.size, 1, (210, 20, 30))
