"""A line of HUD text as images for the draw list.

Numbers change many times a second, so their characters are rasterised one by one, in white, and
then only placed and tinted. Other text is rasterised whole, which keeps its kerning.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import pygame

from game.render.draw_list import NO_TINT, DrawList
from game.render.palette import Colour
from game.ui.fonts import render_text
from game.ui.match.toolkit import skin

NUMBER_CHARACTERS = "0123456789.,:/%+() "
_NUMBER = re.compile(f"[{NUMBER_CHARACTERS}]+")


class TextLine(NamedTuple):
    pieces: list[tuple[pygame.Surface, int, int, Colour]]  # an image, its place and its tint
    width: int
    height: int

    def draw(self, frame: DrawList, left: int, top: int) -> None:
        for image, x, y, tint in self.pieces:
            frame.image(image, (left + x, top + y), None, 1, tint)


@lru_cache(maxsize=224)
def text_line(
    text: str, size_px: int, colour: Colour, bold: bool, outline: bool, max_width_px: int
) -> TextLine:
    if _NUMBER.fullmatch(text):
        line = _number(text, size_px, colour, bold, outline)
        if not 0 < max_width_px < line.width:
            return line
    render = skin.outlined if outline else render_text
    image = render(text, size_px, colour, bold, max_width_px)
    return TextLine([(image, 0, 0, NO_TINT)], *image.size)


def _number(text: str, size_px: int, colour: Colour, bold: bool, outline: bool) -> TextLine:
    outlines, faces, x, rim, height = [], [], 0, 0, 0
    for character in text:
        face, outlined = _character(character, size_px, bold, outline)
        rim, height = (outlined.width - face.width) // 2, outlined.height
        if character != " ":
            outlines.append((outlined, x, 0, skin.NIGHT))
            faces.append((face, x + rim, rim, colour))
        x += face.width
    return TextLine(outlines + faces if outline else faces, x + 2 * rim, height)


@lru_cache(maxsize=1024)
def _character(
    character: str, size_px: int, bold: bool, outline: bool
) -> tuple[pygame.Surface, pygame.Surface]:
    face = render_text(character, size_px, NO_TINT, bold, 0)
    return face, skin.outlined(character, size_px, NO_TINT, bold, 0) if outline else face
