"""Turns SVG into pixels."""

import io
import math
from collections.abc import Iterable

import pygame

from game.render import palette
from game.render.camera import Pixel
from game.render.rig import Box

# Paint fainter than two thirds is light (a glow, a blade's trail) and gets no contour.
_FAINT_ALPHA = 170


def rasterise(markup: str, box: Box, size_px: Pixel) -> pygame.Surface:
    """Draws the part of some SVG elements that lies in `box`."""
    left, top, width, _ = box
    document = (
        f'<svg width="{size_px[0]}" height="{size_px[1]}">'
        f'<g transform="scale({size_px[0] / width}) translate({-left} {-top})">{markup}</g></svg>'
    )
    return pygame.image.load(io.BytesIO(document.encode()), "svg")


def load_svg(document: bytes, size_px: Pixel) -> pygame.Surface:
    """A whole SVG file, scaled to fit."""
    return in_screen_format(pygame.image.load_sized_svg(io.BytesIO(document), size_px))


def in_screen_format(image: pygame.Surface) -> pygame.Surface:
    """The channel order that pygame blends fastest; unlike convert_alpha, it needs no window."""
    return pygame.image.frombytes(pygame.image.tobytes(image, "BGRA"), image.size, "BGRA")


def opaque_surface(size: Pixel) -> pygame.Surface:
    """One whose rows are not a multiple of 16 bytes apart. SDL would copy those with non-temporal
    stores, which for short rows such as a ground tile's take two to four times as long."""
    width, height = size
    return pygame.Surface((width | 1, height), depth=32).subsurface(0, 0, width, height)


def contoured(image: pygame.Surface, width_px: int) -> pygame.Surface:
    """The image with ink around its silhouette, larger by `width_px` on every side."""
    image = in_screen_format(image)
    return over_copies(image, _solid_part(image, palette.INK), width_px, _around(width_px))


def outline(image: pygame.Surface, width_px: int) -> pygame.Surface:
    """Only the line around an image's silhouette, in white, and larger by `width_px` all round."""
    solid = _solid_part(image, (255, 255, 255))
    line = over_copies(solid, solid, width_px, _around(width_px))
    line.blit(solid, (width_px, width_px), special_flags=pygame.BLEND_RGBA_SUB)
    line.fill("white", special_flags=pygame.BLEND_RGB_MAX)
    return line


def _solid_part(image: pygame.Surface, colour: palette.Colour) -> pygame.Surface:
    plain = pygame.Surface(image.size, pygame.SRCALPHA)
    plain.fill((255, 255, 255, _FAINT_ALPHA))
    solid = image.copy()
    solid.blit(plain, special_flags=pygame.BLEND_RGBA_SUB)
    plain.fill((*colour, 0))
    plain.fblits([(solid, (0, 0))] * 3, pygame.BLEND_RGBA_ADD)
    return plain


def _around(distance_px: int) -> list[Pixel]:
    angles = (eighth * math.tau / 8 for eighth in range(8))
    return [(round(distance_px * math.cos(a)), round(distance_px * math.sin(a))) for a in angles]


def over_copies(
    image: pygame.Surface, ink: pygame.Surface, by_px: int, offsets: Iterable[Pixel]
) -> pygame.Surface:
    """An outline: `image` on top of shifted copies of `ink`, larger by `by_px` on every side."""
    result = pygame.Surface((image.width + 2 * by_px, image.height + 2 * by_px), pygame.SRCALPHA)
    result.fblits([(ink, (by_px + x, by_px + y)) for x, y in offsets])
    result.blit(image, (by_px, by_px))
    return result
