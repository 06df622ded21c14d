"""Scaled, turned and tinted copies of images, which a blit cannot make as it goes."""

import math
from collections import OrderedDict
from functools import cache, partial

import pygame
from pygame import Surface, transform

from game.render.draw_list import NO_TINT, OPAQUE, Blit
from game.render.palette import Colour
from game.render.raster import opaque_surface

# The copies may hold as many pixels as this many windows, or what one frame needs if that is more.
_BUDGET_FRAMES = 1
_ENTRY_PIXELS = 150  # what a copy's objects and key take, counted as pixels
_SIZE_STEPS, _COARSE_SIZE_STEPS = 10, 4  # for each doubling
_SMALL_PX = 40  # coarse steps of size and angle do not show in a smaller image that is turned
_LARGE_PX = 64  # filtering a larger one as it turns takes longer than all else that draws it
_LIGHT_STEP = 17  # of alpha, which an added image needs multiplied into its colours

# The image, width, height, tint, flip, angle, and the alpha of one that is added or else None.
_Key = tuple[Surface, int, int, Colour, bool, float, int | None]

# Stands in the order of use where the current frame began.
_MARK: _Key = (Surface((0, 0)), 0, 0, NO_TINT, False, 0, None)


class Variants:
    """The least recently used are dropped."""

    def __init__(self) -> None:
        self._copies: OrderedDict[_Key, Surface] = OrderedDict({_MARK: _MARK[0]})
        self._pixels = 0

    def get(self, blit: Blit, alpha: int) -> Surface:
        width, height, angle = blit.width, blit.height, blit.angle_deg
        if not blit.exact:
            if not angle:
                width, height = _rounded(width), _rounded(height)
            elif width < _SMALL_PX > height:
                width, height = _coarse(width), _coarse(height)
                angle = round(angle / 15) * 15 % 360
            else:
                width, height, angle = _rounded(width), _rounded(height), round(angle / 4) * 4 % 360
        light = -(-alpha // _LIGHT_STEP) * _LIGHT_STEP if blit.blend else None
        key = blit.image, width, height, blit.tint, blit.flip, angle, light
        if (copy := self._copies.get(key)) is None:
            return self._add(key)
        self._copies.move_to_end(key)
        return copy

    def end_frame(self, window_pixels: int) -> None:
        """Drops copies down to the budget, but none that the frame has used."""
        copies = self._copies
        while self._pixels > _BUDGET_FRAMES * window_pixels and next(iter(copies)) is not _MARK:
            self._drop(next(iter(copies)))
        copies.move_to_end(_MARK)

    def forget(self, image: Surface) -> None:
        for key in [key for key in self._copies if key[0] is image]:
            self._drop(key)

    def _add(self, key: _Key) -> Surface:
        """A turned copy is made from the upright one, which serves for every angle."""
        image, width, height, tint, flip, angle, light = key
        if angle:
            upright_key = image, width, height, tint, flip, 0, light
            upright = self._copies.get(upright_key) or self._add(upright_key)
            copy = _turned(upright, angle)
        else:
            copy = _transformed(image, width, height, tint, flip, light)
        self._copies[key] = copy
        self._pixels += copy.width * copy.height + _ENTRY_PIXELS
        return copy

    def _drop(self, key: _Key) -> None:
        copy = self._copies.pop(key)
        self._pixels -= copy.width * copy.height + _ENTRY_PIXELS


def _in_steps(steps: int, length: int) -> int:
    return round(math.exp2(round(math.log2(length) * steps) / steps))


_rounded = cache(partial(_in_steps, _SIZE_STEPS))
_coarse = cache(partial(_in_steps, _COARSE_SIZE_STEPS))


def _transformed(
    image: Surface, width: int, height: int, tint: Colour, flip: bool, light: int | None
) -> Surface:
    """Colours are changed on the smaller of the image and its scaled copy."""
    source = image
    if width * height < image.width * image.height:
        image = _scaled(image, width, height)
    if light is not None and image.get_flags() & pygame.SRCALPHA:
        image = image.premul_alpha()
    if light not in (None, OPAQUE):
        red, green, blue = (channel * (light or 0) // OPAQUE for channel in tint)
        tint = red, green, blue
    if tint != NO_TINT:
        image = image.copy() if image is source else image
        image.fill(tint, special_flags=pygame.BLEND_RGB_MULT)
    if flip:
        image = transform.flip(image, True, False)
    if image.size == (width, height):
        return image
    if light is not None and not source.get_masks()[3]:  # a soft gradient, which needs no filter
        return transform.scale(image, (width, height))
    return _scaled(image, width, height)


def _turned(image: Surface, angle: float) -> Surface:
    if image.width * image.height > _LARGE_PX**2:
        return transform.rotate(image, -angle)
    return transform.rotozoom(image, -angle, 1)


def _scaled(image: Surface, width: int, height: int) -> Surface:
    if image.get_masks()[3] or image.get_bitsize() != 32:
        return transform.smoothscale(image, (width, height))
    return transform.smoothscale(image, (width, height), opaque_surface((width, height)))
