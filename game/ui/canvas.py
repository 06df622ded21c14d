"""Drawing in design units: a page is 1280 by 720, scaled to fit the window and centred in it."""

from functools import lru_cache
from typing import Literal

import numpy as np
import pygame

from game.render import icons, palette
from game.render.camera import Pixel
from game.render.palette import Colour
from game.render.rig import Box as Box
from game.ui.fonts import render_text, wrap
from game.ui.plates import plate_image

WIDTH, HEIGHT = 1280, 720
LINE_SPACING = 1.45


Position = tuple[float, float]
Anchor = Literal["midleft", "center", "midright"]


class MenuCanvas:
    """The drawing primitives of the menus."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.scale = min(surface.width / WIDTH, surface.height / HEIGHT)
        self._left = (surface.width - WIDTH * self.scale) / 2
        self._top = (surface.height - HEIGHT * self.scale) / 2

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def pixel(self, at: Position) -> Pixel:
        return round(self._left + at[0] * self.scale), round(self._top + at[1] * self.scale)

    def rect(self, box: Box) -> pygame.Rect:
        return pygame.Rect(self.pixel(box[:2]), (self.px(box[2]), self.px(box[3])))

    def text(
        self,
        text: str,
        at: Position,
        size: float = 16,
        colour: Colour = palette.TEXT,
        *,
        bold: bool = False,
        anchor: Anchor = "midleft",
        width: float = 0,
    ) -> float:
        """One line, cut short at `width` if that is given. Returns the width that it took."""
        image = render_text(text, self.px(size), colour, bold, round(width * self.scale))
        self.image(image, at, anchor)
        return image.width / self.scale

    def lines(self, text: str, size: float, width: float) -> tuple[str, ...]:
        return wrap(text, self.px(size), self.px(width))

    def paragraph(
        self,
        text: str,
        at: Position,
        width: float,
        size: float = 15,
        colour: Colour = palette.TEXT_DIM,
        anchor: Anchor = "midleft",
    ) -> float:
        """Wrapped text whose first line is at `at`. Returns where the next line would be."""
        x, y = at
        for line in self.lines(text, size, width):
            self.text(line, (x, y), size, colour, anchor=anchor)
            y += size * LINE_SPACING
        return y

    def image(self, image: pygame.Surface, at: Position, anchor: Anchor = "center") -> None:
        self.surface.blit(image, image.get_rect(**{anchor: self.pixel(at)}))

    def icon(self, key: str, at: Position, side: float, anchor: Anchor = "center") -> None:
        self.image(icons.icon(key, self.px(side)), at, anchor)

    def glow(self, colour: Colour, at: Position, radius: float, alpha: int) -> None:
        self.image(_glow(colour, self.px(radius), alpha), at)

    def panel(self, box: Box) -> None:
        self.plate(box, palette.PANEL, 240, palette.TRIM, radius=8)

    def plate(
        self,
        box: Box,
        colour: Colour,
        alpha: int = 255,
        border: Colour | None = None,
        radius: float = 6,
    ) -> None:
        rect = self.rect(box)
        image = _plate(rect.size, colour, alpha, border, self.px(radius), self.px(1))
        self.surface.blit(image, rect)

    def oval(self, box: Box, colour: Colour, alpha: int) -> None:
        rect = self.rect(box)
        self.surface.blit(_oval(rect.size, colour, alpha), rect)

    def rule(self, left: float, y: float, width: float, colour: Colour = palette.BORDER) -> None:
        self.surface.fill(colour, self.rect((left, y, width, 1)))


_plate = lru_cache(maxsize=32)(plate_image)


def clear_canvas_caches() -> None:
    _glow.cache_clear()
    _plate.cache_clear()


@lru_cache(maxsize=32)
def _oval(size: Pixel, colour: Colour, alpha: int) -> pygame.Surface:
    large = pygame.Surface((2 * size[0], 2 * size[1]), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.ellipse(large, (*colour, alpha), large.get_rect())
    return pygame.transform.smoothscale(large, size)


@lru_cache(maxsize=96)
def _glow(colour: Colour, radius_px: int, alpha: int) -> pygame.Surface:
    """A disc of light that fades to nothing at its rim."""
    axis = np.linspace(-1, 1, 2 * radius_px + 1, dtype=np.float32)
    light = np.clip(1 - np.hypot(axis[:, None], axis[None, :]), 0, 1) ** 2
    image = pygame.Surface(light.shape, pygame.SRCALPHA)
    image.fill(colour)
    pygame.surfarray.pixels_alpha(image)[:] = light * alpha
    return image
