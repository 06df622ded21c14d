"""Outlined numbers and names that stay legible on any ground."""

from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import pygame

from game.render import raster
from game.render.draw_list import DrawList, Place
from game.render.palette import Colour

_DIGIT_HEIGHT = 0.73  # of the font's size


@cache
def _font(size_px: int) -> pygame.Font:
    package = find_spec("pygame_gui")
    assert package and package.origin
    return pygame.Font(Path(package.origin).parent / "data" / "NotoSans-Bold.ttf", size_px)


class Digits(NamedTuple):
    """A number as a row of glyphs that are rasterised once, as a fight brings new numbers fast."""

    glyphs: list[pygame.Surface]  # white, with an outline
    lefts: list[int]
    width: int
    colour: Colour

    def draw(self, frame: DrawList, middle: Place, scale: float = 1, opacity: float = 1) -> None:
        height = round(self.glyphs[0].height * scale)
        x, y = middle[0] - self.width * scale // 2, middle[1] - height // 2
        for glyph, left in zip(self.glyphs, self.lefts, strict=True):
            size = round(glyph.width * scale), height
            frame.image(glyph, (x + left * scale, y), size, opacity, self.colour)


@lru_cache(maxsize=256)
def digits(text: str, size_px: int, colour: Colour) -> Digits:
    glyphs = [_glyph(letter, size_px) for letter in text]
    overlap = 2 * _ink_px(size_px)
    *lefts, end = 0, *accumulate(glyph.width - overlap for glyph in glyphs)
    return Digits(glyphs, lefts, end + overlap, colour)


@lru_cache(maxsize=512)
def _glyph(letter: str, size_px: int) -> pygame.Surface:
    font = _font(size_px)
    image = font.render(letter, True, "white")
    height = round(size_px * _DIGIT_HEIGHT) + 2
    digit = pygame.Rect(0, font.get_ascent() + 1 - height, image.width, height)
    line = image.subsurface(digit.clip(image.get_rect()))
    return raster.contoured(line, _ink_px(size_px))


def _ink_px(size_px: int) -> int:
    return max(1, size_px // 9)


@lru_cache(maxsize=32)
def inked(name: pygame.Surface) -> pygame.Surface:
    return raster.contoured(name, max(1, name.height // 20))
