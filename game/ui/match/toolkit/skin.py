"""The HUD's images, in pixels: plates, bars, rings and shades.

Each is made once for its size. The surfaces are shared: never draw on one.
"""

import math
from functools import lru_cache

import pygame

from game.render import icons, palette, raster
from game.render.palette import Colour, mix
from game.ui.fonts import render_text

Size = tuple[int, int]

CLEAR = (0, 0, 0, 0)
NIGHT: Colour = (7, 9, 17)
SWEEP_STEPS = 90
_OVERSAMPLE = 3  # pygame draws curves without smoothing, so they are drawn large and shrunk


def _gradient(size: Size, top: Colour, bottom: Colour, alpha: int = 255) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA)
    for y in range(size[1]):
        image.fill((*mix(top, bottom, y / size[1]), alpha), (0, y, size[0], 1))
    return image


@lru_cache(maxsize=96)
def plate(size: Size, line_px: int, fill: Colour, edge: Colour, alpha: int) -> pygame.Surface:
    """A panel or a button with cut corners."""
    image = _gradient(size, mix(fill, palette.WHITE, 0.07), mix(fill, NIGHT, 0.4), alpha)
    cut = min(7 * line_px, min(size) // 5)
    for colour, inset in ((edge, 2 * line_px), (NIGHT, line_px), (CLEAR, 0)):
        if inset:
            pygame.draw.rect(image, colour, image.get_rect(), inset)
        reach = cut + inset * 3 // 2
        for x, inward_x in ((0, reach), (size[0] - 1, -reach)):
            for y, inward_y in ((0, reach), (size[1] - 1, -reach)):
                pygame.draw.polygon(image, colour, [(x, y), (x + inward_x, y), (x, y + inward_y)])
    return image


@lru_cache(maxsize=64)
def gloss(size: Size, colour: Colour) -> pygame.Surface:
    return _gradient(size, mix(colour, palette.WHITE, 0.12), mix(colour, NIGHT, 0.45))


@lru_cache(maxsize=64)
def shade(size: Size, colour: Colour, alpha: int) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA)
    image.fill((*colour, alpha))
    return image


@lru_cache(maxsize=32)
def ribbon(size: Size, colour: Colour, alpha: int) -> pygame.Surface:
    """A band that fades out toward both ends."""
    row = pygame.Surface((64, 1), pygame.SRCALPHA)
    for x in range(64):
        row.set_at((x, 0), (*colour, round(alpha * min(1, min(x, 63 - x) / 20) ** 1.5)))
    return pygame.transform.scale(pygame.transform.smoothscale(row, (size[0], 1)), size)


@lru_cache(maxsize=8)
def edge_glow(size: Size, colour: Colour, toward: Size) -> pygame.Surface:
    """A strip for one side of the window, strongest in the direction `toward`."""
    image = pygame.Surface(size, pygame.SRCALPHA)
    depth = size[0] if toward[0] else size[1]
    for step in range(depth):
        at = step if sum(toward) > 0 else depth - 1 - step
        line = (at, 0, 1, size[1]) if toward[0] else (0, at, size[0], 1)
        image.fill((*colour, round(130 * (step / depth) ** 2)), line)
    return image


def _sector(side: int, start: float, end: float) -> list[tuple[float, float]]:
    """Covers a square between two shares of a turn, clockwise from the top."""
    angles = (math.tau * (start + (end - start) * step / 8) for step in range(9))
    half = side / 2
    return [(half, half), *((half + side * math.sin(a), half - side * math.cos(a)) for a in angles)]


@lru_cache(maxsize=256)
def disc(
    side: int, colour: Colour, ring_px: int = 0, steps: int = SWEEP_STEPS, alpha: int = 255
) -> pygame.Surface:
    """A disc, or a ring of which `steps` are drawn."""
    large = side * _OVERSAMPLE
    image = pygame.Surface((large, large), pygame.SRCALPHA)
    image.fill((*colour, 0))
    centre = (large / 2, large / 2)
    pygame.draw.circle(image, (*colour, alpha), centre, large / 2, ring_px * _OVERSAMPLE)
    if steps < SWEEP_STEPS:
        pygame.draw.polygon(image, (*colour, 0), _sector(large, steps / SWEEP_STEPS, 1))
    return pygame.transform.smoothscale(image, (side, side))


@lru_cache(maxsize=2 * SWEEP_STEPS)
def sweep(side: int, steps_left: int) -> pygame.Surface:
    """The shade over an ability that is cooling down, with a bright hand at its edge."""
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill((*NIGHT, 70))
    shade = _sector(side, 1 - steps_left / SWEEP_STEPS, 1)
    pygame.draw.polygon(image, (10, 22, 52, 205), shade)
    pygame.draw.aaline(image, palette.TEAM_LIGHT[0], shade[0], shade[1])
    return image


@lru_cache(maxsize=128)
def greyed(image: pygame.Surface) -> pygame.Surface:
    grey = pygame.transform.grayscale(image)
    grey.fill((135, 135, 150), special_flags=pygame.BLEND_RGB_MULT)
    return grey


@lru_cache(maxsize=64)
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
    return _contoured(disc(side - 1, colour), 1)
