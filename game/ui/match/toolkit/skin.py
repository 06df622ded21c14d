"""The HUD's images, in pixels: plates, bars, rings and shades.

Each is made once for its size. The surfaces are shared: never draw on one.
"""

from functools import cache, lru_cache

import numpy as np
import pygame

from game.render import icons, mod_art, palette, raster
from game.render.draw_list import NO_TINT
from game.render.palette import Colour, mix
from game.ui.fonts import render_text
from game.ui.plates import plate_image

Size = tuple[int, int]

NIGHT: Colour = (7, 9, 17)
_GRADIENT_PX = 32
_SLICE_LINES = 96  # the width of a plate's middle slice


def _gradient(top: Colour, bottom: Colour) -> pygame.Surface:
    """One pixel wide, to be stretched."""
    image = pygame.Surface((1, _GRADIENT_PX), pygame.SRCALPHA)
    for y in range(_GRADIENT_PX):
        image.set_at((0, y), mix(top, bottom, y / _GRADIENT_PX))
    return image


@lru_cache(maxsize=40)
def plate(
    size: Size, line_px: int, fill: Colour, edge: Colour, alpha: int
) -> list[tuple[pygame.Surface, int]]:
    """Its slices, each with its distance from the left. A wide one repeats its middle slice."""
    (width, height), radius = size, min(8 * line_px, min(size) // 5)
    cap, middle = 8 * line_px, _SLICE_LINES * line_px
    if width < 3 * middle:
        return [(plate_image(size, fill, alpha, edge, radius, line_px), 0)]
    image = plate_image((middle + 2 * cap, height), fill, alpha, edge, radius, line_px)
    repeats, rest = divmod(width - 2 * cap, middle)
    repeated = image.subsurface(cap, 0, middle, height)
    return [
        (image.subsurface(0, 0, cap, height), 0),
        *((repeated, cap + index * middle) for index in range(repeats)),
        (image.subsurface(cap + middle - rest, 0, cap + rest, height), width - cap - rest),
    ]


@lru_cache(maxsize=32)
def gloss(colour: Colour) -> pygame.Surface:
    return _gradient(mix(colour, palette.WHITE, 0.12), mix(colour, NIGHT, 0.45))


@cache
def band() -> pygame.Surface:
    """White, one pixel high, and fading out toward both ends."""
    row = pygame.Surface((64, 1), pygame.SRCALPHA)
    for x in range(64):
        row.set_at((x, 0), (*NO_TINT, round(255 * min(1, min(x, 63 - x) / 20) ** 1.5)))
    return row


@cache
def edge_glow(toward: Size) -> pygame.Surface:
    """White, to be stretched along a side of the window, and strongest in direction `toward`."""
    image = pygame.Surface((_GRADIENT_PX, 1) if toward[0] else (1, _GRADIENT_PX), pygame.SRCALPHA)
    for step in range(_GRADIENT_PX):
        at = step if sum(toward) > 0 else _GRADIENT_PX - 1 - step
        alpha = round(130 * (step / _GRADIENT_PX) ** 2)
        image.set_at((at, 0) if toward[0] else (0, at), (*NO_TINT, alpha))
    return image


@lru_cache(maxsize=32)
def tile_edge(side: int, line_px: int) -> pygame.Surface:
    """A white square outline with a dark one inside it."""
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    pygame.draw.rect(image, NIGHT, image.get_rect(), 2 * line_px)
    pygame.draw.rect(image, NO_TINT, image.get_rect(), line_px)
    return image


@lru_cache(maxsize=128)
def disc(side: int, ring_px: int = 0) -> pygame.Surface:
    """A white disc or ring, to be tinted."""
    axis = np.arange(side, dtype=np.float32) - (side - 1) / 2
    inside = side / 2 + 0.5 - np.sqrt(axis[:, None] ** 2 + axis[None, :] ** 2)
    if ring_px:
        inside = np.minimum(inside, ring_px + 1 - inside)
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill(NO_TINT)
    pygame.surfarray.pixels_alpha(image)[:] = np.clip(inside, 0, 1) * 255
    return image


@lru_cache(maxsize=128)
def greyed(image: pygame.Surface) -> pygame.Surface:
    grey = pygame.transform.grayscale(image)
    grey.fill((135, 135, 150), special_flags=pygame.BLEND_RGB_MULT)
    return grey


@mod_art.cached(64)
def tinted(key: str, side: int, colour: Colour) -> pygame.Surface:
    """A glyph in a team's colour, with a dark contour so that it reads on the minimap."""
    glyph = pygame.transform.grayscale(icons.icon(key, side - 2))
    glyph.fill((70, 70, 70), special_flags=pygame.BLEND_RGB_ADD)
    glyph.fill(colour, special_flags=pygame.BLEND_RGB_MULT)
    return _contoured(glyph, 1)


@lru_cache(maxsize=256)
def outlined(text: str, size_px: int, colour: Colour, bold: bool, width_px: int) -> pygame.Surface:
    return _contoured(render_text(text, size_px, colour, bold, width_px), 1 + size_px // 40)


def _contoured(image: pygame.Surface, by_px: int) -> pygame.Surface:
    dark = image.copy()
    dark.fill(NIGHT, special_flags=pygame.BLEND_RGB_MIN)
    steps = (-by_px, 0, by_px)
    return raster.over_copies(image, dark, by_px, [(x, y) for x in steps for y in steps if x or y])


@lru_cache(maxsize=16)
def dot(side: int, colour: Colour) -> pygame.Surface:
    image = disc(side - 1).copy()
    image.fill(colour, special_flags=pygame.BLEND_RGB_MULT)
    return _contoured(image, 1)
