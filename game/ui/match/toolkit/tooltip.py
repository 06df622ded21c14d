"""The highlight and the tooltip of the hit region under the mouse."""

import re

from game.logic.model.scene import HeroScene
from game.logic.rules import tooltips
from game.render import palette
from game.render.camera import Pixel
from game.render.draw_list import Blend
from game.ui.match.toolkit.canvas import LINE_SPACING, HudCanvas, HudFrame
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
    if key:
        title = tooltips.name(rules, key, canvas.language)
        cost = tooltips.cost_line(rules, key, canvas.language, max(rank, 1), hero)
        body = tooltips.tooltip(rules, key, canvas.language, max(rank, 1), hero)
    width = _WIDTH if title else min(_WIDTH, canvas.measure(note, _SIZE) + 2 * _PAD + 4)
    texts = [text for text in (body, note) if text]
    lines = sum(len(canvas.lines(text, _SIZE, width - 2 * _PAD)) for text in texts)
    height = lines * _LINE + (_PAD + 58 + 6 * len(texts) if title else _PAD)
    left = min(max(region.rect.centerx / canvas.scale - width / 2, 4), canvas.width - width - 4)
    top = region.rect.top / canvas.scale - height - 12
    if top < 4:
        top = region.rect.bottom / canvas.scale + 14
    canvas.card((left, top, width, height), _paint_tip, key, title, cost, body, note)


def _paint_tip(card: HudCanvas, key: str, title: str, cost: str, body: str, note: str) -> None:
    card.plate(card.whole, alpha=255)
    width = card.width - 2 * _PAD
    if not title:
        card.paragraph(note, _PAD, _PAD / 2, _SIZE, width, palette.TEXT)
        return
    card.tile(key, _PAD, 12, 44, palette.TRIM)
    card.text(title, 68, 23 if cost else 34, 18, palette.GOLD, bold=True, width=width - 54)
    card.text(cost, 68, 46, 14, palette.TEAM_LIGHT[0], width=width - 54)
    top = paint_description(card, body, _PAD, 64, width) + 6 if body else 64
    if note:
        card.paragraph(note, _PAD, top, _SIZE, width, palette.TEXT_DIM)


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
