"""Draws the HUD in units of a 1600 by 900 window, whatever the real size, times the HUD scale.

The HUD is described anew every frame, but most of it through `card`, which lists a part's items
again only when the values that it shows have changed.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVarTuple

import pygame

from game.logic.rules import Rules
from game.presentation.view import View
from game.render import icons, palette
from game.render.camera import Pixel
from game.render.draw_list import DrawList
from game.render.palette import Colour
from game.render.rig import Box as Box
from game.ui.fonts import wrap
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.hit_regions import HitRegion, Tip, UiAction
from game.ui.match.toolkit.text_line import text_line
from game.ui.settings import Language
from game.ui.texts import translate

Shown = TypeVarTuple("Shown")

SMALLEST = (1600, 900)  # at a HUD scale of 100%, the canvas is at least this wide and high
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LINE_SPACING = 1.4
_ARC_STEPS = 32
LIT_FILL = (98, 78, 38)  # of a selected button, as in the menus


class HudCanvas:
    """The drawing primitives of the HUD, and the hit regions of the last frame drawn."""

    def __init__(self, size: Pixel, scale: float, language: Language) -> None:
        self.frame = DrawList(size)
        self.scale = scale
        self.language = language
        self.width, self.height = size[0] / scale, size[1] / scale
        self.line_px = max(1, round(scale))
        self.regions: list[HitRegion] = []
        self._place = (0, 0)  # a card's regions count from its parent's corner once it is shown
        self._cards: dict[Hashable, HudCanvas] = {}
        self._last_cards: dict[Hashable, HudCanvas] = {}

    @classmethod
    def fitting(cls, size: Pixel, language: Language, percent: int = 100) -> "HudCanvas":
        scale = min(size[0] / SMALLEST[0], size[1] / SMALLEST[1])
        return cls(size, scale * percent / 100, language)

    def begin(self, frame: DrawList) -> None:
        """Start a frame. A card that the last frame did not draw is forgotten."""
        self.frame = frame
        self.regions = []
        self._last_cards, self._cards = self._cards, {}

    def card(
        self,
        box: Box,
        paint: Callable[["HudCanvas", *Shown], None],
        *shown: *Shown,
        alpha: float = 1,
    ) -> None:
        """Show `paint(card, *shown)`, which must depend on nothing but its arguments."""
        rect = self.rect(box)
        key = (paint, rect.size, shown)
        card = self._last_cards.get(key)
        if card is None:
            card = HudCanvas(rect.size, self.scale, self.language)
            paint(card, *shown)
        self._cards[key] = card
        self.frame.include(card.frame, rect.topleft, alpha, static=True)
        if card.regions and card._place != rect.topleft:
            shift = rect.x - card._place[0], rect.y - card._place[1]
            card.regions = [it._replace(rect=it.rect.move(shift)) for it in card.regions]
            card._place = rect.topleft
        self.regions += card.regions

    def tr(self, key: str, /, **values: object) -> str:
        return translate(self.language, key, **values)

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def rect(self, box: Box) -> pygame.Rect:
        x, y, width, height = box
        scale = self.scale
        return pygame.Rect(
            round(x * scale), round(y * scale), round(width * scale), round(height * scale)
        )

    @property
    def whole(self) -> Box:
        return 0, 0, self.width, self.height

    def region(
        self,
        box: Box,
        left: UiAction | None = None,
        right: UiAction | None = None,
        tip: Tip | None = None,
        solid: bool = True,
    ) -> None:
        self.regions.append(HitRegion(self.rect(box), left, right, tip, solid))

    def region_at(self, pixel: Pixel, solid_only: bool = False) -> HitRegion | None:
        under = (region for region in reversed(self.regions) if region.rect.collidepoint(pixel))
        return next((region for region in under if region.solid or not solid_only), None)

    def centred(self, image: pygame.Surface, x: float, y: float) -> None:
        left, top = x * self.scale - image.width / 2, y * self.scale - image.height / 2
        self.frame.image(image, (round(left), round(top)))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = palette.TEXT,
        align: float = LEFT,
        *,
        bold: bool = False,
        outline: bool = False,
        width: float = 0,
    ) -> float:
        """One line whose middle is at height y, cut to `width` if given. Returns its width."""
        line = text_line(text, self.px(size), colour, bold, outline, self.px(width))
        top = (y - size * 0.06) * self.scale - line.height / 2  # the font sits low in its line
        line.draw(self.frame, round(x * self.scale - line.width * align), round(top))
        return line.width / self.scale

    def label(
        self, text: str, x: float, y: float, size: float, ink: Colour = palette.TEXT, **style: Any
    ) -> float:
        """Bold text about its centre. `style` is as for `text`."""
        return self.text(text, x, y, size, ink, CENTRE, bold=True, **style)

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        return text_line(text, self.px(size), palette.TEXT, bold, False, 0).width / self.scale

    def lines(self, text: str, size: float, width: float) -> tuple[str, ...]:
        return wrap(text, self.px(size), self.px(width))

    def paragraph(
        self, text: str, x: float, top: float, size: float, width: float, colour: Colour
    ) -> float:
        """Returns where it ends."""
        for line in self.lines(text, size, width):
            self.text(line, x, top + size * LINE_SPACING / 2, size, colour)
            top += size * LINE_SPACING
        return top

    def plate(
        self, box: Box, edge: Colour = palette.TRIM, fill: Colour = palette.PANEL, alpha: int = 240
    ) -> None:
        rect = self.rect(box)
        for image, left in skin.plate(rect.size, self.line_px, fill, edge, alpha):
            self.frame.image(image, (rect.x + left, rect.y))

    def panel(self, box: Box, edge: Colour = palette.TRIM, alpha: int = 240) -> None:
        """A plate that clicks do not pass through."""
        self.plate(box, edge, alpha=alpha)
        self.region(box)

    def fill(self, box: Box, colour: Colour) -> None:
        self.frame.fill(self.rect(box), colour)

    def shade(self, box: Box, colour: Colour, alpha: int) -> None:
        self.frame.fill(self.rect(box), colour, alpha / 255)

    def ribbon(self, box: Box, edge: Colour, alpha: int = 215) -> None:
        rect = self.rect(box)
        self.band(box, skin.NIGHT, alpha)
        for top in (rect.top, rect.bottom - self.px(2)):
            self.frame.image(skin.band(), (rect.x, top), (rect.width, self.px(2)), 1, edge)

    def band(self, box: Box, colour: Colour, alpha: int) -> None:
        """A fill that fades out toward both ends."""
        rect = self.rect(box)
        self.frame.image(skin.band(), rect.topleft, rect.size, alpha / 255, colour)

    def outline(self, box: Box, colour: Colour, lines: int = 1) -> None:
        self.frame.outline(self.rect(box), colour, lines * self.line_px)

    def bar(self, box: Box, share: float, colour: Colour, extra_share: float = 0) -> None:
        """`extra_share` follows in white: a shield."""
        rect = self.rect(box)
        self.frame.fill(rect, skin.NIGHT)
        inner = rect.inflate(-2 * self.line_px, -2 * self.line_px)
        if extra_share:
            self.frame.image(skin.gloss(palette.SHIELD), inner.topleft, inner.size)
        filled, shielded = (round(inner.width * min(it, 1)) for it in (share, share + extra_share))
        self.frame.image(skin.gloss(colour), inner.topleft, (filled, inner.height))
        self.frame.fill((inner.x + shielded, inner.y, inner.width - shielded, inner.h), skin.NIGHT)

    def disc(self, x: float, y: float, side: float, colour: Colour, alpha: int = 255) -> None:
        self._round(x, y, side, 0, colour, alpha / 255)

    def ring(
        self, x: float, y: float, side: float, width: float, colour: Colour, share: float = 1
    ) -> None:
        """`share` of it is drawn, clockwise from the top."""
        if share >= 1:
            self._round(x, y, side, max(self.px(width), 1), colour, 1)
        elif steps := math.ceil(share * _ARC_STEPS):
            middle = pygame.Vector2(self.px(x) - 0.5, self.px(y) - 0.5)
            spoke = pygame.Vector2(0, (self.px(width) - self._even(side)) / 2)
            arc = [middle + spoke.rotate(360 * share * step / steps) for step in range(steps + 1)]
            self.frame.line(arc, colour, self.px(width))

    def sweep(self, box: Box, share_left: float) -> None:
        """The shade over an ability that is cooling down, with a bright hand at its edge."""
        rect = self.rect(box)
        self.frame.fill(rect, skin.NIGHT, 0.27)
        inner, middle = self.frame.viewport(rect), pygame.Vector2(rect.size) / 2
        spoke, start = pygame.Vector2(0, -2 * rect.width), 360 * (1 - share_left)
        for low, high in ((start, 180), (max(start, 180), 360)):  # each half is convex
            if low < high:
                rim = (middle + spoke.rotate(angle) for angle in (low, (low + high) / 2, high))
                inner.polygon([middle, *rim], (10, 22, 52), 0.73)
        inner.line([middle, middle + spoke.rotate(start)], palette.TEAM_LIGHT[0])

    def glyph(self, key: str, x: float, y: float, side: float) -> None:
        self.centred(icons.icon(key, self.px(side)), x, y)

    def tile(
        self, key: str, x: float, y: float, side: float, edge: Colour, grey: bool = False
    ) -> None:
        """A framed icon from its top left corner; an empty socket for no key."""
        rect = self.rect((x, y, side, side))
        if key:
            image = icons.icon(key, rect.width)
            self.frame.image(skin.greyed(image) if grey else image, rect.topleft)
        else:
            self.frame.fill(rect, palette.BACKDROP)
        self.frame.image(skin.tile_edge(rect.width, self.line_px), rect.topleft, tint=edge)

    def item_slot(
        self, item: str, x: float, y: float, side: float, action: UiAction | None = None
    ) -> None:
        """An inventory slot, with the item's tooltip."""
        self.tile(item, x, y, side, palette.BORDER if item and action else palette.PANEL_LIGHT)
        if item:
            self.region((x, y, side, side), action, tip=Tip(item))

    def count(self, number: int, right: float, bottom: float) -> None:
        """In a tile's corner: how many there are of it."""
        width = self.measure(str(number), 14, True) + 5
        self.shade((right - width - 1, bottom - 16, width, 15), skin.NIGHT, 220)
        self.text(str(number), right - 3, bottom - 9, 14, palette.WHITE, RIGHT, bold=True)

    def face(
        self, art: str, team: int, x: float, y: float, side: float, grey: bool = False
    ) -> None:
        """A round portrait about its centre, ringed in its team's colour."""
        image = icons.portrait(art, self._even(side - 2), team, True)
        self.centred(skin.greyed(image) if grey else image, x, y)
        colours = palette.TEAM_DARK if grey else palette.TEAM
        self.ring(x, y, side, max(2, side / 22), colours[team])

    def keycap(self, label: str, x: float, y: float) -> None:
        width = max(17, self.measure(label, 12, True) + 8)
        self.plate((x - width / 2, y - 8.5, width, 17), palette.BORDER, palette.BACKDROP, 255)
        self.label(label, x, y, 12)

    def button(
        self, box: Box, label: str, action: UiAction | None, size: float = 16, lit: bool = False
    ) -> None:
        """Without an action it is drawn disabled."""
        x, y, width, height = box
        edge = palette.TRIM if lit else palette.BORDER if action else palette.PANEL_LIGHT
        self.plate(box, edge, LIT_FILL if lit else palette.PANEL_LIGHT, 255 if action else 120)
        ink = palette.TEXT if action else palette.TEXT_DIM
        self.label(label, x + width / 2, y + height / 2, size, ink, width=width - 6)
        self.region(box, action)

    def _round(
        self, x: float, y: float, side: float, ring_px: int, colour: Colour, opacity: float
    ) -> None:
        image = skin.disc(self._even(side), ring_px)
        corner = self.px(x) - image.width // 2, self.px(y) - image.height // 2
        self.frame.image(image, corner, None, opacity, colour)

    def _even(self, side: float) -> int:
        """Circles of even sizes share a centre exactly."""
        return 2 * self.px(side / 2)


class HudFrame(NamedTuple):
    """What the parts of the HUD are drawn on and from, in one frame."""

    canvas: HudCanvas
    rules: Rules
    view: View
    names: Sequence[str]  # by seat: the player's name, or else the hero's
