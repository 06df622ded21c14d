"""Hardware cursors. The system draws them, so they do not lag by a frame."""

import contextlib
from enum import Enum
from functools import cache

import pygame

from game.render import palette
from game.render.raster import load_svg

_INK = f'stroke="{palette.to_hex(palette.INK)}" stroke-linejoin="round" stroke-linecap="round"'
_ARROW = f"""<path d="M2 2 L25 14 L16 17 L12 27 Z" fill="{{colour}}" {_INK} stroke-width="2"/>
<path d="M5 5 L20 13.4 L14.5 15 Z" fill="#fff" opacity=".55"/>"""
_SWORD = f"""<g {_INK} stroke-width="1.8">
<path d="M2 2 L10 4 L22 17 L17 22 L4 10 Z" fill="{{colour}}"/>
<path d="M21 23 L23 21 L30 27 L27 30 Z" fill="#8a5a34"/>
<path d="M13 24 L24 13 L27 16 L16 27 Z" fill="#ffd04a"/></g>
<path d="M5 5 L18 18" stroke="#fff" stroke-width="1.4" opacity=".8"/>"""
_CROSS = "M16 2V10 M16 22V30 M2 16H10 M22 16H30 M7 16a9 9 0 1 0 18 0a9 9 0 1 0 -18 0"
_SIGHT = f"""<path d="{_CROSS}" fill="none" {_INK} stroke-width="4"/>
<path d="{_CROSS}" fill="none" stroke="{{colour}}" stroke-width="2"/>"""


class Cursor(Enum):
    POINT = (_ARROW, palette.GOLD, 2)
    HEROES_ONLY = (_ARROW, palette.DANGER, 2)
    ATTACK = (_SWORD, palette.DANGER, 2)
    ATTACK_MOVE = (_SIGHT, palette.DANGER, 16)
    AIM = (_SIGHT, palette.TEAM_LIGHT[0], 16)
    PING = (_SIGHT, palette.WARNING, 16)


def set_cursor(cursor: Cursor | None, side_px: int) -> None:
    """None restores the system's arrow."""
    with contextlib.suppress(pygame.error):  # some video drivers have no cursors
        pygame.mouse.set_cursor(_image(cursor, side_px) if cursor else pygame.SYSTEM_CURSOR_ARROW)


def warm_cursors(side_px: int) -> None:
    for cursor in Cursor:
        _image(cursor, side_px)


@cache
def _image(cursor: Cursor, side_px: int) -> pygame.Cursor:
    shape, colour, tip = cursor.value
    drawing = shape.format(colour=palette.to_hex(colour))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{drawing}</svg>'
    return pygame.Cursor((tip * side_px // 32,) * 2, load_svg(svg.encode(), (side_px, side_px)))
