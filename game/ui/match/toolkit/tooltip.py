"""The highlight and the tooltip of the hit region under the mouse."""

import re

from game.logic.model.scene import HeroScene
from game.logic.rules import tooltips
from game.logic.rules.tooltips import RankChange
from game.render import palette
from game.render.camera import Pixel
from game.render.draw_list import Blend
from game.ui.match.toolkit.canvas import LINE_SPACING, RIGHT, HudCanvas, HudFrame
from game.ui.match.toolkit.hit_regions import UiActionKind

_WIDTH = 380
_PAD = 14
_SIZE = 15
_LINE = _SIZE * LINE_SPACING
_NUMBER = re.compile(r"(\+?\d+(?:\.\d+)?%?)")
_UNLIT = (UiActionKind.MINIMAP, UiActionKind.FOLLOW)  # not drawn as rectangles


def draw_hover(hud: HudFrame, mouse: Pixel, hero: HeroScene | None) -> None:
    canvas, rules, _, _ = hud
    region = canvas.region_at(mouse)
    if region is None:
        return
    if region.left and region.left.kind not in _UNLIT:
        lit = region.rect.inflate(-2 * canvas.line_px, -2 * canvas.line_px)
        canvas.frame.fill(lit, (24, 24, 28), blend=Blend.ADD)
    if region.tip is None:
        return
    key, rank, note = region.tip
    title = cost = body = ""
    heading, changes = (
        tooltips.next_rank(rules, key, canvas.language, rank, hero) if hero else ("", [])
    )
    if key:
        title = tooltips.name(rules, key, canvas.language)
        cost = tooltips.cost_line(rules, key, canvas.language, max(rank, 1), hero)
        body = tooltips.tooltip(rules, key, canvas.language, max(rank, 1), hero)
    width = _WIDTH if title else min(_WIDTH, canvas.measure(note, _SIZE) + 2 * _PAD + 4)
    texts = [text for text in (body, note) if text]
    lines = sum(len(canvas.lines(text, _SIZE, width - 2 * _PAD)) for text in texts)
    height = lines * _LINE + (_PAD + 58 + 6 * len(texts) if title else _PAD)
    height += _LINE * (len(changes) + 1) + 12 if changes else 0
    left = min(max(region.rect.centerx / canvas.scale - width / 2, 4), canvas.width - width - 4)
    top = region.rect.top / canvas.scale - height - 12
    if top < 4:
        top = region.rect.bottom / canvas.scale + 14
    shown = key, title, cost, body, note, heading, tuple(changes)
    canvas.card((left, top, width, height), _paint_tip, *shown)


def _paint_tip(
    card: HudCanvas,
    key: str,
    title: str,
    cost: str,
    body: str,
    note: str,
    heading: str,
    changes: tuple[RankChange, ...],
) -> None:
    card.plate(card.whole, alpha=255)
    width = card.width - 2 * _PAD
    if not title:
        card.paragraph(note, _PAD, _PAD / 2, _SIZE, width, palette.TEXT)
        return
    card.tile(key, _PAD, 12, 44, palette.TRIM)
    card.text(title, 68, 23 if cost else 34, 18, palette.GOLD, bold=True, width=width - 54)
    card.text(cost, 68, 46, 14, palette.TEAM_LIGHT[0], width=width - 54)
    top = paint_description(card, body, _PAD, 64, width) + 6 if body else 64
    if changes:
        top = _paint_next_rank(card, heading, changes, top) + 6
    if note:
        card.paragraph(note, _PAD, top, _SIZE, width, palette.TEXT_DIM)


def _paint_next_rank(
    card: HudCanvas, heading: str, changes: tuple[RankChange, ...], top: float
) -> float:
    """Returns where it ends."""
    right, y = card.width - _PAD, top + 6 + _LINE / 2
    card.fill((_PAD, top, right - _PAD, 1), palette.BORDER)
    card.text(heading, _PAD, y, _SIZE, palette.TRIM, bold=True)
    for name, now, then in changes:
        y += _LINE
        card.text(name, _PAD, y, _SIZE, palette.TEXT_DIM)
        width = card.text(then, right, y, _SIZE, palette.GOOD, RIGHT, bold=True)
        card.text(f"{now} →", right - width - 6, y, _SIZE, palette.TEXT, RIGHT)
    return y + _LINE / 2


def paint_description(card: HudCanvas, text: str, left: float, top: float, width: float) -> float:
    """A paragraph whose numbers stand out. Returns where it ends."""
    for line in card.lines(text, _SIZE, width):
        x = left
        for index, piece in enumerate(_NUMBER.split(line)):
            if piece:
                colour = palette.WARNING if index % 2 else palette.TEXT
                x += card.text(piece, x, top + _LINE / 2, _SIZE, colour)
        top += _LINE
    return top
